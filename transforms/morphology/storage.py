"""A disambiguator as a model folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from transforms import models
from transforms.morphology.analysers import Analyser
from transforms.morphology.disambiguator import Disambiguator
from transforms.morphology.lattice_weights import LatticeWeights
from transforms.morphology.lexicon import Lexicon
from transforms.morphology.ranker import Ranker
from transforms.morphology.tag_mapping import TagMapping

KIND = "readings"
_LEXICON = "lexicon.parquet"


def save(model: Disambiguator, out: Path, training: Mapping[str, Any], card: str) -> None:
    settings = {**training, "ranker_weight": model.ranker_weight, "tag_map": model.analyser.mapping.own_tags}
    with models.new_model(out, KIND, settings, card) as folder:
        model.analyser.save(folder)
        model.lexicon.save(folder / _LEXICON)
        model.weights.save(folder)
        if model.ranker:
            model.ranker.save(folder)


def load(folder: Path) -> Disambiguator:
    with models.reading(folder, KIND) as settings:
        return Disambiguator(
            Analyser.load(folder, TagMapping(settings["tag_map"])),
            Lexicon.load(folder / _LEXICON),
            LatticeWeights.load(folder),
            Ranker.load(folder) if settings["method"] == "lstm" else None,
            settings["ranker_weight"],
        )
