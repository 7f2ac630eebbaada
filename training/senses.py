"""Rebuild the bundled sense model: `python -m training.senses DATA`, after the taggers.

`senses_made_up.tsv` adds made-up sentences to the data folder's labelled uses. A language model wrote and labelled
them, and no speaker of Māori has checked them.
"""

import argparse
import tempfile
from pathlib import Path

import kohinga
from training.texts import maori
from transforms import models
from transforms.profile import BUNDLED
from transforms.senses.evaluation import cross_validate
from transforms.senses.labelled import read_labelled

MAORI = BUNDLED / "mi"
TAGGERS = [MAORI / "pos", MAORI / "ner"]
MADE_UP = Path(__file__).with_name("senses_made_up.tsv")
DIMENSIONS = 100
FOLDS = 10
CARD = """# Geographic senses of 11 Māori words

Decides whether *{words}* names a feature of the landscape (`geographic`) or not (`other`), with a confidence. The
method is `context`, which docs/senses.md describes.

## Training data

**Every label was made by a language model, and none has been checked by a speaker of Māori.**

| Data | Size |
|---|---|
| Uses in Hansard, Niupepa, the Bible, OLDI Seed, Reweti Kohere's writings and Wikipedia | {main:,} |
| Made-up sentences | {made_up:,} |
| Unlabelled text for word vectors, from the sources below | {size:,} words |

The text comes from: te reo in Parliament, compiled by Te Hiku Media (public domain); Niupepa newspapers of 1842-1932;
an old translation of the Bible; OLDI Seed, FLORES-200, SIB-200 and NTREX (CC BY-SA 4.0); Reweti Kohere's writings from
the NZETC and Māori Wikipedia (CC BY-SA); CS Unplugged (CC BY-SA 4.0); the interfaces of Scratch (BSD-3-Clause) and
iNaturalist (MIT); Creative Commons (CC0); New Zealand Acts; lingua's sentences (Apache-2.0); Tatoeba (CC BY 2.0 FR);
and the Universal Declaration of Human Rights.

## Licence

CC BY-SA 4.0.

## Scores

Agreement with the model-made labels of the first row above, by {folds}-fold cross-validation, with the tags of the
bundled taggers. The same uses guided the choice of features and made-up sentences, so expect a little less on new text.

```
{scores}
```

## Rebuilding

    python -m training.senses DATA
"""


def main(data: Path) -> None:
    lines = [line for source in maori(data).values() for line in source]
    labelled, out = data / "maori-labelled/geographic-senses.tsv", MAORI / "senses"
    with tempfile.TemporaryDirectory() as scratch:
        text = Path(scratch, "text.txt")
        text.write_text("\n".join(lines), "utf-8")
        options = {"language": "mi", "reference": [text], "dimensions": DIMENSIONS, "taggers": TAGGERS}
        kohinga.train("senses", [labelled, MADE_UP], out, **options)
    model, examples, made_up = models.load(out), read_labelled([labelled]), read_labelled([MADE_UP])
    scores, _ = cross_validate(model.method, model.arrays, examples, FOLDS, TAGGERS, made_up)
    card = CARD.format(
        words="*, *".join(model.lexicon.words[:-1]) + f"* or *{model.lexicon.words[-1]}",
        main=len(examples),
        made_up=len(made_up),
        size=sum(len(line.split()) for line in lines),
        folds=FOLDS,
        scores=scores.as_text(),
    )
    (out / models.CARD).write_text(card, "utf-8")
    print(scores.as_text())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    main(parser.parse_args().data)
