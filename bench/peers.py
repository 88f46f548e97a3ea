"""Does a case's work with a peer, on all cores, and prints the seconds: peers.py FUNCTION ARG...

The clock runs from the input file to the output file. Starting Python and importing the peer are not counted.
Each function imports its own peer, so that its peak memory holds no other.
"""

import csv
import os
import pickle
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
from numpy.typing import NDArray
from prepare import scan

TREES, LEAVES = 100, 63
BY_DAY = "(format parquet, partition_by utc_date)"


@contextmanager
def clock() -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(time.perf_counter() - start)


def ingest_tweets(dumps: str) -> None:
    fields = {
        **dict.fromkeys(("id_str", "created_at", "text", "lang", "source"), "text"),
        "user": "struct(id_str text)",
        "coordinates": "struct(coordinates double[])",
        "place": "struct(full_name text, place_type text, bounding_box struct(coordinates double[][][]))",
        "entities": "struct(hashtags struct(text text)[], user_mentions struct(screen_name text)[])",
        "retweeted_status": "struct(text text)",
    }
    with clock():
        duckdb.sql(f"""
            copy (
                select distinct on (id_str) * exclude (created_at, retweeted_status),
                    retweeted_status is not null as is_retweet,
                    strptime(created_at, '%a %b %d %X +0000 %Y') as posted_at, posted_at::date as utc_date
                from read_ndjson('{dumps}', columns = {fields})
            ) to 'out' {BY_DAY}""")


def ingest_crashes(export: str) -> None:
    with clock():
        duckdb.sql(f"""
            copy (
                select distinct on (crash_record_id) *, timezone('America/Chicago', crash_date) as occurred_at,
                    timezone('UTC', occurred_at)::date as utc_date
                from read_csv('{export}', types = {{'CRASH_DATE': 'timestamp'}},
                    timestampformat = '%m/%d/%Y %I:%M:%S %p')
            ) to 'out' {BY_DAY}""")


def link(tweets: str, crashes: str) -> None:
    """Joins on the hour first, which is faster than a join on the range of time alone."""
    with clock():
        duckdb.sql(f"""
            copy (
                with t as (
                    select tweet_id, location_source, lat, lon, epoch(created_at)::bigint as second, utc_date
                    from {scan(tweets)} where label = 'crash' and lat is not null
                ), c as (
                    select crash_id, lat, lon, epoch(occurred_at)::bigint as second,
                        unnest(generate_series((second - 600) // 3600, (second + 1800) // 3600)) as hour
                    from {scan(crashes)}
                )
                select tweet_id, crash_id, location_source, utc_date, t.second - c.second as delay,
                    2 * 6371.0088 * asin(sqrt(sin(radians(t.lat - c.lat) / 2) ** 2
                        + cos(radians(t.lat)) * cos(radians(c.lat)) * sin(radians(t.lon - c.lon) / 2) ** 2)) as km
                from t join c on t.second // 3600 = c.hour
                where delay between -600 and 1800 and km <= 1
            ) to 'out' {BY_DAY}""")


def matrix(rows: Any) -> NDArray[np.float32]:
    numeric = [f.name for f in rows.schema if pa.types.is_primitive(f.type) and f.name not in ("query_id", "label")]
    features = np.empty((len(rows), len(numeric)), np.float32, order="F")
    for i, name in enumerate(numeric):
        features[:, i] = rows[name].to_numpy()
    return features


def write_scores(rows: Any, scores: Any) -> None:
    pq.write_table(pa.table({"query_id": rows["query_id"], "score": scores}), "out.parquet")


def train_ranker(data: str) -> None:
    import lightgbm

    with clock():
        rows = pq.read_table(data)
        # Each query's rows are together, and counts come in order of first appearance.
        groups = rows["query_id"].value_counts().field("counts").to_numpy()
        examples = lightgbm.Dataset(matrix(rows), rows["label"].to_numpy(), group=groups)
        del rows
        settings = {"objective": "lambdarank", "num_leaves": LEAVES, "num_threads": os.cpu_count(), "verbosity": -1}
        lightgbm.train(settings, examples, TREES).save_model("model.txt")


def score_lightgbm(data: str, model: str) -> None:
    import lightgbm

    with clock():
        rows = pq.read_table(data)
        write_scores(rows, lightgbm.Booster(model_file=model).predict(matrix(rows), num_threads=os.cpu_count()))


def score_xgboost(data: str) -> None:
    """XGBoost cannot load LightGBM's text, so it first grows as many trees and leaves, untimed."""
    import xgboost

    first = ds.dataset(data).head(50_000)
    settings = {"grow_policy": "lossguide", "max_leaves": LEAVES, "max_depth": 0, "eta": 0.1}
    xgboost.train(settings, xgboost.DMatrix(matrix(first), first["label"].to_numpy()), TREES).save_model("model.ubj")
    with clock():
        rows = pq.read_table(data)
        write_scores(rows, xgboost.Booster(model_file="model.ubj").inplace_predict(matrix(rows)))


def train_classifier(labels: str) -> None:
    """Fits a logistic regression over words and pieces of words, and calibrates it on five folds."""
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline, make_union

    with clock(), open(labels, encoding="utf-8", newline="") as file:
        examples = list(csv.DictReader(file))
        model = make_pipeline(
            make_union(TfidfVectorizer(ngram_range=(1, 2)), TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5))),
            CalibratedClassifierCV(LogisticRegression(C=10), ensemble=False),
        )
        model.fit([example["text"] for example in examples], [example["label"] for example in examples])
        Path("model.pickle").write_bytes(pickle.dumps(model))


def classify(labels: str, tweets: str) -> None:
    """scikit-learn's vectorisers use one core, so the texts are shared among processes that are already running."""
    from joblib import Parallel, cpu_count, delayed

    train_classifier(labels)
    workers, model = Parallel(-1), pickle.loads(Path("model.pickle").read_bytes())
    workers(delayed(model.predict_proba)(["warm up"]) for _ in range(4 * cpu_count()))
    with clock():
        model, rows = pickle.loads(Path("model.pickle").read_bytes()), pq.read_table(tweets)
        shares = np.array_split(rows["text"].to_numpy(), cpu_count())
        chances = np.concatenate(workers(delayed(model.predict_proba)(share) for share in shares))
        rows = rows.append_column("label", pa.array(model.classes_[chances.argmax(axis=1)]))
        pq.write_table(rows.append_column("probability", pa.array(chances.max(axis=1))), "out.parquet")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
