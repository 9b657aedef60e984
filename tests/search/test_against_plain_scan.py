"""Random queries over random articles: the index and the product's scan against a scan that shares no code with them.

An article is made as lists of words and only then printed, and the forms of each word are listed here.
"""

import random
import unicodedata
from dataclasses import dataclass
from functools import cache

import pytest

from newsbeat._structs import replace
from newsbeat.records import Article
from newsbeat.search import scan
from newsbeat.search.index import positions
from newsbeat.search.language.explanation import written
from newsbeat.search.language.tree import And, Near, Not, OnSite, Or, Term

from support.archive import ids
from support.archive import story as stored
from support.text_index import TextIndex

ENGLISH = "ferry ferries Ferry, resign resigned resigning, woman women, new, news, poet poets, pot, who WHO Who"
FAMILIES = {
    "en-GB": ENGLISH,
    None: ENGLISH,
    "de": "Wahl Wahlen, Haus Häuser Häusern, Zeitung Zeitungen, Müller, Müll",
    "fr": "sécurité sécurités Sécurité, journal journaux, élection élections",
    "ru": "выборы Выборах выборов, станция станциях, ёлка елки",
    "vi": "bão, báo, Báo, ferry, ferries",
    "zh": "北, 京, 地, 铁",
}
EVERYWHERE = ["Norvane", "NORVANE", "München", "2026"]
SITES = {"Daily": "www.daily.example", "weekly": "news.weekly.co.uk", "dailymail": "daily.co.uk"}
SEPARATORS = [" ", " ", " ", ", ", " — ", "” “", "-", "_", "\u00a0", "; "]


def words_of(language):
    return FAMILIES[language].replace(",", "").split() + EVERYWHERE


@cache
def bare(word):
    return "".join(char for char in unicodedata.normalize("NFD", word.lower()) if not unicodedata.combining(char))


@cache
def forms(language):
    return [{*map(bare, family.split())} for family in FAMILIES[language].split(",")]


@dataclass
class Story:
    site: str
    language: str | None
    paragraphs: dict[str, list[list[str]]]

    def takes(self, typed, word, kind, prefix):
        if kind == "exact":
            return word.startswith(typed) if prefix else word == typed
        spellings = {bare(word), word.lower().replace("ü", "ue").replace("ä", "ae")}
        if any(each.startswith(bare(typed)) if prefix else each == bare(typed) for each in spellings):
            return True
        return kind == "word" and not prefix and any({bare(typed), bare(word)} <= each for each in forms(self.language))

    def runs(self, term, field, words):
        typed = [*term.text] if term.text[0] in FAMILIES["zh"] else term.text.split()
        return [
            (start, start + len(typed))
            for start in range(len(words) - len(typed) + 1)
            if term.field in (None, field)
            and all(
                self.takes(each, words[start + at], term.kind, term.prefix and at == len(typed) - 1)
                for at, each in enumerate(typed)
            )
        ]

    def has(self, node):
        lines = [(field, words) for field, paragraphs in self.paragraphs.items() for words in paragraphs]
        match node:
            case And(parts):
                return all(map(self.has, parts))
            case Or(parts):
                return any(map(self.has, parts))
            case Not(part):
                return not self.has(part)
            case OnSite(name, True):
                return self.site.lower().startswith(name) or f".{name}" in f".{SITES[self.site]}"
            case OnSite(name):
                return self.site.lower() == name.lower() or f".{SITES[self.site]}".endswith(f".{name}")
            case Term():
                return any(self.runs(node, *line) for line in lines)
        return any(
            0 <= max(one[0], other[0]) - min(one[1], other[1]) <= node.distance
            for line in lines
            for one in [run for term in node.left for run in self.runs(term, *line)]
            for other in [run for term in node.right for run in self.runs(term, *line)]
        )


def random_story(chance):
    language = chance.choice([*FAMILIES])

    def paragraphs(count, length):
        return [chance.choices(words_of(language), k=chance.randint(1, length)) for _ in range(count)]

    sizes = {"title": (1, 3), "body": (3, 7), "author": (2, 2), "topic": (2, 1), "summary": (1, 3), "caption": (2, 2)}
    fields = {field: paragraphs(chance.randint(0, most), length) for field, (most, length) in sizes.items()}
    for words in fields["body"]:
        at = chance.randrange(len(words))
        words[at:at] = ["x"] * chance.choice([0, 0, 0, 19, 20, 21, 22])
    return Story(chance.choice([*SITES]), language, fields)


def printed(story, chance):
    def line(words):
        return "".join(word + ("" if len(word) == 1 and word != "x" else chance.choice(SEPARATORS)) for word in words)

    lines = {field: [*map(line, paragraphs)] for field, paragraphs in story.paragraphs.items()}
    return Article(
        site=story.site, url=f"https://{SITES[story.site]}/a", language=story.language, title="".join(lines["title"]),
        body="\n\n".join(lines["body"]), authors=lines["author"], topics=lines["topic"],
        summary="".join(lines["summary"]), images=[{"url": "", "caption": each} for each in lines["caption"]],
    )  # fmt: skip


def random_term(chance, language):
    kind, prefix = chance.choice(["word", "word", "phrase", "exact"]), chance.random() < 0.2
    field = chance.choice([None] * 8 + ["title", "body", "author", "topic"])
    if language == "zh" and chance.random() < 0.6:
        return Term("".join(chance.choices("北京地铁", k=chance.randint(1, 3))), kind, field=field)
    choices = EVERYWHERE if language == "zh" else words_of(language)
    words = chance.choices(choices, k=1 if kind == "word" else chance.choice([1, 2, 2, 3]))
    words = [chance.choice([word, word, bare(word), word.replace("ü", "ue")]) for word in words]
    if prefix:
        words[-1] = words[-1][: chance.randint(2, 6)]
    return Term(" ".join(words), kind, prefix, field)


def random_node(chance, language, depth):
    def terms():
        return tuple(random_term(chance, language) for _ in range(chance.choice([1, 1, 2])))

    match chance.choice(["term"] * 4 + ["near"] * 3 + ["site"] + ["and", "or", "not"] * 2 * depth):
        case "term":
            return random_term(chance, language)
        case "near":
            return Near(terms(), terms(), chance.choice([0, 1, 2, 3, 5, 20, 21, 22, 23, 70, 10**12]))
        case "site":
            return chance.choice([OnSite("DAILY"), OnSite("co.uk"), OnSite("daily.example"), OnSite("dai", True)])
        case "not":
            return Not(random_node(chance, language, depth - 1))
        case operator:
            parts = (random_node(chance, language, depth - 1) for _ in range(chance.choice([0, 2, 2, 2, 2, 3])))
            return (And if operator == "and" else Or)(tuple(parts))


@pytest.mark.parametrize(
    ("seed", "limits"),
    [
        (1, {}),
        (2, {"_MOST_PHRASES": 2, "_MOST_IN_PATTERNS": 10}),
        (3, {"_MOST_PHRASES": 0, "_MOST_SCORED": 1}),
        (4, {"_MOST_PHRASES": 1, "_MOST_EXPANSIONS": 3}),
        (5, {"_MOST_PHRASES": 1, "_PATTERN_BYTES": 40, "_MOST_PATTERN_PHRASES": 2}),
    ],
)
def test_the_index_and_the_scan_find_what_a_plain_scan_finds(seed, limits, monkeypatch):
    for name, value in limits.items():
        monkeypatch.setattr(positions, name, value)
    chance = random.Random(seed)
    stories = [random_story(chance) for _ in range(70)]
    index = TextIndex([printed(story, chance) for story in stories], segments=3)
    analysed, telling = [*map(scan.Analysed, index.articles)], 0
    for _ in range(120):
        node = random_node(chance, chance.choice([*FAMILIES]), chance.randrange(4))
        expected, plan = {at for at, story in enumerate(stories) if story.has(node)}, index.plan(node)
        assert {at for at, article in enumerate(analysed) if scan.matches(node, article)} == expected, node
        possible, certain = set(index.hits(plan.query)), set(index.hits(plan.certain))
        assert certain <= expected <= possible, node
        assert possible == expected or not plan.exact, node
        telling += 0 < len(expected) < len(stories)
    assert telling > 30


def test_a_typed_query_finds_in_a_store_what_a_plain_scan_finds(fill):
    chance = random.Random(6)
    stories = {f"{number:02}": random_story(chance) for number in range(30)}
    seen = stored("").first_seen
    articles = [printed(story, chance) for story in stories.values()]
    searcher = fill(
        *(
            replace(article, id=key, url=article.url + key, first_seen=seen, fetched=seen)
            for key, article in zip(stories, articles, strict=True)
        )
    )
    nodes = (random_node(chance, chance.choice([*FAMILIES]), chance.randrange(3)) for _ in range(40))
    for node in filter(lambda node: "parts=()" not in repr(node), nodes):  # an empty bracket cannot be typed
        query, expected = written(node), [key for key, story in stories.items() if story.has(node)]
        assert sorted(ids(searcher.find(query, limit=50).articles)) == ids(searcher.each(query)) == expected, query
        assert searcher.count(query) == len(expected), query
