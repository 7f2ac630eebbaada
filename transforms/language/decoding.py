"""The best path of languages through a document's sentences, and through a sentence's words."""

import numpy as np

from transforms.kernels import kernel

# Costs, as log odds. Writers move between the main and contact languages far more readily than to a third.
BILINGUAL_SWITCH, OTHER_SWITCH = 5.0, 12.0
# Between words: within a phrase, at a comma or inside a name, at the edge of a name, and at a stop.
SWITCH, EASY_SWITCH, NAME_SWITCH, STOP_SWITCH = 4.0, 1.5, 0.3, 0.3
LOAN_SWITCH, UNANCHORED_ODDS = 2.5, 0.25  # In a sentence of the contact language.
HOME_ADVANTAGE = 0.3  # For each word that is in its sentence's language.
PRIOR = 1.0  # For each document: most of what we are given is in the main or the contact language.


@kernel
def score_sentences(
    word: np.ndarray, sentences: np.ndarray, scores: np.ndarray, distinct: np.ndarray, main: int, contact: int
) -> np.ndarray:
    totals = np.zeros((len(sentences) - 1, scores.shape[1]), np.float32)
    for sentence in range(len(totals)):
        total = totals[sentence]
        anchored = False
        for token in range(sentences[sentence], sentences[sentence + 1]):
            row = scores[word[token]]
            anchored |= distinct[word[token]]
            for language in range(len(total)):
                total[language] += row[language]
        # The last score is for words drawn freely from both languages, which would otherwise pass for a third.
        mixed = max(0, total[-1] - max(total[main], total[contact]))
        total[main] += mixed
        total[contact] += mixed
        if not anchored and total[main] < 0:  # Such as `I take a pine`: spellings alike prove nothing.
            total[contact] = max(total[contact], total[main] + 1)
    return totals[:, :-1].copy()


@kernel
def _highest(values: np.ndarray) -> int:
    """A kernel that calls `np.argmax` imports SciPy whenever it is loaded."""
    best = 0
    for place in range(len(values)):
        best = place if values[place] > values[best] else best
    return best


@kernel
def label_sentences(totals: np.ndarray, documents: np.ndarray, main: int, contact: int) -> np.ndarray:
    count = totals.shape[1]
    labels = np.empty(len(totals), np.uint8)
    came_from = np.empty((len(totals), count), np.uint8)
    best = np.empty(count, np.float64)
    for document in range(len(documents) - 1):
        best[:] = 0
        best[main] = best[contact] = PRIOR
        for sentence in range(documents[document], documents[document + 1]):
            leader = _highest(best)
            lead, from_main, from_contact = best[leader], best[main], best[contact]
            for language in range(count):
                score, previous = best[language], language
                if lead - OTHER_SWITCH > score:
                    score, previous = lead - OTHER_SWITCH, leader
                if language == main and from_contact - BILINGUAL_SWITCH > score:
                    score, previous = from_contact - BILINGUAL_SWITCH, contact
                if language == contact and from_main - BILINGUAL_SWITCH > score:
                    score, previous = from_main - BILINGUAL_SWITCH, main
                best[language] = score + totals[sentence, language]
                came_from[sentence, language] = previous
        language = _highest(best)
        for sentence in range(documents[document + 1] - 1, documents[document] - 1, -1):
            labels[sentence] = language
            language = came_from[sentence, language]
    return labels


@kernel
def label_words(
    word: np.ndarray, sentences: np.ndarray, homes: np.ndarray, rows: np.ndarray, main: int, contact: int
) -> np.ndarray:
    """A two-state Viterbi pass, which need carry only the main language's lead over the contact language."""
    labels = np.full(len(word), -1, np.int8)
    leads = np.empty(len(word), np.float32)
    switches = np.empty(len(word), np.float32)
    for sentence in range(len(homes)):
        first, last, home = sentences[sentence], sentences[sentence + 1], homes[sentence]
        advantage = HOME_ADVANTAGE if home == main else -HOME_ADVANTAGE
        lead, switch, after_name = 100 * advantage, EASY_SWITCH, False
        for token in range(first, last):
            row = rows[word[token]]
            if row.is_word:
                if after_name or row.capital:
                    at_edge = not row.capital or (row.foreign_name and not after_name)
                    switch = min(switch, NAME_SWITCH if home == main and at_edge else EASY_SWITCH)
                odds = row.odds
                if home != main:  # Here a word must be the main language's alone, or beside one that is.
                    odds, switch = odds if row.distinct else min(odds, UNANCHORED_ODDS), min(switch, LOAN_SWITCH)
                lead = min(max(lead, -switch), switch) + odds + advantage
                leads[token], switches[token] = lead, switch
                switch, after_name = SWITCH, row.capital and not row.ambiguous
            else:
                switch = min(switch, STOP_SWITCH if row.stop else EASY_SWITCH)
        needed = -EASY_SWITCH if home == main else EASY_SWITCH
        for token in range(last - 1, first - 1, -1):
            row = rows[word[token]]
            if row.is_word:
                is_main = leads[token] > needed
                needed = -switches[token] if is_main else switches[token]
                if home in (main, contact):
                    labels[token] = main if is_main or row.claimed else contact
                else:
                    labels[token] = home
    return labels
