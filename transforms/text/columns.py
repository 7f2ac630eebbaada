"""Token columns as dictionary arrays, so that no string is made per token."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa


def label_column(codes: np.ndarray, labels: Sequence[str]) -> pa.DictionaryArray:
    """`labels[code]` for each token; a negative code is null."""
    missing = codes < 0
    indices = pa.array(codes.astype(np.int32, copy=False), mask=missing if missing.any() else None)
    return pa.DictionaryArray.from_arrays(indices, pa.array(labels, pa.string()), safe=False)


def codes_of(column: pa.DictionaryArray) -> tuple[np.ndarray, list[str]]:
    """The inverse of `label_column`."""
    return column.indices.fill_null(-1).to_numpy(), column.dictionary.to_pylist()
