"""Tweets from either API, from an account's archive, and from the Reo Māori Twitter corpus."""

import html
import re
from dataclasses import replace

from schemas.records import Layout, Record
from transforms.ingest.fields import Export, Fields
from transforms.ingest.limits import Unreadable

IDS_ONLY = "tweet ids with no text: fetch the tweets first (hydrate them), and give the file that results"
_RETWEET = re.compile(r"RT (?:@\w+|<user>) ?:")
_IDS = re.compile(rb"(?:\w{0,20}id\w{0,20}\n)?(?:\"?\d{15,20}['\"]?\n)++[\"\d]*\s*", re.IGNORECASE)
_RESPONSE = {"data", "includes", "meta", "errors", "matching_rules", "__twarc"}


def _prepare(tweet: Fields) -> None:
    if "tweet" in tweet and isinstance(tweet["tweet"], dict):
        tweet.update(tweet.pop("tweet"))
    others = tweet.get("referenced_tweets")
    if tweet.get("retweeted_status") or (others and any(other.get("type") == "retweeted" for other in others)):
        raise Unreadable("retweet")
    if "full_text" in tweet:
        tweet["text"] = tweet.pop("full_text")
    if longer := tweet.pop("note_tweet", None) or tweet.pop("extended_tweet", None):
        tweet["text"] = longer.get("text") or longer.get("full_text") or tweet.get("text")
    if "id_str" in tweet:
        tweet["id"] = tweet.pop("id_str")
    account = tweet.get("user") or tweet.get("author")
    if isinstance(account, dict):
        tweet["user"], tweet["author"] = account, account.get("screen_name") or account.get("username")
    elif "author_id" in tweet:
        tweet.setdefault("author", tweet["author_id"])


def _finish(record: Record) -> None:
    if _RETWEET.match(record.text):
        raise Unreadable("retweet")
    record.text = html.unescape(record.text)
    if record.source_id:
        record.source_id = record.source_id.strip("'")  # Added so that spreadsheets leave the number whole.
        record.url = record.url or f"https://twitter.com/i/web/status/{record.source_id}"


def _finish_corpus_row(record: Record) -> None:
    """Its files spell a missing value `None`."""
    record.metadata = {name: value for name, value in record.metadata.items() if value != "None"}
    if record.text == "None":
        record.text = record.metadata.pop("content", "")
    if not record.text:
        raise Unreadable("tweet with no text: it was deleted or hidden before it was fetched")
    record.url = None if record.url == "None" else record.url
    record.author = None if record.author in (None, "None") else str(record.author).strip("'")
    _finish(record)


API = Export(
    "tweets",
    signatures=(
        ("idstr", "createdat"),
        ("idstr", "fulltext"),
        ("idstr", "user"),
        ("id", "fulltext", "createdat"),
        ("id", "edithistorytweetids"),
        ("id", "authorid", "createdat"),
        ("id", "referencedtweets"),
        ("id", "publicmetrics"),
        ("id", "notetweet"),
        ("id", "retweetcount"),
        ("id", "extendedtweet"),
        ("id", "retweetedstatus"),
        ("tweet",),
        ("tweetid",),
    ),
    names={"text": ("text", "fulltext", "tweet"), "id": ("idstr", "tweetid"), "author": ("screenname", "username")},
    layout=Layout.TWEET,
    prepare=_prepare,
    finish=_finish,
    no_text=IDS_ONLY,
)
CORPUS = replace(
    API,
    signatures=(("contentwithemojis",), ("id", "maoriwords"), ("id", "nummaoriwords"), ("id", "percentmaori")),
    names={"text": ("contentwithemojis", "content"), "author": ("userusername", "username", "useralias", "userid")},
    prepare=None,
    finish=_finish_corpus_row,
)


def only_ids(opening: bytes) -> bool:
    """Whether a file is a bare list of tweet ids."""
    return _IDS.fullmatch(opening) is not None


def in_response(response: Fields) -> list[Fields]:
    """The tweets in a response from API v2, with their authors, then those it could not give. Otherwise empty."""
    data, includes = response["data"], response.get("includes")
    items = data if isinstance(data, list) else [data]
    if not all(isinstance(item, dict) and str(item.get("id")).isdigit() and "text" in item for item in items):
        return []
    if not all(isinstance(item["id"], str) for item in items) or not response.keys() <= _RESPONSE:
        return []
    users = includes.get("users") if isinstance(includes, dict) else None
    names = {str(user.get("id")): user.get("username") for user in users or () if isinstance(user, dict)}
    for item in items:
        if name := names.get(str(item.get("author_id"))):
            item.setdefault("author", name)
    lost = [error for error in response.get("errors") or () if isinstance(error, dict)]
    return items + [{"errors": error} for error in lost if error.get("parameter", "ids") == "ids"]
