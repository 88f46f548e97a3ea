"""Writes the fixtures: files from pyarrow and DuckDB, each with the rows that pyarrow reads back from it."""
import datetime, decimal, json

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

rows = pa.table({
    "category": pa.array(["a", None, "b", "a"]).dictionary_encode(),
    "small": pa.array([-1, None, 3, -1], pa.int8()),
    "unsigned": pa.array([1, 2, None, 4_000_000_000], pa.uint32()),
    "half": pa.array(np.array([0.5, -2, 2**-24, 0], "f2")),
    "single": pa.array([1.5, None, 1.5, -3], pa.float32()),
    "flag": [True, None, False, True],
    "money": [decimal.Decimal("-1.25"), None, decimal.Decimal("3.50"), decimal.Decimal("0.00")],
    "at": pa.array([datetime.datetime(2016, 7, 25, 1, 2, 3), None] * 2, pa.timestamp("us", "UTC")),
    "nothing": [None] * 4,
    "no_items": [[], None, [], []],
    "tags": [["x", "y"], [], None, [None]],
    "user": [{"id": 1, "names": ["n"]}, None, {"id": None, "names": None}, {"id": 2, "names": []}],
})
pq.write_table(rows, "pyarrow.parquet", store_schema=False, row_group_size=3)
pq.write_table(rows, "pyarrow-v2.parquet", store_schema=False, data_page_version="2.0", use_dictionary=False, compression="zstd",
               use_deprecated_int96_timestamps=True)
duckdb.sql("""copy (select * exclude (half), 41.875 as lat, -5::decimal(12, 0) as id, date '2016-07-25' as day from (select * from 'pyarrow.parquet'))
              to 'duckdb.parquet'""")


def spelled(value: object) -> str:
    if isinstance(value, datetime.datetime):  # INT96 holds an instant, which pyarrow reads back without its zone
        return value.replace(tzinfo=value.tzinfo or datetime.UTC).isoformat()
    return str(value)


for name in ("pyarrow", "pyarrow-v2", "duckdb"):
    with open(f"{name}.json", "w") as out:
        json.dump(pq.read_table(f"{name}.parquet").to_pylist(), out, default=spelled)
