"""Kohinga: a corpus system for te reo Māori. This file lists the whole public API."""

import importlib
import importlib.util
from pathlib import Path
from typing import Any

# Each name is imported when first used, so that quick calls never wait for Beam.
_NAMES_IN = {
    "beam_jobs.runner": ["running"],
    "kohinga.building": ["build", "refresh"],
    "kohinga.corpus": ["Corpus", "open"],
    "kohinga.places": ["export_places"],
    "kohinga.senses": ["cluster_senses", "compare_sense_methods", "find_collocations", "neighbours"],
    "kohinga.readings": ["rank_readings", "score_cg", "settle_cg"],
    "kohinga.sheets": ["annotation_sheet"],
    "kohinga.stages": ["Annotate", "Normalise", "ReadSources"],
    "kohinga.taggers": ["inspect_tagger"],
    "kohinga.text": ["identify", "macronise", "tag"],
    "kohinga.training": ["evaluate", "train"],
    "kohinga.withdrawing": ["withdraw"],
    "schemas.errors": ["Deferred", "KohingaError", "UsageError"],
}
_MODULE_OF = {name: module for module, names in _NAMES_IN.items() for name in names}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'kohinga' has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULE_OF[name]), name)


def __dir__() -> list[str]:
    return __all__


def _refuse_shadowed_packages() -> None:
    home = Path(__file__).resolve().parent.parent
    for name in ("beam_jobs", "transforms", "schemas"):
        spec = importlib.util.find_spec(name)
        if spec and (spec.origin is None or Path(spec.origin).resolve().parent.parent != home):
            found = spec.origin or next(iter(spec.submodule_search_locations or []), name)
            raise ImportError(
                f"{found} shadows Kohinga's own `{name}` package. Rename it, or start Python with -P, "
                "or use the `kohinga` command, which is not affected."
            )


_refuse_shadowed_packages()
