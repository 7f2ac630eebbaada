"""What every step of a run needs to know."""

import threading
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import xxhash

from schemas.errors import KohingaError
from schemas.recipe import Recipe
from transforms import models
from transforms.cleaning.normaliser import Normaliser
from transforms.ingest.splits import Split, digest_split
from transforms.loading import load_annotator, load_normaliser
from transforms.profile import BUNDLED, Profile, load_profile
from transforms.staging import shipping
from transforms.staging.parts import STAGED
from transforms.storage.file_systems import file_system, plain_failures
from transforms.storage.snapshots import IDENTITY
from transforms.storage.stores import Store

_PACKAGES = ("beam_jobs", "transforms", "schemas")
Task = tuple[int, int, Split]  # Its place in the input, its source's place in the recipe, and the split.
# Runners such as Flink run several tasks as threads of one process, and PDFium allows only one.
one_task_at_a_time = threading.RLock()


def digest(*facts: object) -> str:
    hasher = xxhash.xxh3_128()
    for fact in facts:
        hasher.update(xxhash.xxh3_128_digest(fact if isinstance(fact, bytes) else repr(fact).encode()))
    return hasher.hexdigest()[:24]


@cache
def _code_digest() -> str:
    """Of all the code that a worker runs."""
    top = Path(__file__).parents[2]
    return digest(*(file.read_bytes() for package in _PACKAGES for file in sorted((top / package).rglob("*.py"))))


@cache
def _installation_digest() -> str:
    return digest(_code_digest(), *(models.digest(file.parent) for file in sorted(BUNDLED.glob("*/profile.toml"))))


@dataclass(frozen=True)
class Job:
    store: Store
    recipe: Recipe
    model_digests: dict[str, str]
    # Staged files are named for these, so that none is reused stale.
    cleaning: str  # A digest of the code, and of the language's settings and models.
    annotating: str  # Of the taggers and sense models.
    lanes: int | None  # How many workers share each step evenly; None where the runner balances the work itself.
    # For a cluster: what its workers must have installed, and where in the store they find the user's own models.
    installation: str | None = None
    parcel: str | None = None

    def normaliser(self) -> Normaliser:
        return load_normaliser(self._profile().folder, self.cleaning)

    def annotators(self) -> list[models.Annotator]:
        return [load_annotator(folder, self.annotating) for folder in self.annotator_folders()]

    def _profile(self) -> Profile:
        self.check_worker()
        if self.parcel:
            return load_profile(shipping.fetch(self.store, self.parcel) / "language")
        return load_profile(self.recipe.language)

    def annotator_folders(self) -> list[Path]:
        profile = self._profile()
        if self.parcel:
            return sorted(profile.folder.parent.glob("annotators/*"))
        return profile.annotator_folders(self.recipe.models)

    def send_models(self) -> None:
        """Call this with the lock held. The parcel is collected as garbage when the run ends."""
        if self.parcel:
            profile = load_profile(self.recipe.language)
            own = [profile.folder / "profile.toml", *filter(None, map(profile.model, ("language", "macrons")))]
            annotators = enumerate(profile.annotator_folders(self.recipe.models))
            contents = {f"language/{path.name}": path for path in own}
            shipping.send(self.store, self.parcel, contents | {f"annotators/{n:03}": path for n, path in annotators})

    @classmethod
    def plan(cls, store: Store, recipe: Recipe, lanes: int | None) -> "Job":
        profile = load_profile(recipe.language)
        cleaners = {"language": profile.identifier, "macrons": profile.model("macrons")}
        cleaning = {name: models.digest(folder) for name, folder in cleaners.items() if folder}
        annotators = profile.annotator_folders(recipe.models)
        annotating = {f"{number}:{folder.name}": models.digest(folder) for number, folder in enumerate(annotators, 1)}
        settings = (profile.folder / "profile.toml").read_bytes()
        job = cls(
            store,
            recipe,
            cleaning | annotating,
            digest(_code_digest(), settings, cleaning),
            digest(list(annotating.values())),
            lanes,
        )
        if lanes is not None:
            return job
        bundled = profile.folder.parent == BUNDLED and all(folder.parent == profile.folder for folder in annotators)
        parcel = None if bundled else f"{STAGED}/models/{digest(job.cleaning, job.annotating)}.zip"
        return replace(job, installation=_installation_digest(), parcel=parcel)

    def check_worker(self) -> None:
        if self.installation is None:
            return
        if self.installation != _installation_digest():
            raise KohingaError(
                "a worker's Kohinga has other code or bundled models than the launcher's; install the same on both"
            )
        if not self.store.exists(IDENTITY):
            raise _unseen(self.store.root)


def split_key(job: Job, split: Split) -> str:
    job.check_worker()
    _check_input(job, split)
    return digest(job.cleaning, split.source.name, digest_split(split))


def _check_input(job: Job, split: Split) -> None:
    """A worker that cannot reach the input would otherwise reject every file, and publish a corpus without them."""
    for location in (file.location for file in split.files if not file.problem):
        if "://" in location:
            with plain_failures(location):
                if file_system(location).exists(location):
                    return
            raise KohingaError(f"{location} has gone since it was listed; run the same command again")
        if job.lanes is not None:
            return
        if not Path(location).exists():
            raise _unseen(location)


def _unseen(path: str) -> KohingaError:
    return KohingaError(
        f"a worker cannot see {path}; use an object store such as s3://, or a folder that every worker mounts there"
    )
