"""What a public export may hold. A column is left out until it is listed here."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from schemas.records import Layout
from schemas.tables import RIGHTS

# Not `path` or `locator`, which show the builder's folders, nor the duplicate columns, which tell of private copies.
_OF_EVERY_DOCUMENT = ("id", "source", "date", "text", "lang", *RIGHTS, "convention", "words", "ocr_quality")
# A tweet's own id and its link lead straight to its author.
_NOT_OF_TWEETS = ("source_id", "title", "author", "url", "text_original", "metadata")
_TWITTER = r"\b(?:twitter|x)\.com/\w"
_NAMES_SOMEONE = rf"(?:^|[^\pL\pN_])[@＠][\pL\pN_]|{_TWITTER}"
_LOCAL_PATH = re.compile(r"(?i)\bfile:/|(?<!\w)[a-z]:[\\/]+\w|(?<![\w./-])/+(?:home|users)/|\A(?:~/|\\\\)")
_LOGIN = r"(://)[^/\s?#]*@"


def are_tweets(documents: pa.Table) -> np.ndarray:
    """Those that were read as tweets, and those that only their link gives away."""
    linked = pc.match_substring_regex(documents["url"], _TWITTER, ignore_case=True).fill_null(False)
    return np.asarray(pc.or_(pc.equal(documents["layout"], Layout.TWEET.value), linked))


def are_open(documents: pa.Table) -> np.ndarray:
    return np.asarray(pc.equal(documents["sharing"], "open").fill_null(False))


def name_someone(documents: pa.Table) -> np.ndarray:
    """Tweets whose text still holds a mention or a link to an account, which the build did not mask."""
    named = are_tweets(documents).copy()
    named[named] = pc.match_substring_regex(documents["text"].filter(named), _NAMES_SOMEONE, ignore_case=True)
    return named


def redacted(documents: pa.Table) -> pa.Table:
    others = pa.array(np.arange(len(documents)), mask=are_tweets(documents))
    columns = {name: documents[name] for name in _OF_EVERY_DOCUMENT}
    columns |= {name: documents[name].take(others) for name in _NOT_OF_TWEETS}
    for name in ("source_id", "url"):
        columns[name] = pa.array(map(_without_traces, columns[name].to_pylist()), pa.string())
    metadata = (
        fields and [(name, kept) for name, value in fields if (kept := _without_traces(value)) is not None]
        for fields in columns["metadata"].to_pylist()
    )
    columns["metadata"] = pa.array(metadata, columns["metadata"].type)
    return pa.table({name: columns[name] for name in documents.column_names if name in columns})


def _without_traces(value: str | None) -> str | None:
    """No path on someone's computer, and no login in a link."""
    return None if value is None or _LOCAL_PATH.search(value) else re.sub(_LOGIN, r"\1", value)
