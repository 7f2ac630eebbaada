"""What the lattice is told about a candidate reading. Stored weights are keyed by these names, so they never change."""

from collections import Counter
from collections.abc import Sequence

from transforms.morphology.lexicon import Candidate, Lexicon
from transforms.morphology.reading import Analysis, Reading, bare_lemma, features_of, tag_set

BOUNDARY = "sentence boundary"
MOST_CUES = 10


def _magnitude(count: int) -> int:
    return min(count.bit_length(), 8)


def word_evidence(form: str, candidate: Candidate, analyses: Sequence[Analysis], lexicon: Lexicon) -> list[str]:
    """Facts that bear on the reading whatever its neighbours are."""
    reading, lower = candidate.reading, form.lower()
    pos, lemma, tags = reading.pos, bare_lemma(reading), " ".join(sorted(tag_set(reading)))
    seen = lexicon.readings_of.get(lower, Counter())
    total = seen.total()
    facts = [
        f"pos {pos}",
        f"tags {tags}",
        f"all {pos} {reading.features}",
        f"lemma {lemma} {pos}",
        f"form {lower} {tags}",
        f"seen {min(_magnitude(total), 4)} {seen[reading] > 0} {4 * seen[reading] // (total + 1)}",
        f"lemma count {_magnitude(lexicon.lemma_counts[lemma, pos])} {total > 0}",
        f"tags count {_magnitude(lexicon.tag_counts[pos, reading.features])}",
        f"tags share {int(5 * candidate.tags_share // 1)}",
        f"lemma share {int(5 * candidate.lemma_share // 1)}",
        f"capitals {form[:1].isupper()} {reading.lemma[:1].isupper()} {pos}",
        f"ending length {max(-2, min(len(lower) - len(lemma), 6))} {pos}",
        f"lemma ending {lemma[-3:]} {pos} {' '.join(features_of(reading.features))}",
        f"compound {reading.lemma.count('#')}",
        *(f"ending {lower[-length:]} {pos} {reading.features}" for length in (2, 4)),
        *(f"feature {feature}" for feature in reading.features.split("|")),
    ]
    if candidate.source is None:
        return [*facts, f"not analysed {bool(analyses)}"]
    analysis = analyses[candidate.source]
    parts = [other.reading.lemma.count("#") for other in analyses]
    lemmas = {bare_lemma(other.reading) for other in analyses if "#" in other.reading.lemma}
    return [
        *facts,
        f"extra parts {parts[candidate.source] - min(parts)}",
        f"also a compound {lemma in lemmas} {reading.lemma.count('#')}",
        f"extra tags {min(len(analysis.tags) - min(len(other.tags) for other in analyses), 8)}",
        *(f"analyser {tag}" for tag in dict.fromkeys(analysis.tags)),
    ]


def neighbour_cues(form: str, reading: Reading) -> list[str]:
    """What the words on either side see of this one. Each pair of cues has a weight."""
    features = features_of(reading.features.replace("[subj]", ""))
    case, number, person = (features.get(name, "") for name in ("Case", "Number", "Person"))
    verb = " ".join(features.get(name, "") for name in ("VerbForm", "Mood", "Connegative")).strip()
    cues = [f"pos {reading.pos}", f"lemma {bare_lemma(reading)} {reading.pos}"]
    cues += [f"case {case}", f"pos and case {reading.pos} {case}"] if case else []
    cues += [f"number {number}"] if number else []
    cues += [f"person {person} {number}"] if person else []
    cues += [f"verb {verb}"] if verb else []
    cues += [f"{name} {features[name]}" for name in ("Tense", "Gender") if name in features]
    return cues + ([f"capital {reading.pos == 'PROPN'}"] if form[:1].isupper() else [])
