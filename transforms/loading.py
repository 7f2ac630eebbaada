"""Loaded models, kept for the life of the process. Each is known by its folder and a version that the caller gives."""

from functools import lru_cache
from pathlib import Path

from transforms import models
from transforms.cleaning.normaliser import Normaliser
from transforms.profile import load_profile


@lru_cache(maxsize=4)
def load_normaliser(language: Path, version: object) -> Normaliser:
    return Normaliser(load_profile(language))


@lru_cache(maxsize=8)
def load_annotator(folder: Path, version: object) -> models.Annotator:
    return models.load(folder)
