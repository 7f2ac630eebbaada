"""Options of `kohinga train pos` and `kohinga train ner`."""

import argparse

KINDS = {"pos": "train a part-of-speech tagger", "ner": "train a named-entity tagger"}


def add_train_options(parser: argparse.ArgumentParser, kind: str) -> None:
    parser.add_argument("--method", metavar="NAME", help="crf (the default) or memory")
    parser.add_argument("--features", metavar="NAME", help="the CRF's features: default, or mizo for that paper's")
    parser.add_argument(
        "--unlabelled", action="append", metavar="PATH", help="a corpus or text file to learn word clusters from"
    )
    parser.add_argument(
        "--names", action="append", metavar="FILE", help="a name list; this and --unlabelled may be repeated"
    )
    parser.add_argument("--l1", type=float, metavar="X", help="the CRF's L1 penalty: more is smaller and faster")
    parser.add_argument("--l2", type=float, metavar="X", help="the CRF's L2 penalty: more suits noisy labels")
    parser.add_argument("--xpos", action="store_true", help="take CoNLL-U's XPOS column, not UPOS")
    if kind == "ner":
        parser.add_argument("--pos-model", metavar="DIR", help="a tagger to feed --method memory")
    parser.add_argument("--credit", metavar="TEXT", help="the training data's source and licence, for the model's card")


def add_evaluate_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--curve", action="store_true", help="add a tagger's learning curve on FILE")
