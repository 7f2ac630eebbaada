"""A part's records, repaired, labelled, respelt and fingerprinted."""

import numpy as np
import pyarrow as pa

from transforms import progress
from transforms.cleaning.normaliser import Normaliser
from transforms.dedup.boilerplate import find_units
from transforms.dedup.fingerprints import fingerprint_columns
from transforms.orthography.speller import CONVENTIONS
from transforms.staging.job import Job
from transforms.staging.parts import Part, packed, write_staged

# What tokenising `text` again does not give back. Both offsets are stored less the token's own, so are mostly zero.
TOKEN_FACTS: dict[str, np.dtype] = {
    "lang": np.dtype(np.int8),
    "spelling": np.dtype(np.uint8),
    "shift": np.dtype(np.int32),
    "stretch": np.dtype(np.int32),
}


def clean_part(job: Job, part: Part) -> None:
    records = part.read(job.store, ["text_original", "layout"]).to_pydict()
    write_staged(job.store, part.cleaned_file, clean(records["text_original"], records["layout"], job.normaliser()))
    progress.report("Cleaning", part.work)


def clean(texts: list[str], layouts: list[str], normaliser: Normaliser) -> pa.Table:
    result = normaliser.normalise(texts, layouts)
    tokens, languages = result.tokens, result.languages
    shift = result.original_start - tokens.start
    facts = (languages.token, result.spelling, shift, result.original_end - tokens.end - shift)
    return pa.table(
        {
            "text": pa.array(result.text.strings(), pa.string()),
            "lang": pa.array(languages.document, pa.string()),
            "wanted": languages.wanted,
            "words": languages.words,
            "language_share": languages.main_share.astype(np.float32),
            "ocr_quality": pa.array(languages.quality.astype(np.float32), from_pandas=True),
            "convention": pa.array(CONVENTIONS).take(pa.array(result.convention, mask=languages.main_share == 0)),
            "marked_words": result.marked_words.astype(np.int32),
            **{
                f"token_{name}": packed(values, tokens.documents)
                for name, values in zip(TOKEN_FACTS, facts, strict=True)
            },
            "units": packed(*find_units(result.text, tokens)),
            **fingerprint_columns(result.text),
        }
    )
