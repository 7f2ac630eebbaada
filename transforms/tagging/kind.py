"""The `pos` and `ner` kinds of model. Training and scoring import their libraries late, so that loading is quick."""

import shutil
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from schemas.errors import UsageError, check_choice
from schemas.paths import AnyPath, Paths, paths_of
from transforms import models
from transforms.tagging.features import PRESETS
from transforms.tagging.lexicon import Lexicon
from transforms.tagging.tagger import POS_FOLDER, Tagger, read_list, write_list
from transforms.text.tokeniser import tokenise

if TYPE_CHECKING:
    from transforms.tagging.evaluation import Report

_TASKS = {"pos": "part-of-speech", "ner": "named-entity"}
_METHODS = {"crf": "CRF", "memory": "memory-based"}


def load(model: Path) -> Tagger:
    return Tagger.load(model)


def train(
    kind: str,
    files: Sequence[Path],
    out: Path,
    *,
    method: str = "crf",
    features: str = "default",
    unlabelled: Paths = (),
    names: Paths = (),
    pos_model: AnyPath | None = None,
    l1: float | None = None,
    l2: float | None = None,
    xpos: bool = False,
    credit: str = "",
) -> None:
    from transforms.learning.unlabelled import batches_in, texts_in
    from transforms.tagging.labelled import read_labelled, tokens_of
    from transforms.tagging.lexicon_learning import learn_lexicon
    from transforms.tagging.name_files import read_names
    from transforms.tagging.training import Trainer

    texts, lists = paths_of(unlabelled), paths_of(names)
    _check_options(kind, method, features, bool(texts), bool(lists), pos_model is not None)
    penalties = {name: value for name, value in (("l1", l1), ("l2", l2)) if value is not None}
    if not all(method == "crf" and 0 <= value <= 1000 for value in penalties.values()):
        raise UsageError("--l1 and --l2 apply to --method crf, and run from 0 to 1000")
    if pos_model is not None:
        models.describe(Path(pos_model), "pos")
    pos = None if pos_model is None else Tagger.load(Path(pos_model))
    sentences = [sentence for file in files for sentence in read_labelled(file, kind, xpos)]
    if not sentences:
        raise UsageError("name at least one labelled file")
    listed = [name for file in lists for name in read_names(file)]
    lexicon = Lexicon.empty()
    if method == "crf" and features == "default":
        own = tokenise([" ".join(sentence.forms) for sentence in sentences])
        lexicon = learn_lexicon(chain([own], batches_in(texts_in(texts))), listed)
    trainer = Trainer(kind, method, features, lexicon, listed, pos, l1, l2)
    tagger, weighted = trainer.fit_crf(trainer.crfsuite(sentences)) if method == "crf" else (trainer.fit(sentences), [])

    tokens = tokens_of(sentences)
    options: dict[str, Sequence[object]] = {"method": [method], "features": [features], "unlabelled": texts}
    options |= {"names": lists, "pos-model": paths_of(pos_model or ())}
    options |= {name: [value] for name, value in penalties.items()}
    command = [kind, *(file.name for file in files), "--out DIR", *(["--xpos"] if xpos else [])]
    command += [f"--{option} {Path(str(value)).name}" for option, values in options.items() for value in values]
    card = (
        f"# A {_METHODS[method]} {_TASKS[kind]} tagger\n\n"
        f"Trained on {len(sentences):,} sentences ({len(tokens):,} tokens).\n"
        f"Tags: `{' '.join(sorted(tagger.tags))}`.\n\n"
    ) + (
        f"{credit}\n"
        if credit
        else "It holds words of its training data, whose licence and sharing terms apply to it.\n\n"
        f"Scores: `kohinga evaluate DIR FILE`. Rebuild: `kohinga train {' '.join(command)}`.\n"
    )
    source = "given" if pos else "learnt" if tagger.pos else None
    settings: dict[str, Any] = {"method": method, "features": features, "l1": l1, "l2": l2, "xpos": xpos, "pos": source}
    with models.new_model(out, kind, settings, card) as folder:
        tagger.save(folder)
        for name, items in (("words", sorted(tokens.words)), ("features", weighted), ("names", listed)):
            write_list(folder, name, list(items))
        if pos_model is not None:
            shutil.copytree(pos_model, folder / POS_FOLDER)
        elif tagger.pos:
            inner = "# The part-of-speech tagger that feeds the model above it\n"
            with models.new_model(folder / POS_FOLDER, "pos", settings | {"pos": None}, inner) as pos_folder:
                tagger.pos.save(pos_folder)
                write_list(pos_folder, "words", sorted(tokens.words))


def evaluate(
    model: Path, file: Path, *, folds: int | None = None, curve: bool = False, plots: AnyPath | None = None
) -> "Report":
    """With `folds` or `curve`, the model's method, name lists and lexicon are trained afresh on parts of `file`."""
    from transforms.tagging import evaluation
    from transforms.tagging.labelled import read_labelled

    tagger, settings = Tagger.load(model), models.describe(model)
    sentences = read_labelled(file, tagger.kind, settings["xpos"])
    parts, points = [], {}
    if folds is not None or curve:
        from transforms.tagging.training import Trainer

        lexicon = tagger.parts.get("lexicon", Lexicon.empty())
        pos = tagger.pos if settings["pos"] == "given" else None
        method = {name: settings[name] for name in ("method", "features", "l1", "l2")}
        fit = Trainer(tagger.kind, lexicon=lexicon, names=read_list(model, "names"), pos=pos, **method).fit
        parts = [] if folds is None else evaluation.cross_validate(fit, sentences, folds)
        points = evaluation.learning_curve(fit, sentences) if curve else {}
    words = set(read_list(model, "words"))
    report = evaluation.Report(
        evaluation.pooled(parts) if parts else evaluation.Tagged.by(tagger, words, sentences), parts, points
    )
    if plots is not None:
        report.plot(Path(plots))
    return report


def _check_options(kind: str, method: str, features: str, unlabelled: bool, names: bool, pos_model: bool) -> None:
    check_choice("a method for taggers", method, _METHODS)
    check_choice("a set of features", features, PRESETS)
    if method == "memory" and (unlabelled or features != "default"):
        raise UsageError("--features and --unlabelled apply to --method crf")
    if features != "default" and (unlabelled or names):
        raise UsageError(f"--features {features} uses neither --unlabelled nor --names")
    if pos_model and (kind, method) != ("ner", "memory"):
        raise UsageError("--pos-model applies to `train ner --method memory`")
