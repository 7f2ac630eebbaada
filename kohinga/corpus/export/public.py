"""What a public export may hold. A column is left out until it is listed here."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from schemas.records import Layout
from schemas.tables import RIGHTS
from transforms.arrays import offsets_of

# Not `path` or `locator`, which show the builder's folders, nor the duplicate columns, which tell of private copies.
_OF_EVERY_DOCUMENT = ("id", "source", "date", "text", "lang", *RIGHTS, "convention", "words", "ocr_quality")
# A tweet's own id and its link lead straight to its author.
_NOT_OF_TWEETS = ("source_id", "title", "author", "url", "text_original", "metadata")
_TWITTER = r"\b(?:twitter|x)\.com/\w"
_NAMES_SOMEONE = rf"(?:^|[^\pL\pN_])[@＠][\pL\pN_]|{_TWITTER}"
_LOCAL_PATH = re.compile(r"(?i)\bfile:/|(?<!\w)[a-z]:[\\/]+\w|(?<![\w./-])/+(?:home|users)/|\A(?:~/|\\\\)")
_LOGIN = re.compile(r"(://)[^/\s?#]*@")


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
        columns[name] = _without_traces(columns[name].combine_chunks())
    metadata = columns["metadata"].combine_chunks()
    values = _without_traces(metadata.items)
    offsets = offsets_of(np.asarray(kept := values.is_valid()))[metadata.offsets]
    keys, absent = metadata.keys.filter(kept), metadata.is_null()
    columns["metadata"] = pa.MapArray.from_arrays(offsets, keys, values.drop_null(), metadata.type, mask=absent)
    return pa.table({name: columns[name] for name in documents.column_names if name in columns})


def _without_traces(values: pa.Array) -> pa.Array:
    """No path on someone's computer, and no login in a link."""
    suspect = pc.match_substring_regex(values, r"[/\\]").fill_null(False)
    cleared = (None if _LOCAL_PATH.search(v) else _LOGIN.sub(r"\1", v) for v in values.filter(suspect).to_pylist())
    return pc.replace_with_mask(values, suspect, pa.array(cleared, values.type))
