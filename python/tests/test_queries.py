"""Runs the SQL and Python that the docs show, as a reader would: in order, beside a finished demo."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import duckdb
import numpy
import pandas
import pytest

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    found = re.findall(rf"(?ms)^```{language}\n(.*?)^```$", (DOCS / page).read_text(encoding="utf-8"))
    assert found, f"{page} has no {language}"
    return found


def run_python(sources):
    names = {}
    for source in sources:
        exec(source, names)  # noqa: S102 (our own docs)
    return names


def run_sql(page):
    """Returns the answer to each block that asks something."""
    with duckdb.connect() as connection:
        answers = [connection.sql(block) for block in blocks(page, "sql")]
        return [answer.df() for answer in answers if answer is not None]


@pytest.fixture(autouse=True)
def beside_demo(demo, tmp_path, monkeypatch):
    (tmp_path / "demo").symlink_to(demo)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def counted(demo):
    """What the job itself counted, by stage."""
    record = json.loads((demo / "out/runs/000001.json").read_text())
    return {stage["name"]: stage.get("summary") for stage in record["stages"]}


@pytest.mark.parametrize("page", ["queries.md", "tables.md"])
def test_every_query_finds_rows(page):
    answers = run_sql(page)
    assert answers
    assert all(len(answer) for answer in answers)


def test_duckdb_agrees_with_the_job(counted):
    places, days, thresholds, _, unreported, _, severities = run_sql("queries.md")
    assert places.known_to_police.sum() == counted["link"]["events"]["matched"]
    assert len(days) == 7
    assert (days.tweets > days.own_point + days.inferred).all()
    assert thresholds.answers[0] == counted["locate"]["inferred"]
    assert len(unreported) == min(10, counted["link"]["events"]["unmatched"])
    assert severities.crashes.sum() == counted["ingest crashes"]["new"]


def test_pandas_and_geopandas_agree_with_the_job(counted):
    names = run_python(blocks("queries.md", "python"))
    assert names["by_hour"].sum() == counted["locate"]["incident_tweets"]
    assert len(names["first_delays"]) == len(names["has_own_point"]) == counted["link"]["linked_crashes"]
    assert names["by_district"][:, "inferred"].sum() == counted["locate"]["inferred"]
    features = json.loads(Path("events.geojson").read_text())["features"]
    assert len(names["nearest"]) == len(features) == counted["link"]["events"]["unmatched"]


def run_commands(tweetloc, script):
    for command in script.splitlines():
        subprocess.run([tweetloc, *shlex.split(command)[1:], "--quiet"], check=True)


@pytest.mark.parametrize("page", ["evaluating.md", "incidents.md"])
def test_queries_on_a_commands_output_find_rows(tweetloc, page):
    run_commands(tweetloc, blocks(page, "sh")[0])
    assert [len(answer) > 0 for answer in run_sql(page)] == [True]


def test_lightgbm_scores_a_bundle(tweetloc):
    run_commands(tweetloc, blocks("serving.md", "sh")[0])
    names = run_python(block for block in blocks("serving.md", "python") if "lightgbm" in block)
    assert names["scores"].std() > 0  # the page itself asserts that they are the expected ones
    by_score = names["confidences"][names["scores"].argsort()]
    assert 0 < by_score[0] < by_score[-1] < 1


def test_numpy_scores_a_ranker_without_trees(tweetloc):
    run_commands(
        tweetloc,
        """tweetloc features --tweets demo/out/tweets --out pairs.parquet
        tweetloc train ranker --data pairs.parquet --method ranknet --trees 2 --out ranknet
        tweetloc export --model ranknet --out bundle
        tweetloc score --model bundle --data pairs.parquet --out scores.parquet""",
    )
    scores = run_python(block for block in blocks("serving.md", "python") if "weights.json" in block)["scores"]
    numpy.testing.assert_allclose(scores, pandas.read_parquet("scores.parquet").score, atol=1e-4)
