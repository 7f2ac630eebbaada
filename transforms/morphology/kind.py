"""`kohinga train readings`, and scoring what it trains."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from schemas.errors import UsageError
from schemas.paths import AnyPath
from transforms import models
from transforms.morphology.analysers import Analyser
from transforms.morphology.reading import Sentence
from transforms.morphology.storage import load, save
from transforms.morphology.tables import read_tag_meanings
from transforms.morphology.tag_mapping import TagMapping

if TYPE_CHECKING:
    from transforms.morphology.evaluation import Scores
    from transforms.morphology.training import Language

__all__ = ["evaluate", "load", "train"]
EPOCHS = 30


def train(
    kind: str,
    files: Sequence[Path],
    out: Path,
    *,
    analyser: AnyPath | None = None,
    method: str = "lstm",
    tag_map: AnyPath | None = None,
    related: Sequence[Sequence[AnyPath]] = (),
    target_analyser: AnyPath | None = None,
    epochs: int = EPOCHS,
    seed: int = 0,
) -> None:
    from transforms.morphology.training import check_method, train_disambiguator

    check_method(method, epochs, seed)
    if related and method != "lstm":
        raise UsageError("--related trains the LSTM, which --method lattice leaves out")
    mapping = TagMapping(read_tag_meanings(Path(tag_map)) if tag_map else {})
    language = _language(files, analyser, mapping)
    others = [_language([Path(treebank)], own, mapping) for treebank, own in related]
    target = Analyser.open(Path(target_analyser), mapping) if target_analyser else None
    model = train_disambiguator(language, method, epochs, seed, others, target)
    paths = {"--analyser": analyser, "--tag-map": tag_map, "--target-analyser": target_analyser}
    command = [
        *(file.name for file in files),
        *(word for option, path in paths.items() if path for word in (option, Path(path).name)),
        *(word for pair in related for word in ("--related", *(Path(path).name for path in pair))),
        *("--method", method, "--epochs", str(epochs), "--seed", str(seed), "--out", out.name),
    ]
    save(model, out, {"method": method, "epochs": epochs, "seed": seed}, _card(language.sentences, command))


def evaluate(model: Path, file: Path, *, folds: int | None = None, plots: AnyPath | None = None) -> "Scores":
    from transforms.morphology import evaluation
    from transforms.morphology.treebank import read_treebank

    disambiguator, sentences = load(model), read_treebank(file)
    if folds is None:
        scores = evaluation.score([(disambiguator, sentences)])
    else:
        from transforms.morphology.training import cross_validation

        method, epochs, seed = (models.describe(model)[name] for name in ("method", "epochs", "seed"))
        scores = evaluation.score(cross_validation(sentences, disambiguator.analyser, folds, method, epochs, seed))
    if plots is not None:
        from transforms.morphology.plots import write_plots

        write_plots(scores, Path(plots))
    return scores


def _language(files: Sequence[Path], analyser_file: AnyPath | None, mapping: TagMapping) -> "Language":
    from transforms.morphology.training import Language
    from transforms.morphology.treebank import read_treebank

    if analyser_file is None:
        raise UsageError("say where readings come from: --analyser takes an HFST analyser or a table")
    if not files:
        raise UsageError("give a treebank to train on")
    sentences = [sentence for file in files for sentence in read_treebank(file)]
    analyser = Analyser.open(Path(analyser_file), mapping)
    forms = {word.form for sentence in sentences for word in sentence if any(map(str.isalpha, word.form))}
    analyses = [analysis for form in sorted(forms) for analysis in analyser.analyses(form)]
    if not analyses:
        raise UsageError(f"{analyser_file} knows no word of {files[0]}; is it a generator, or for another language?")
    unread = [analysis for analysis in analyses if not any(map(mapping.meaning, analysis.tags))]
    if 2 * len(unread) > len(analyses):
        tags = " ".join(unread[0].tags)
        raise UsageError(f"{analyser_file} has tags of unknown meaning, such as `{tags}`; explain them with --tag-map")
    return Language(sentences, analyser)


def _card(sentences: Sequence[Sentence], command: Sequence[str]) -> str:
    return (
        "# Readings model\n\n"
        "Picks each word's lemma, part of speech and features.\n\n"
        f"- **Training data:** {len(sentences):,} sentences, {sum(map(len, sentences)):,} words.\n"
        "- **Licence:** this folder holds a copy of the analyser and the treebank's words, so their licences apply.\n"
        "- **Scores:** run `kohinga evaluate` on sentences that it was not trained on.\n"
        f"- **Rebuild:** `kohinga train readings {shlex.join(command)}`\n"
    )
