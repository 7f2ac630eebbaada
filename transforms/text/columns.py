"""Token columns as dictionary arrays, so that no string is made per token."""

from collections.abc import Sequence
from typing import NamedTuple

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


class Column(NamedTuple):
    """Token `i` has `labels[codes[i]]`."""

    codes: np.ndarray
    labels: pa.Array

    @classmethod
    def of(cls, array: pa.DictionaryArray) -> "Column":
        """Its last label is the empty one, which stands for null."""
        codes = array.indices.fill_null(len(array.dictionary)) if array.null_count else array.indices
        return cls(codes.to_numpy(), pa.concat_arrays([array.dictionary, pa.array([""])]))

    def where(self, flags: pa.Array) -> np.ndarray:
        """From a flag for each label, a flag for each token."""
        table = np.asarray(flags)
        chosen = np.flatnonzero(table)
        if len(chosen) > 1:
            return table.take(self.codes)
        return self.codes == int(chosen[0]) if len(chosen) else np.zeros(len(self.codes), np.bool_)
