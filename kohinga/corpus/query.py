"""Reading a query: plain words with wildcards, or CQL."""

import re
import unicodedata

from kohinga.corpus.conditions import AnyOf, Condition, Matches, OneOf, any_word
from kohinga.corpus.parts import Scope
from kohinga.corpus.patterns import Query, Series, Token
from kohinga.corpus.query_error import QueryError
from kohinga.corpus.spellings import Spellings, spellings_of
from schemas.errors import UsageError

MOST_CHARACTERS, MOST_STEPS = 2000, 400
_CQL = re.compile(r'(?<!\\)[\[\]"“”]')
_ONE_TOKEN = re.compile(r"[^\W_]+(?:[-'’][^\W_]+)*")
_WILDCARDS = {"*": ".*", "?": "."}


def parse_query(scope: Scope, text: str, exact: bool = False, attested: bool = False) -> Query:
    if len(text) > MOST_CHARACTERS:
        raise UsageError(f"the query is longer than {MOST_CHARACTERS:,} characters")
    text = re.sub(r"\s", " ", unicodedata.normalize("NFC", text))
    if not text.strip():
        raise UsageError("the query is empty")
    if odd := re.search("[\x00-\x1f\ud800-\udfff]", text):
        raise QueryError(text, odd.start(), "this is not a character of text")
    manifest = scope.snapshot.manifest
    spellings = spellings_of(manifest["recipe"]["language"], manifest["models"].get("macrons"))
    if _CQL.search(text):
        from kohinga.corpus.cql import parse_cql

        pattern, within_sentence = parse_cql(text, scope, spellings, exact)
    else:
        tokens = (Token(_condition(text, start, end, spellings, exact)) for start, end in _tokens(text))
        pattern, within_sentence = Series(tuple(tokens)), False
    if pattern.steps > MOST_STEPS:
        raise QueryError(text, 0, f"with any repeats written out, this query has over {MOST_STEPS} tokens")
    return Query(pattern, within_sentence, attested)


def _tokens(text: str) -> list[tuple[int, int]]:
    """Split as the corpus was, so that `ora,` is two tokens. Wildcards count as letters."""
    spans: list[tuple[int, int]] = []
    for piece in re.finditer(r"\S+", text):
        plain = re.sub(r"\\.|[*?]", lambda match: match[0][-1] * 2 if match[0][0] == "\\" else "x", piece[0])
        if "|" in plain or _ONE_TOKEN.fullmatch(plain):
            spans.append(piece.span())
        else:
            from transforms.text.tokeniser import tokenise  # Slow to import, and seldom needed.

            tokens = tokenise([plain])
            ends = [piece.start() + end for end in tokens.end.tolist() if piece[0][end - 1] != "\\"]
            spans += zip([piece.start(), *ends], ends, strict=False)
    if not spans:
        raise QueryError(text, 0, "there is nothing to search for")
    return spans


def _condition(text: str, start: int, end: int, spellings: Spellings, exact: bool) -> Condition:
    if text[start:end] == "*":
        return any_word
    words, expressions = [], []
    for choice in re.split(r"(?<!\\)\|", text[start:end]):
        if not choice:
            raise QueryError(text, min(start, end - 1), "| needs a word on each side, with no space")
        start += len(choice) + 1
        characters = re.findall(r"\\.|.", choice)
        if _WILDCARDS.keys() & characters:
            expressions.append("".join(_WILDCARDS.get(one) or re.escape(one[-1]) for one in characters))
        else:
            words.append("".join(one[-1] for one in characters))
    conditions: list[Condition] = []
    if words:
        conditions.append(OneOf("form", frozenset(words)) if exact else spellings.any_spelling(words))
    for expression in expressions:
        conditions.append(Matches("form", expression) if exact else spellings.any_spelling_like(expression))
    return AnyOf(tuple(conditions))
