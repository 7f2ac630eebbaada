"""Writing a corpus: Parquet tables, MongoDB and CoNLL-U."""
