"""The CRF's features. A template such as `key[-1] suffix2[0]` joins properties of the words around a token."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from transforms.tagging.lexicon import Lexicon
from transforms.tagging.names import NameList
from transforms.tagging.properties import Properties
from transforms.text.tokens import Tokens

REACH = 2  # No template looks further than this from its token.
NAME = "name"  # The one property that belongs to a token, not to a word: its place in a listed name.
Template = tuple[tuple[str, int], ...]


def _at(offsets: Sequence[int], properties: str) -> list[str]:
    return [f"{name}[{offset}]" for offset in offsets for name in properties.split()]


# The paper also lists the tags of the two neighbours. Those are the answer, so they are left out.
_MIZO = [
    *_at([0], "word is_capitalised is_all_caps is_all_lower has_hyphen is_numeric capitals_inside"),
    *_at([0], "written_prefix1 written_prefix2 written_prefix3 written_suffix1 written_suffix2 written_suffix3"),
    *_at([-1, 1], "word edge"),
]
# A template that spans several words costs a look-up for each token, so those are few.
_COMMON = [
    *_at([0], "bias word lower key shape initial length stem before_stem has_hyphen has_apostrophe letters3 letters4"),
    *_at([0], "prefix1 prefix2 prefix3 prefix4 prefix5 prefix6 suffix1 suffix2 suffix3 suffix4 suffix5 suffix6"),
    *_at([0], "capitals cluster0 cluster1 cluster2 listed"),
    *_at([-1, 1], "key shape prefix2 suffix2 cluster0 cluster1 listed"),
    *_at([-2, 2], "key"),
    "capitals[0] initial[0]",
    "name[0] initial[0]",
    "key[-1] key[0]",
    "key[0] key[1]",
    "initial[-1] initial[0] initial[1]",
]
_POS = [
    *_COMMON,
    *_at([0], "letters2 vector"),
    *_at([-1, 1], "prefix3 suffix1"),
    "prefix2[0] suffix2[0]",
    "prefix3[0] suffix1[0]",
    "key[-2] key[-1]",
    "key[-1] listed[0]",
    "key[0] listed[1]",
    "key[0] cluster0[1]",
]
_NER = [
    *_COMMON,
    *_at([-1, 1], "stem"),
    *_at([-2, 2], "shape"),
    "listed[0] initial[0]",
    "name[1]",
    "key[-1] name[0]",
    "key[-1] shape[0]",
    "shape[0] key[1]",
    "key[-2] key[-1] initial[0]",
    "shape[-1] shape[0]",
]


@dataclass(frozen=True)
class Preset:
    templates: list[str]
    l1: float
    l2: float
    iterations: int
    unmarked_copies: bool


PRESETS = {
    "default": {"pos": Preset(_POS, 0.0, 1.0, 50, True), "ner": Preset(_NER, 0.03, 0.15, 60, True)},
    "mizo": dict.fromkeys(("pos", "ner"), Preset(_MIZO, 0.1, 0.1, 100, False)),
}


def parse(template: str) -> Template:
    return tuple((name, int(offset)) for name, offset in re.findall(r"(\w+)\[(-?\d)\]", template))


def is_of_one_word(template: Template) -> bool:
    """Whether the template's weights can be summed once for each distinct word."""
    return len({offset for _, offset in template}) == 1 and all(name != NAME for name, _ in template)


def features_of(
    tokens: Tokens, templates: Sequence[str], lexicon: Lexicon, names: NameList
) -> Iterator[list[dict[str, float]]]:
    """Each sentence as CRFsuite takes it. A feature is its template and its values, parted by tabs."""
    words = [*tokens.words, ""]
    properties = Properties(words, lexicon)
    of_word: list[list[dict[str, float]]] = [[{} for _ in words] for _ in range(2 * REACH + 1)]
    joins = []
    for template in templates:
        (name, offset), *others = parts = parse(template)
        if others or name == NAME:
            joins.append((template, parts))
            continue
        values = properties[name]
        for owner, text, amount in zip(
            values.owner.tolist(), values.text.strings(), values.amount.tolist(), strict=True
        ):
            features, feature = of_word[REACH + offset][owner], f"{template}\t{text}"
            features[feature] = features.get(feature, 0) + amount
    joined = {name for _, parts in joins for name, _ in parts} - {NAME}
    texts = {name: properties[name].text_of_each(len(words)) for name in joined}
    labels, listed = names.labels, names.match(tokens, names.word_table(tokens.words))
    for start, end in pairwise(tokens.sentences.tolist()):
        padded = [-1] * REACH + tokens.word[start:end].tolist() + [-1] * REACH
        columns = {name: [texts[name][word] for word in padded] for name in joined}
        columns[NAME] = [""] * REACH + [labels[code] for code in listed[start:end].tolist()] + [""] * REACH
        sentence: list[dict[str, float]] = [{} for _ in range(start, end)]
        for shift, table in enumerate(of_word):
            for features, word in zip(sentence, padded[shift:], strict=False):
                features.update(table[word])
        for template, parts in joins:
            shifted = [columns[name][REACH + offset :] for name, offset in parts]
            for features, row in zip(sentence, zip(*shifted, strict=False), strict=False):
                features["\t".join((template, *row))] = 1.0
        yield sentence
