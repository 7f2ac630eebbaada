"""The core of the Corpus Query Language."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache

import lark
import pyarrow as pa

from kohinga.corpus.conditions import AllOf, AnyOf, Condition, Matches, Not, OneOf, any_token
from kohinga.corpus.parts import Scope
from kohinga.corpus.patterns import Choice, Pattern, Repeat, Series, Token
from kohinga.corpus.query_error import QueryError
from kohinga.corpus.spellings import KEYS, Spellings, fold_expression

MOST_REPEATS, MOST_GROUPS = 50, 50
ANNOTATIONS = ("pos", "entity", "sense", "features")
ATTRIBUTES = ("form", *KEYS, "lemma", *ANNOTATIONS, "lang", "spelling")
_LETTERS = r"\pL\pM\pN_"
_ALIASES = {"word": "form", "tag": "pos"}
_GRAMMAR = r"""
start: choice [WITHIN_SENTENCE] ";"?
?choice: series ("|" series)*
?series: repeat+
?repeat: unit REPEATS?
?unit: "[" [any_of] "]" -> token
     | STRING [IGNORE_CASE] -> phrase
     | "(" choice ")"
?any_of: all_of ("|" all_of)*
?all_of: test ("&" test)*
?test: NAME OPERATOR STRING [IGNORE_CASE] -> comparison
     | "!" test -> negation
     | "(" any_of ")"

WITHIN_SENTENCE: /within +(<s *\/?>|s\b)/
REPEATS: /[?*+]|\{ *(\d+ *(, *\d* *)?|, *\d+ *)\}/
STRING: /["“”](\\.|[^"“”\\])*["“”]|'(\\.|[^'\\])*'/
OPERATOR: /!?==?/
IGNORE_CASE: "%c"
NAME: /[^\W\d]\w*/
%ignore " "
"""
_EXPECTED = {
    "NAME": "an attribute such as key",
    "OPERATOR": "= or !=",
    "STRING": "a value in quotes",
    "RSQB": "]",
    "RPAR": ")",
    "AMPERSAND": "&",
    "LSQB": "[",
}


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, parser="lalr")


def parse_cql(text: str, scope: Scope, spellings: Spellings, exact: bool) -> tuple[Pattern, bool]:
    """The pattern, and whether it must lie within a sentence."""
    if len(groups := list(re.finditer(r"\(|!(?!=)", text))) > MOST_GROUPS:
        raise QueryError(text, groups[MOST_GROUPS].start(), f"a query may have {MOST_GROUPS} of ( and ! at most")
    try:
        pattern, within = _Builder(text, scope, spellings, exact).transform(_parser().parse(text)).children
    except lark.exceptions.VisitError as error:
        raise error.orig_exc from None
    except (lark.UnexpectedCharacters, lark.UnexpectedToken) as error:
        raise _syntax_error(text, error) from None
    if not pattern.shortest:
        raise QueryError(text, 0, "every part of this query is optional, so it matches everywhere")
    return pattern, within is not None


def _syntax_error(text: str, error: lark.UnexpectedCharacters | lark.UnexpectedToken) -> QueryError:
    ended = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
    place = len(text.rstrip()) if ended else error.pos_in_stream or 0
    accepted = error.interactive_parser.accepts()
    if "STRING" in accepted and text[place : place + 1] in tuple("\"'“”"):
        return QueryError(text, place, "this quote is never closed")
    return QueryError(
        text, place, f"expected {' or '.join(_EXPECTED[name] for name in _EXPECTED if name in accepted) or 'the end'}"
    )


def _for_any_alphabet(expression: str) -> str:
    r"""RE2's `\w` is ASCII only, which would lose every word with a macron."""

    def widen(match: re.Match[str]) -> str:
        if match[0].startswith("["):
            return re.sub(r"\\.", lambda inner: _LETTERS if inner[0] == r"\w" else inner[0], match[0])
        return {r"\w": f"[{_LETTERS}]", r"\W": f"[^{_LETTERS}]"}.get(match[0], match[0])

    return re.sub(r"\\.|\[(?:\\.|[^\]\\])*\]", widen, expression)


@lark.v_args(inline=True)
@dataclass
class _Builder(lark.Transformer):
    text: str
    scope: Scope
    spellings: Spellings
    exact: bool

    def choice(self, *patterns: Pattern) -> Pattern:
        return Choice(patterns)

    def series(self, *patterns: Pattern) -> Pattern:
        return Series(patterns)

    def repeat(self, pattern: Pattern, repeats: lark.Token) -> Pattern:
        bounds = {"?": "0,1", "*": "0,", "+": "1,"}.get(repeats, repeats).strip("{} ").split(",")
        least, most = int(bounds[0].strip() or 0), int(bounds[-1].strip() or MOST_REPEATS)
        if max(least, most) > MOST_REPEATS:
            raise self._error(repeats, f"a token may repeat {MOST_REPEATS} times at most")
        if least > most or not most:
            raise self._error(repeats, "the larger number comes second, and is at least 1")
        return Repeat(pattern, least, most)

    def token(self, condition: Condition | None) -> Pattern:
        return Token(condition or any_token)

    def phrase(self, string: lark.Token, ignore_case: lark.Token | None) -> Pattern:
        """A string with no attribute is matched as a plain query is. No token holds a space, so spaces divide it."""
        if not (words := string[1:-1].split()):
            raise self._error(string, "there is nothing between the quotes")
        column = "form" if self.exact else None
        return Series(tuple(Token(self._condition(column, word, bool(ignore_case), string)) for word in words))

    def any_of(self, *conditions: Condition) -> Condition:
        return AnyOf(conditions)

    def all_of(self, *conditions: Condition) -> Condition:
        return AllOf(conditions)

    def negation(self, condition: Condition) -> Condition:
        return Not(condition)

    def comparison(
        self, name: lark.Token, operator: lark.Token, string: lark.Token, ignore_case: lark.Token | None
    ) -> Condition:
        column = _ALIASES.get(name.lower(), name.lower())
        if column not in ATTRIBUTES:
            nearest = get_close_matches(column, ATTRIBUTES, 1)
            advice = f"did you mean {nearest[0]}?" if nearest else f"choose from {', '.join(ATTRIBUTES)}"
            raise self._error(name, f"there is no attribute {name}; {advice}")
        if column in ANNOTATIONS and not self.scope.has(column):
            raise self._error(name, f"no token of this corpus has {column}; was it built with --no-annotate?")
        value = re.escape(re.sub(r"\\(.)", r"\1", string[1:-1])) if operator.endswith("==") else string[1:-1]
        condition = self._condition(column, value, bool(ignore_case), string)
        return Not(condition) if operator.startswith("!") else condition

    def _condition(self, column: str | None, value: str, ignore_case: bool, string: lark.Token) -> Condition:
        words = value.split("|") if re.fullmatch(r"[\w'’|-]+", value) else None
        value = _for_any_alphabet(value)
        try:
            if column is None:
                return self.spellings.any_spelling(words) if words else self.spellings.any_spelling_like(value)
            if column in KEYS:
                keys_of = self.spellings.keys if column == "key" else self.spellings.standard_keys
                if words:
                    return OneOf(column, frozenset().union(*map(keys_of, words)))
                return Matches(column, fold_expression(value))
            if column == "entity":  # `LOC` is `B-LOC` or `I-LOC`.
                return AnyOf((Matches(column, value, True), Matches(column, f"[BI]-(?:{value})", True)))
            return Matches(column, value, ignore_case or column != "form")
        except pa.ArrowInvalid as error:
            reason = str(error).removeprefix("Invalid regular expression: ").partition(":")[0]
            raise self._error(string, f"this is not a regular expression: {reason}") from None

    def _error(self, token: lark.Token, problem: str) -> QueryError:
        return QueryError(self.text, token.start_pos or 0, problem)
