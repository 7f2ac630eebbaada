"""The methods by name."""

import importlib
from dataclasses import dataclass
from types import ModuleType

from schemas.errors import check_choice

DEFAULT = "context"


@dataclass(frozen=True)
class Method:
    summary: str
    applied_by: str
    trained_by: str
    options: tuple[str, ...] = ()

    @property
    def decider(self) -> type:
        return _module(self.applied_by).Decider

    @property
    def trainer(self) -> ModuleType:
        return _module(self.trained_by)


def _module(name: str) -> ModuleType:
    return importlib.import_module(f"transforms.senses.{name}")


_RULE = ("rules", "rules", ("terms", "particles"))
RULES = {
    "all-geographic": Method("every use is geographic (method 0)", *_RULE),
    "count": Method("landscape terms within ten words (method 1)", *_RULE),
    "particle": Method("landscape terms after a definitive particle (method 2)", *_RULE),
    "weighted": Method("landscape terms weighted by distance and likelihood (method 3)", *_RULE),
}
SUPERVISED = {
    "naive-bayes": Method("tf-idf of 1,000 words, with naive Bayes (method 4)", "bag_of_words", "bag_of_words"),
    "svm": Method("tf-idf of 1,000 words, with an SVM (method 4)", "bag_of_words", "bag_of_words"),
    DEFAULT: Method(
        "a linear SVM over the words near a use, their positions and their vectors",
        "context",
        "context_training",
        ("vectors", "reference", "dimensions", "taggers"),
    ),
}
DICTIONARY = {
    "lesk": Method(
        "overlap between a use's context and each definition", "evidence", "dictionary_training", ("inventory", "words")
    ),
    "yarowsky": Method(
        "a decision list grown from the definitions", "evidence", "dictionary_training", ("inventory", "words")
    ),
    "hybrid": Method(
        "collocations mapped to definitions by cosine similarity",
        "evidence",
        "dictionary_training",
        ("inventory", "words", "wordnet", "reference"),
    ),
}
METHODS = RULES | SUPERVISED | DICTIONARY
_NUMBERED = {"0": "all-geographic", "1": "count", "2": "particle", "3": "weighted", "4": "svm", "nb": "naive-bayes"}


def method_named(name: str) -> str:
    """The name itself, or that of the paper's method with this number."""
    name = _NUMBERED.get(str(name).lower(), str(name).lower())
    check_choice("a method for senses", name, METHODS)
    return name
