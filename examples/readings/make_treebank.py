"""Writes train.conllu and test.conllu: random sentences of the made-up language in analyser.lexc."""

import random
from pathlib import Path

VERBS = ["belu", "dako", "fimä", "goru", "lesi", "zeva"]
NOUNS = [*VERBS, "nubo", "pazi"]
Row = tuple[str, str, str, str]


def sentence(chance: random.Random) -> list[Row]:
    def noun(ending: str, case: str, number: str = "Sing") -> Row:
        stem = chance.choice(NOUNS)
        return stem + ending, stem, "NOUN", f"Case={case}|Number={number}"

    def owner() -> list[Row]:
        return [noun("n", "Gen")] if chance.random() < 0.3 else []

    ending, number, person = chance.choice([("n", "Sing", 1), ("", "Sing", 3), ("t", "Plur", 3)])
    pronoun = "mi", "mi", "PRON", "Case=Nom|Number=Sing|Person=1|PronType=Prs"
    subject = [pronoun] if person == 1 else [*owner(), noun(ending, "Nom", number)]
    stem = chance.choice(VERBS)
    verb = stem + ending, stem + "da", "VERB", f"Mood=Ind|Number={number}|Person={person}|Tense=Pres|VerbForm=Fin"
    rest = chance.choice([[], [*owner(), noun("n", "Acc")], [noun("n", "Gen"), ("dol", "dol", "ADP", "AdpType=Post")]])
    (form, *reading), *others = [*subject, verb, *rest, (".", ".", "PUNCT", "_")]
    return [(form.capitalize(), *reading), *others]


if __name__ == "__main__":
    chance = random.Random(0)
    for name, size in {"train": 60, "test": 20}.items():
        lines = []
        for rows in (sentence(chance) for _ in range(size)):
            lines.append(f"# text = {' '.join(row[0] for row in rows)}")
            for number, (form, lemma, pos, features) in enumerate(rows, 1):
                lines.append(f"{number}\t{form}\t{lemma}\t{pos}\t_\t{features}\t_\t_\t_\t_")
            lines.append("")
        Path(__file__).with_name(f"{name}.conllu").write_text("\n".join(lines) + "\n", "utf-8")
