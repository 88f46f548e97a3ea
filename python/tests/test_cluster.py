"""The job and the DataFrame functions on a master and two workers, against the binary on one machine."""

import gzip
import json
import shlex
import shutil
import subprocess
import tarfile

import geopandas
import pytest
from cluster import PATIENCE, Cluster, assert_same_tables, in_order, kill, read_table, wait_for
from pyspark.errors import PythonException
from pyspark.sql import SparkSession

from tweetloc_spark import Tally, TweetlocError, classify, locate, night, read_tweets

BIG_TABLES = ["tweets", "geotagged", "located", "incident_tweets"]
TABLES = [*BIG_TABLES, "crashes", "links", "incidents"]
COUNTS = ["files", "read", "rows", "notices", "set_aside", "new", "repeated", "collisions", "withheld"]
COUNTS += ["updated", "deleted", "scrubbed"]
SPLIT_BYTES = 400_000
UNDATED = {"id_str": "42", "text": "a tweet with no time, until a later copy gives it one"}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.start()
        yield cluster


def lines(records):
    return "".join((record if isinstance(record, str) else json.dumps(record)) + "\n" for record in records)


def delete(tweet):
    return {"delete": {"status": {"id_str": tweet["id_str"], "user_id_str": tweet["user"]["id_str"]}}}


def scrub(tweet):
    return {"scrub_geo": {"user_id_str": tweet["user"]["id_str"], "up_to_status_id_str": "9" + "0" * 18}}


def rival(tweet, author):
    return tweet | {"user": {"id_str": author}, "text": f"another tweet with the same id, by {author}"}


class Site:
    """Untidy dumps of the synthetic city, with a config for one machine and one for the cluster."""

    def __init__(self, folder, demo, tweetloc):
        self.folder, self.tweetloc, self.dumps = folder, tweetloc, folder / "dumps"
        self.days = [
            list(map(json.loads, gzip.decompress(d.read_bytes()).splitlines())) for d in sorted(demo.glob("dumps/*"))
        ]
        self.dumps.mkdir()
        for name in ("crashes.csv", "labels.csv"):
            shutil.copy(demo / name, folder)
        for out in ("single", "spark", "third"):
            config = (demo / "tweetloc.toml").read_text().replace('"out"', f'"{out}"').replace("*.jsonl.gz", "*")
            (folder / f"{out}.toml").write_text(config)

    def geotagged(self, day):
        return [tweet for tweet in self.days[day] if tweet.get("coordinates")]

    def first_night(self):
        a, b, c, d, later = self.days[:5]
        plain = [*a, "not JSON", *b, *a[:50], *c, '{"text": "cut', rival(a[60], "1"), UNDATED, delete(d[5])]
        (self.dumps / "a plain.jsonl").write_text(lines(plain))
        notices = [delete(a[7]), delete(later[3]), scrub(self.geotagged(0)[0]), scrub(self.geotagged(4)[0])]
        fuller = b[9] | {"text": b[9]["text"] + " and the rest of it"}
        member = self.folder / "member.json.gz"
        member.write_bytes(gzip.compress(lines([*d, *notices, fuller, rival(a[60], "2")]).encode()))
        with tarfile.open(self.dumps / "b.tar", "w") as archive:
            archive.add(member, member.name)
        (self.dumps / "c.csv").write_text('id,text\n7,"two\nlines"\n')

    def second_night(self):
        a, b, _, _, new = self.days[:5]
        (self.dumps / "a plain.jsonl").unlink()
        notices = [delete(self.geotagged(1)[1]), scrub(self.geotagged(1)[2]), delete(a[60]), delete(new[9])]
        late = a[0] | {"id_str": "1700000999999999999"}
        dated = UNDATED | {"created_at": b[0]["created_at"]}
        records = [*new, *notices, a[7], *b[:20], late, dated, rival(b[30], "3"), "{"]
        (self.dumps / "d.jsonl.gz").write_bytes(gzip.compress(lines(records).encode()))

    def run(self):
        subprocess.run([self.tweetloc, "run", "--config", self.folder / "single.toml", "--quiet"], check=True)

    def summary(self, out, stage):
        record = json.loads(max((self.folder / out / "runs").iterdir()).read_text())
        return next(entry["summary"] for entry in record["stages"] if entry["name"] == stage)

    def assert_same_night(self):
        assert_same_tables(self.folder / "spark", self.folder / "single", TABLES)
        for stage, keys in {"ingest tweets": COUNTS, "locate": ["tweets", "inferred", "incident_tweets"]}.items():
            got, want = ({key: self.summary(out, stage)[key] for key in keys} for out in ("spark", "single"))
            assert got == want
        got, want = ((self.folder / out / "tweets/_set_aside.jsonl").read_text() for out in ("spark", "single"))
        assert list(map(json.loads, got.splitlines())) == list(map(json.loads, want.splitlines()))


@pytest.fixture
def site(tmp_path, demo, tweetloc):
    site = Site(tmp_path, demo, tweetloc)
    site.first_night()
    return site


def stalling(tweetloc, folder):
    """Returns a binary that hangs in the first task to settle tweets, and the file in which it names its worker."""
    script, stalled = folder / "stalling", folder / "stalled"
    at = shlex.quote(str(stalled))
    script.write_text(f"""#!/bin/sh
if [ "$2 $5" = "settle --threads=1" ] && mkdir {at} 2>/dev/null; then
    pwd > {at}/new && mv {at}/new {at}/where && exec sleep {PATIENCE}
fi
exec {shlex.quote(str(tweetloc))} "$@"
""")
    script.chmod(0o755)
    return script, stalled / "where"


def test_nights_equal_those_of_one_machine_also_when_a_worker_is_killed(cluster, site, tweetloc):
    arguments = ["--config", site.folder / "spark.toml", "--split-bytes", str(SPLIT_BYTES)]
    job = cluster.submit("first", *arguments, TWEETLOC=str(tweetloc))
    site.run()
    assert job.wait(PATIENCE) == 0, (cluster.folder / "first.log").read_text()
    site.assert_same_night()
    assert all(site.summary("spark", "ingest tweets")[key] for key in ("collisions", "withheld", "set_aside"))
    assert geopandas.read_parquet(site.folder / "spark/located").geometry.notna().any()

    site.second_night()
    binary, stalled = stalling(tweetloc, site.folder)
    job = cluster.submit("second", *arguments, TWEETLOC=str(binary))
    site.run()
    wait_for(stalled.exists, job)
    (victim,) = (worker for name, worker in cluster.workers.items() if f"/{name}/" in stalled.read_text())
    kill(victim)
    status, log = job.wait(PATIENCE), (cluster.folder / "second.log").read_text()
    cluster.add_worker()
    assert status == 0, log
    assert "Lost executor" in log
    site.assert_same_night()
    assert all(site.summary("spark", "ingest tweets")[key] for key in ("updated", "deleted", "scrubbed"))


@pytest.fixture(scope="class")
def spark(cluster, tweetloc):
    with pytest.MonkeyPatch.context() as patch:
        for key, value in (cluster.environment | {"TWEETLOC": str(tweetloc)}).items():
            patch.setenv(key, value)
        with SparkSession.builder.master(cluster.url).config("spark.task.maxFailures", 1).getOrCreate() as session:
            yield session


class TestInOneSession:
    def test_dataframes_equal_the_commands_tables(self, spark, site, demo, tweetloc, tmp_path):
        locator, classifier = demo / "out/models/locator", demo / "out/models/classifier"

        def command(*arguments, out):
            return json.loads(
                subprocess.check_output([tweetloc, *arguments, "--out", out, "-q", "--json"], cwd=tmp_path)
            )

        ingested = command("ingest", "tweets", site.dumps, out="a")
        located = command("locate", "--model", locator, "--tweets", "a", "--min-confidence", "0.3", out="b")
        command("classify", "--model", classifier, "--tweets", "b", out="c")

        reading, locating = Tally(spark), Tally(spark)
        tweets = read_tweets(spark, site.dumps, tally=reading, split_bytes=SPLIT_BYTES)
        got = classify(locate(tweets, locator, tally=locating, min_confidence=0.3), classifier).toArrow()
        want = read_table(tmp_path / "c")
        assert got.column_names == want.column_names
        assert in_order(got).to_pylist() == want.to_pylist()
        assert {key: reading.total()[key] for key in COUNTS} == {key: ingested[key] for key in COUNTS}
        assert [p["line"] for p in reading.total()["problems"]] == [p["line"] for p in ingested["problems"]]
        assert locating.total()["inferred"] == located["inferred"] > 0

    def test_other_columns_and_empty_partitions_pass(self, spark, demo):
        frame = spark.range(1, numPartitions=2).selectExpr("'brunch is the best' as text", "map('a', id) as mine")
        (row,) = classify(frame, demo / "out/models/classifier").collect()
        assert (row.mine, row.label) == ({"a": 0}, "none")

    def test_a_wrong_call_fails_before_any_task(self, spark, demo):
        with pytest.raises(TweetlocError, match='no column "text"'):
            locate(spark.range(1), demo / "out/models/locator")

    def test_a_cut_dump_fails_its_task_and_the_job_with_the_binarys_message(self, spark, site, demo, capfd):
        cut = site.dumps / "cut.jsonl.gz"
        cut.write_bytes(next(demo.glob("dumps/*")).read_bytes()[:-500])
        message = "cut.jsonl.gz: the file is cut short"
        with pytest.raises(PythonException, match=message):
            read_tweets(spark, cut).count()
        assert night.main(["--config", str(site.folder / "spark.toml"), "--quiet"]) == 1
        assert f"tweetloc: ingest tweets: {site.dumps}/{message}" in capfd.readouterr().err
        assert not (site.folder / "spark/tweets").exists()

    def test_tables_may_lie_apart_from_the_driver(self, spark, site):
        apart = site.folder / "apart"
        arguments = ["--config", str(site.folder / "third.toml"), "--tables", apart.as_uri(), "--quiet"]
        assert night.main(arguments) == 0
        site.run()
        assert_same_tables(apart, site.folder / "single", BIG_TABLES)
        assert_same_tables(site.folder / "third", site.folder / "single", ["links", "incidents"])
        assert night.main(arguments) == 0
        assert site.summary("third", "ingest tweets")["read"] == site.summary("third", "locate")["tweets"] == 0
        assert night.main([*arguments, "--redo", "2024-05-09"]) == 0
        assert 0 < site.summary("third", "locate")["tweets"] < read_table(apart / "located").num_rows
        assert_same_tables(apart, site.folder / "single", BIG_TABLES)
        assert night.main(["--config", str(site.folder / "single.toml"), "--quiet"]) == 1
