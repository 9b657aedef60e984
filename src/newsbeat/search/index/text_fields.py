"""What the index holds of an article's text.

Each word goes in once, unstemmed: that is most of what indexing costs.
"""

import unicodedata

from tantivy import Filter, Index, SchemaBuilder, TextAnalyzerBuilder, Tokenizer

from newsbeat.records import Article
from newsbeat.search.analysis.joined_words import joined_tokens
from newsbeat.search.analysis.site_names import names_of
from newsbeat.search.analysis.stemmers import language_code
from newsbeat.search.analysis.tokens import analysed
from newsbeat.search.scan import texts_of

# Raise the number with any change to the fields or to a text's tokens. A later Unicode knows more letters.
VERSION = f"4/{unicodedata.unidata_version}"

# By the names in `texts_of`. BM25 gives a word at most 2.2 times what one mention earns, however often it stands.
WEIGHTS = {"title": 4.0, "body": 1.0, "author": 1.2, "topic": 1.2, "other": 0.5}
CAPITALS = "capitals"  # the words that have any, as written
LANGUAGE = "text_language"
SITE_NAMES = "site_names"
PARAGRAPH_GAP = 21  # empty positions, so that no phrase and no shorter NEAR reaches across

_TOKENIZER, _FILLER = "tokens", "|"
_GAP = f" {_FILLER}" * PARAGRAPH_GAP + " "


def add_to(builder: SchemaBuilder) -> None:
    for name in WEIGHTS:
        builder.add_text_field(name, tokenizer_name=_TOKENIZER, index_option="position")
    builder.add_text_field(CAPITALS, tokenizer_name=_TOKENIZER, index_option="basic")
    for name in (LANGUAGE, SITE_NAMES):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")


def register(index: Index) -> None:
    analyzer = TextAnalyzerBuilder(Tokenizer.whitespace()).filter(Filter.custom_stopword([_FILLER]))
    index.register_tokenizer(_TOKENIZER, analyzer.build())


def values(article: Article) -> dict[str, str | list[str]]:
    fields: dict[str, str | list[str]] = {LANGUAGE: language_code(article.language), SITE_NAMES: [*names_of(article)]}
    capitals = []
    for name, text in texts_of(article).items():
        if text:
            tokens, written = analysed(text)
            fields[name] = " ".join([_GAP.join(filter(None, tokens.split("\n"))), *joined_tokens(text)])
            capitals.append(written)
    fields[CAPITALS] = " ".join(capitals)
    return fields
