"""The binary's Arrow streams, to and from pyarrow, DuckDB and Polars."""

import io
import subprocess
import sys

import duckdb
import lightgbm
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds
import pytest


def from_pyarrow(table, compression=None):
    sink = io.BytesIO()
    with pa.ipc.new_stream(sink, table.schema, options=pa.ipc.IpcWriteOptions(compression=compression)) as writer:
        for batch in table.to_batches(max_chunksize=1000):
            writer.write_batch(batch)
    return sink.getvalue()


def from_polars(table):
    frame = pl.from_arrow(table).rechunk()
    return frame.with_columns(pl.col("^app$").cast(pl.Categorical)).write_ipc_stream(None).getvalue()


WRITERS = {
    "pyarrow": from_pyarrow,
    "pyarrow with zstd": lambda table: from_pyarrow(table, "zstd"),
    "duckdb": lambda table: from_pyarrow(duckdb.from_arrow(table).to_arrow_table()),
    "polars": from_polars,
}
READERS = {
    "pyarrow": lambda stream: pa.ipc.open_stream(stream).read_all(),
    "duckdb": lambda stream: duckdb.from_arrow(pa.ipc.open_stream(stream)).to_arrow_table(),
    "polars": lambda stream: pl.read_ipc_stream(stream).to_arrow(),
}


def output(*command, stdin=b""):
    done = subprocess.run([*command, "--quiet"], input=stdin, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def same_rows(got, want):
    order = "tweet_id"
    return got.select(want.column_names).cast(want.schema).sort_by(order).equals(want.sort_by(order))


@pytest.fixture(scope="module")
def tweets(demo):
    return ds.dataset(demo / "out/tweets").head(5000).replace_schema_metadata()


@pytest.mark.parametrize("reader", READERS)
def test_ingest_streams_the_rows_of_its_table(tweetloc, tweets, tmp_path, reader):
    dump = pl.from_arrow(tweets).drop("geometry").write_ndjson().encode()
    output(tweetloc, "ingest", "tweets", "-", "--out", tmp_path / "tweets", stdin=dump)
    streamed = READERS[reader](output(tweetloc, "ingest", "tweets", "-", "--out", "-", stdin=dump))
    assert streamed.num_rows == tweets.num_rows
    assert same_rows(streamed, ds.dataset(tmp_path / "tweets").to_table())


@pytest.mark.parametrize("writer", WRITERS)
def test_ingest_reads_a_stream(tweetloc, tweets, tmp_path, writer):
    output(tweetloc, "ingest", "tweets", "-", "--out", tmp_path / "tweets", stdin=WRITERS[writer](tweets))
    assert same_rows(ds.dataset(tmp_path / "tweets").to_table(), tweets)


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize(("command", "model"), [("locate", "locator"), ("classify", "classifier")])
def test_every_tool_gets_the_same_answers(tweetloc, demo, tweets, tmp_path, command, model, writer):
    call = [tweetloc, command, "--model", demo / "out/models" / model, "--tweets", "-", "--out"]
    want = READERS["pyarrow"](output(*call, "-", stdin=from_pyarrow(tweets)))
    assert want.num_rows == tweets.num_rows
    stream = WRITERS[writer](tweets)
    answered = output(*call, "-", stdin=stream)
    for name, read in READERS.items():
        assert same_rows(read(answered), want), name
    output(*call, tmp_path / "table", stdin=stream)
    assert same_rows(ds.dataset(tmp_path / "table").to_table(), want)


@pytest.mark.parametrize("writer", WRITERS)
def test_score_agrees_with_lightgbm(tweetloc, demo, writer):
    model = demo / "out/export/locator/model.txt"
    booster = lightgbm.Booster(model_file=model)
    values = np.random.default_rng(1).exponential(size=(5000, booster.num_feature())).astype(np.float32)
    ids = [f"a rather long id, number {i}" for i in range(len(values))]
    table = pa.table({"query_id": ids} | dict(zip(booster.feature_name(), values.T, strict=True)))
    scored = output(tweetloc, "score", "--model", model, "--data", "-", "--out", "-", stdin=WRITERS[writer](table))
    for read in READERS.values():
        assert read(scored)["query_id"].to_pylist() == ids
        np.testing.assert_allclose(read(scored)["score"], booster.predict(values, raw_score=True), atol=1e-6)


def test_a_cut_stream_fails_the_next_reader_too(tweetloc, demo, tweets):
    call = [tweetloc, "classify", "--model", demo / "out/models/classifier", "--tweets", "-", "--out", "-"]
    done = subprocess.run(call, input=from_pyarrow(tweets)[:-1000], capture_output=True, check=False)
    assert done.returncode == 1
    assert b"cut or damaged" in done.stderr
    with pytest.raises((pa.ArrowInvalid, OSError)):
        READERS["pyarrow"](done.stdout)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("command", ["ingest", "locate", "classify", "score"])
def test_memory_does_not_follow_the_stream(tweetloc, demo, tweets, command):
    models = demo / "out/models"
    arguments = {
        "ingest": ["tweets", "-"],
        "locate": ["--model", models / "locator", "--tweets", "-"],
        "classify": ["--model", models / "classifier", "--tweets", "-"],
        "score": ["--model", models / "locator", "--data", "-"],
    }[command]
    table = ds.dataset(demo / "out/export/locator/vectors.parquet").head(100) if command == "score" else tweets[:100]
    batch = table.append_column("padding_id", pa.array(["x" * 10_000] * 100)).combine_chunks().to_batches()[0]
    call = [tweetloc, command, *arguments, "--out", "-", "--quiet", "--threads", "2"]
    process = subprocess.Popen(call, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
    with process, pa.ipc.new_stream(process.stdin, batch.schema) as writer:
        for _ in range(600):  # of 1 MB each
            writer.write_batch(batch)
        with open(f"/proc/{process.pid}/status") as status:
            peak_kb = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
    assert process.returncode == 0
    assert peak_kb < 250_000
