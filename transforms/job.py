"""What every step of a run needs to know."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import xxhash

from schemas.recipe import Recipe
from transforms import models
from transforms.ingest.splits import Split, digest_split
from transforms.profile import Profile, load_profile
from transforms.storage import Store

_CLEANING_CODE = ("*.py", "text/*.py", "ingest/**/*.py", "language/*.py", "orthography/*.py", "dedup/*.py")
_ANNOTATING_CODE = ("tagging/**/*.py", "senses/**/*.py", "morphology/**/*.py", "sinks/*.py")


def digest(*facts: object) -> str:
    hasher = xxhash.xxh3_128()
    for fact in facts:
        hasher.update(xxhash.xxh3_128_digest(fact if isinstance(fact, bytes) else repr(fact).encode()))
    return hasher.hexdigest()[:24]


@cache
def _code_digest(patterns: tuple[str, ...]) -> str:
    return digest(*(file.read_bytes() for pattern in patterns for file in sorted(Path(__file__).parent.glob(pattern))))


@dataclass(frozen=True)
class Job:
    store: Store
    recipe: Recipe
    model_digests: dict[str, str]
    # Each covers all the code, settings and models behind one kind of staged file, so that none is reused stale.
    cleaning: str
    annotating: str
    lanes: int | None  # How many workers share each step evenly; None where the runner balances the work itself.

    def profile(self) -> Profile:
        return load_profile(self.recipe.language)

    def annotator_folders(self) -> list[Path]:
        return self.profile().annotator_folders(self.recipe.models)

    @classmethod
    def plan(cls, store: Store, recipe: Recipe, lanes: int | None) -> "Job":
        profile = load_profile(recipe.language)
        cleaners = {"language": profile.identifier, "macrons": profile.model("macrons")}
        cleaning = {name: models.digest(folder) for name, folder in cleaners.items() if folder}
        annotators = profile.annotator_folders(recipe.models)
        annotating = {f"{number}:{folder.name}": models.digest(folder) for number, folder in enumerate(annotators, 1)}
        settings = (profile.folder / "profile.toml").read_bytes()
        return cls(
            store,
            recipe,
            cleaning | annotating,
            digest(_code_digest(_CLEANING_CODE), settings, cleaning),
            digest(_code_digest(_ANNOTATING_CODE), list(annotating.values())),
            lanes,
        )


def split_key(job: Job, split: Split) -> str:
    return digest(job.cleaning, split.source.name, digest_split(split))
