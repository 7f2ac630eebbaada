"""The `senses` kind of model."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from schemas.errors import UsageError
from schemas.paths import paths_of
from transforms.senses.methods import DEFAULT, DICTIONARY, METHODS, RULES, method_named
from transforms.senses.model import SenseModel

if TYPE_CHECKING:
    from transforms.senses.collocations import CollocationCounter
    from transforms.senses.evaluation import SenseScores

load = SenseModel.load


def train(
    kind: str,
    files: Sequence[Path],
    out: Path,
    *,
    method: str = DEFAULT,
    language: str | None = None,
    vectors: Path | None = None,
    reference: Sequence[Path] = (),
    dimensions: int | None = None,
    taggers: Sequence[Path] = (),
    terms: Path | None = None,
    particles: Path | None = None,
    inventory: Sequence[Path] = (),
    words: Sequence[str] = (),
    wordnet: Sequence[Path] = (),
    counter: "CollocationCounter | None" = None,
) -> None:
    """`counter` counts collocations for the hybrid method; without one they are counted in this process."""
    from transforms.learning.unlabelled import texts_in
    from transforms.senses import training
    from transforms.senses.labelled import Example, read_labelled

    method = method_named(method)
    reference, taggers, inventory, wordnet = map(paths_of, (reference, taggers, inventory, wordnet))
    options: dict[str, object] = {
        "vectors": vectors,
        "reference": reference,
        "dimensions": dimensions,
        "taggers": taggers,
    }
    options |= {"terms": terms, "particles": particles, "inventory": inventory, "words": words, "wordnet": wordnet}
    for name, value in options.items():
        if value not in (None, [], ()) and name not in METHODS[method].options:
            raise UsageError(f"--{name} does not apply to the method {method}")

    examples: list[Example] = []
    if method in DICTIONARY:
        from transforms.senses.dictionary_training import dictionary_model

        words = words.split(",") if isinstance(words, str) else words
        model = dictionary_model(method, files, inventory, words, wordnet, reference, counter, language)
    elif method in RULES:
        lists, examples = training.split_rule_files(files)
        lists += [terms] if terms else []
        listed, given = training.rule_resources(lists, particles)
        lexicon = training.lexicon_for(method, examples, listed)
        model = training.fitted(method, lexicon, given, examples, (), language or (None if lists else "mi"))
    else:
        examples = read_labelled(files)
        given = (
            training.embedding_from(texts_in(files), texts_in(reference), vectors, dimensions).arrays
            if method == DEFAULT
            else {}
        )
        model = training.fitted(method, training.lexicon_for(method, examples), given, examples, taggers, language)
    model.save(out, _card(model, len(examples), files, options))


def evaluate(
    model: Path, file: Path, *, folds: int | None = None, plots: Path | None = None, taggers: Sequence[Path] = ()
) -> "SenseScores":
    from transforms.senses.evaluation import score

    scores = score(load(model), file, folds, paths_of(taggers))
    if plots:
        scores.plot(Path(plots))
    return scores


def _card(model: SenseModel, labelled: int, files: Sequence[Path], options: dict) -> str:
    def shown(value: object) -> str:
        values = value if isinstance(value, list | tuple) else [value]
        return " ".join(item.name if isinstance(item, Path) else str(item) for item in values)

    given = {"method": model.method, "language": model.language, **options}
    flags = "".join(f" --{name} {shown(value)}" for name, value in given.items() if value)
    return (
        f"# Word senses: {model.method}\n\nMethod: {METHODS[model.method].summary}.\n\n"
        f"It decides {len(model.lexicon.words):,} words, and learnt from {labelled:,} labelled uses. It holds traces "
        "of its training text, whose licence and kaitiaki therefore govern it. Score it with `kohinga evaluate`.\n\n"
        f"    kohinga train senses {shown(list(files))}{flags} --out DIR\n"
    )
