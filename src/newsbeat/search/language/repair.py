"""Makes any row of tokens grammatical: brackets in pairs, and each operator with its operands."""

from newsbeat._structs import replace
from newsbeat.errors import UsageError
from newsbeat.search.language.lexer import Kind, Token
from newsbeat.search.language.source import Source, quoted

DEEPEST = 50  # brackets within brackets
TERMS = (Kind.WORD, Kind.PHRASE, Kind.EXACT)
_BINARY = (Kind.AND, Kind.OR, Kind.NEAR)
_BEGINS_OPERAND = (*TERMS, Kind.OPEN, Kind.NOT, Kind.FIELD)
_ENDS_OPERAND = (*TERMS, Kind.CLOSE)


def repaired(tokens: list[Token], source: Source) -> list[Token]:
    if all(token.kind in (*_BINARY, Kind.NOT) for token in tokens):
        return [_as_word(token, source) for token in tokens]
    return _with_left_operands(_with_right_operands(_balanced(tokens, source), source), source)


def _as_word(operator: Token, source: Source) -> Token:
    message = f"{quoted(operator.text)} has no terms to work on, and is read as a word. Put it in quotes to say so."
    source.flag(operator.start, operator.end, message)
    return replace(operator, kind=Kind.PHRASE, distance=None)


def _balanced(tokens: list[Token], source: Source) -> list[Token]:
    kept: list[Token] = []
    unclosed: list[Token] = []
    for token in tokens:
        if token.kind is Kind.OPEN:
            unclosed.append(token)
            if len(unclosed) > DEEPEST:
                raise UsageError(f"The query has brackets more than {DEEPEST} deep, which is the limit.")
        elif token.kind is Kind.CLOSE and unclosed:
            unclosed.pop()
        elif token.kind is Kind.CLOSE:
            source.flag(token.start, token.end, "This bracket closes nothing, and is left out.")
            continue
        kept.append(token)
    for token in unclosed:
        source.flag(token.start, token.end, "This bracket is never closed. It is read as closed at the end.")
    return kept + [replace(tokens[-1], kind=Kind.CLOSE, text="")] * len(unclosed)


def _with_right_operands(tokens: list[Token], source: Source) -> list[Token]:
    kept: list[Token] = []
    for token in reversed(tokens):
        if token.kind in (*_BINARY, Kind.NOT, Kind.FIELD) and not (kept and kept[-1].kind in _BEGINS_OPERAND):
            _flag_dangling(token, "after", source)
        else:
            kept.append(token)
    return kept[::-1]


def _with_left_operands(tokens: list[Token], source: Source) -> list[Token]:
    kept: list[Token] = []
    for token in tokens:
        if token.kind in _BINARY and not (kept and kept[-1].kind in _ENDS_OPERAND):
            _flag_dangling(token, "before", source)
        else:
            kept.append(token)
    return kept


def _flag_dangling(operator: Token, side: str, source: Source) -> None:
    typed = quoted(source.narrow[operator.start : operator.end])
    advice = " To look for the word, put it in quotes." if operator.text.isupper() and operator.text.isalpha() else ""
    source.flag(operator.start, operator.end, f"{typed} has no term {side} it, and is left out.{advice}")
