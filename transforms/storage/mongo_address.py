"""A MongoDB address is stored, shown and sent to workers without its secrets, which travel in the environment."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from schemas.errors import KohingaError, UsageError

if TYPE_CHECKING:
    from pymongo.database import Database

VARIABLE = "KOHINGA_MONGO_URI"
DEFAULT_DATABASE = "kohinga"
_WAIT_MS = 5000
_SECRET_OPTION = re.compile(r"(?<=[?&;])(?:\w*password|authMechanismProperties)=[^&;]*[&;]?", re.IGNORECASE)
_given: dict[str, str] = {}


def is_mongo(address: str) -> bool:
    return address.lower().startswith(("mongodb://", "mongodb+srv://"))


def without_secrets(address: str) -> str:
    """By hand, since the library's complaints about a malformed address quote it."""
    scheme, slashes, rest = address.partition("://")
    login, at, place = rest.rpartition("@")
    return _SECRET_OPTION.sub("", f"{scheme}{slashes}{login.partition(':')[0]}{at}{place}").rstrip("?&")


def _checked(address: str) -> str:
    """The address without its secrets, if it is well formed."""
    if not is_mongo(address):
        raise UsageError("a MongoDB address starts with mongodb:// or mongodb+srv://")
    public = without_secrets(address)
    # The driver would take part of such a password for the host's name.
    if re.search("[@/?]", address.partition("://")[2].partition("?")[0].rpartition("@")[0]):
        raise UsageError(f"in the password for {public}, write @ : / % as %40 %3A %2F %25")
    return public


def remember(address: str) -> str:
    """Keep an address's secrets for this process and its workers, and return it without them."""
    if (public := _checked(address)) != address.rstrip("?&"):
        _given[public] = address
    return public


def _known_addresses() -> list[str]:
    return [*os.environ.get(VARIABLE, "").split(), *_given.values()]


def _with_secrets(public: str) -> str:
    """The whole address if we were given it, or else with the password that its user has on that server."""
    known = {without_secrets(address): address for address in _known_addresses()}
    same_user = [shown for shown, whole in known.items() if shown != whole and _login(shown) == _login(public)]
    if public in same_user or not same_user:
        return known.get(public, public)
    nearest = max(same_user, key=lambda shown: public.startswith(shown.partition("?")[0]))
    return public.replace(_login(public), _login(known[nearest]), 1)


def _login(address: str) -> str:
    """Up to the end of the server's name."""
    return re.split("(?<![:/])[/?]", address, maxsplit=1)[0]


def worker_environment() -> dict[str, str]:
    return {VARIABLE: " ".join(_known_addresses())}


@contextmanager
def database(given: str, name: str | None = None) -> Iterator["Database[Any]"]:
    """The one that the address names, unless another `name` is given."""
    import pymongo

    public, address = _checked(given), _with_secrets(given)
    if name:
        address = f"{_login(address)}/{quote(name)}{''.join(address.partition('?')[1:])}"
    if re.match(r"[^/]*//[^:/]*@", address) and "authmechanism=" not in address.lower():
        raise KohingaError(f"MongoDB at {public} needs a password; put the whole address in {VARIABLE}")
    waits: dict[str, Any] = {"serverSelectionTimeoutMS": _WAIT_MS, "socketTimeoutMS": 600_000}
    unset = {option: wait for option, wait in waits.items() if option.lower() not in address.lower()}
    try:
        client: Any = pymongo.MongoClient(address, **unset)
    except (pymongo.errors.PyMongoError, ValueError, OSError):
        raise UsageError(
            f"{public} is not a usable MongoDB address; in a password, write @ : / % as %40 %3A %2F %25"
        ) from None
    try:
        with client:
            yield client.get_default_database(DEFAULT_DATABASE)
    except pymongo.errors.ConnectionFailure:
        raise KohingaError(f"cannot reach MongoDB at {public}") from None
    except pymongo.errors.PyMongoError as error:
        details = getattr(error, "details", None) or {}
        first = (details.get("writeErrors") or [details])[0]
        if first.get("code") in (13, 18) or isinstance(error, pymongo.errors.ConfigurationError):
            raise KohingaError(f"MongoDB at {public} refused the login; put the whole address in {VARIABLE}") from None
        raise KohingaError(f"MongoDB at {public} failed: {first.get('errmsg', type(error).__name__)[:200]}") from None
