"""A fault in a query, and where it lies."""

from schemas.errors import UsageError

_SHOWN = 50  # Characters on each side.


class QueryError(UsageError):
    def __init__(self, query: str, place: int, problem: str) -> None:
        self.place = place
        first = max(place - _SHOWN, 0)
        shown = "".join(one if one.isprintable() else "�" for one in query[first : place + _SHOWN])
        super().__init__(f"in the query at character {place + 1}: {problem}\n  {shown}\n  {' ' * (place - first)}^")
