"""SQL over a snapshot, in DuckDB."""

import glob
from collections.abc import Sequence

import duckdb
import pyarrow as pa

from schemas.errors import UsageError
from schemas.tables import TABLES
from transforms.storage.local import LocalStore
from transforms.storage.snapshots import Snapshot


def connect(**tables: pa.Table) -> duckdb.DuckDBPyConnection:
    """It downloads no extension, and spills no text into the user's folder."""
    connection = duckdb.connect(config={"autoinstall_known_extensions": False, "temp_directory": ""})
    for name, table in tables.items():
        connection.register(name, table)
    return connection


def run_sql(snapshot: Snapshot, statement: str, parameters: Sequence[object]) -> pa.Table:
    if not isinstance(snapshot.store, LocalStore):
        raise UsageError("SQL needs the corpus on a local disk")
    with connect() as connection:
        for table in TABLES:
            files = [glob.escape(file) for file in snapshot.files(table)]
            connection.read_parquet(files, hive_partitioning=False).create_view(table)
        try:
            result = connection.sql(statement, params=parameters)
            return pa.table({}) if result is None else result.to_arrow_table()
        except duckdb.Error as error:
            raise UsageError(str(error)) from None
