"""The job and the DataFrame functions on a master and two workers, against the binary on one machine."""

import gzip
import json
import re
import shlex
import shutil
import subprocess
import tarfile

import geopandas
import pyarrow.compute as pc
import pytest
from cluster import BIG_TABLES, PATIENCE, TABLES, Cluster, assert_same_tables, in_order, kill, read_table, wait_for
from py4j.protocol import Py4JJavaError
from pyspark.sql import SparkSession
from s3 import WEED, Bucket

from tweetloc_spark import Tally, TweetlocError, classify, locate, night, read_tweets
from tweetloc_spark.ingest import ingest
from tweetloc_spark.storage import Folder
from tweetloc_spark.tables import Tables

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


def job_result(tweet_or_user):
    return {"id": tweet_or_user, "action": "delete", "reason": "deleted"}


def rival(tweet, author):
    return tweet | {"user": {"id_str": author}, "text": f"another tweet with the same id, by {author}"}


def retweet(original, number):
    text = "RT @somebody: " + original["text"]
    ids = {"id_str": f"17000009000000{number:05d}", "user": {"id_str": "5"}}
    return ids | {"created_at": original["created_at"], "text": text, "retweeted_status": original}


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
        plain += [retweet(original, i) for i, original in enumerate([*[a[7]] * 8, *[c[1]] * 8, d[2]])]
        (self.dumps / "a plain.jsonl").write_text(lines(plain))
        notices = [delete(a[7]), delete(later[3]), scrub(self.geotagged(0)[0]), scrub(self.geotagged(4)[0])]
        fuller = b[9] | {"text": b[9]["text"] + " and the rest of it"}
        member = self.folder / "member.json.gz"
        member.write_bytes(gzip.compress(lines([*d, *notices, fuller, rival(a[60], "2")]).encode()))
        with tarfile.open(self.dumps / "b.tar", "w") as archive:
            archive.add(member, member.name)
        (self.dumps / "c.csv").write_text('id,text\n7,"two\nlines"\n')

    def second_night(self):
        a, b, c, d, new = self.days[:5]
        (self.dumps / "a plain.jsonl").unlink(missing_ok=True)
        notices = [delete(self.geotagged(1)[1]), scrub(self.geotagged(1)[2]), delete(a[60]), delete(new[9])]
        notices += [delete(c[1]), {"data": {"user_delete": {"user": {"id": d[2]["user"]["id_str"]}}}}]
        notices += [job_result(b[40]["id_str"]), job_result(c[50]["user"]["id_str"])]
        notices += [retweet(a[7], 100 + i) for i in range(8)]  # several, so that some are in other shares
        late = a[0] | {"id_str": "1700000999999999999"}
        dated = UNDATED | {"created_at": b[0]["created_at"]}
        records = [*new, *notices, a[7], *b[:20], late, dated, rival(b[30], "3"), "{"]
        (self.dumps / "empty.jsonl").touch()
        (self.dumps / "d.jsonl.gz").write_bytes(gzip.compress(lines(records).encode()))

    def run(self, status=0):
        command = [self.tweetloc, "run", "--config", self.folder / "single.toml", "--quiet"]
        assert subprocess.run(command, check=False).returncode == status

    def record(self, out):
        return json.loads(max((self.folder / out / "runs").iterdir()).read_text())

    def summary(self, out, stage):
        return next(entry["summary"] for entry in self.record(out)["stages"] if entry["name"] == stage)

    def headlines(self, out):
        found = re.findall(r"<li><b>.*?</li>", (self.folder / out / "report.html").read_text())
        assert found
        return found

    def assert_same_night(self):
        assert_same_tables(self.folder / "spark", self.folder / "single", TABLES)
        for stage, keys in {"ingest tweets": COUNTS, "locate": ["tweets", "inferred", "incident_tweets"]}.items():
            got, want = ({key: self.summary(out, stage)[key] for key in keys} for out in ("spark", "single"))
            assert got == want
        got, want = ((self.folder / out / "tweets/_set_aside.jsonl").read_text() for out in ("spark", "single"))
        assert list(map(json.loads, got.splitlines())) == list(map(json.loads, want.splitlines()))
        got, want = (
            [self.record(out).get(key) for key in ("status", "error", "warnings")] for out in ("spark", "single")
        )
        assert got == want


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
if [ "$2" = settle ] && mkdir {at} 2>/dev/null; then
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
def bucket(tmp_path_factory):
    return Bucket(tmp_path_factory.mktemp("s3"))


@pytest.fixture(scope="class")
def spark(cluster, bucket, tweetloc):
    with pytest.MonkeyPatch.context() as patch:
        for key, value in (cluster.environment | bucket.environment | {"TWEETLOC": str(tweetloc)}).items():
            patch.setenv(key, value)
        settings = bucket.settings | {"spark.task.maxFailures": 1}
        with SparkSession.builder.master(cluster.url).config(map=settings).getOrCreate() as session:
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

    def test_an_incident_tweet_is_located_without_its_author(self, spark, demo):
        models, want = demo / "out/models", read_table(demo / "out/incident_tweets")
        tweets = read_table(demo / "out/tweets")
        tweets = spark.createDataFrame(tweets.filter(pc.is_in(tweets["tweet_id"], want["tweet_id"])))
        got = locate(classify(tweets, models / "classifier"), models / "locator").toArrow()
        assert in_order(got).select(want.column_names).to_pylist() == want.to_pylist()

    def test_a_wrong_call_fails_before_any_task(self, spark, demo):
        with pytest.raises(TweetlocError, match='no column "text"'):
            locate(spark.range(1), demo / "out/models/locator")

    def test_a_cut_dump_fails_its_task_with_the_binarys_message(self, spark, demo, tmp_path):
        cut = tmp_path / "cut.jsonl.gz"
        cut.write_bytes(next(demo.glob("dumps/*")).read_bytes()[:-500])
        with pytest.raises(Py4JJavaError, match="cut.jsonl.gz: the file is cut short"):
            read_tweets(spark, cut).count()

    def test_the_job_goes_on_past_unreadable_dumps_and_tries_them_again(self, spark, site):
        whole = gzip.compress(lines([*site.days[5], delete(site.days[0][1])]).encode())
        (site.dumps / "cut.jsonl.gz").write_bytes(whole[:-50])
        (site.dumps / "gone.jsonl").symlink_to("nowhere")
        (site.dumps / "patchy.jsonl").write_text(lines([*site.days[6], *["{bad"] * 60]))  # too many for its last piece
        arguments = [f"--config={site.folder}/spark.toml", f"--split-bytes={SPLIT_BYTES}", "--quiet"]
        assert night.main(arguments) == 1
        site.run(status=1)
        assert_same_tables(site.folder / "spark", site.folder / "single", TABLES)
        assert site.record("spark")["warnings"] == site.record("single")["warnings"]
        assert f"{site.dumps}/cut.jsonl.gz: the file is cut short" in site.record("spark")["error"]

        (site.dumps / "cut.jsonl.gz").write_bytes(whole)
        (site.dumps / "gone.jsonl").unlink()
        assert night.main(arguments) == 0
        site.run()
        site.assert_same_night()

    def test_a_later_night_may_concern_nothing_on_record(self, spark, tmp_path):
        for number in (1, 2):
            dump = tmp_path / f"{number}.jsonl"
            dump.write_text(lines([{"id_str": str(number), "text": "the same tweet, again and again"}] * 100))
            tables, request = Tables(Folder(str(tmp_path / "out"))), {"files": [str(dump)], "settings": {}}
            assert ingest(spark.sparkContext, tables, request, SPLIT_BYTES)["repeated"] == 99
        assert read_table(tmp_path / "out/tweets")["tweet_id"].to_pylist() == ["1", "2"]

    def test_new_settings_replace_the_rows_of_the_old(self, spark, tmp_path):
        dump, utc, tokyo = tmp_path / "dump.csv", {"timezone": "UTC"}, {"timezone": "Asia/Tokyo"}
        dump.write_text("id,created_at,text\n7,2024-05-06 03:00:00,in no zone\n")
        for request in ({"settings": utc}, {"settings": tokyo, "earlier": [utc]}):
            ingest(spark.sparkContext, Tables(Folder(str(tmp_path / "out"))), request | {"files": [str(dump)]}, 99)
        (posted,) = read_table(tmp_path / "out/tweets")["created_at"].to_pylist()
        assert posted.isoformat() == "2024-05-05T18:00:00+00:00"

    def test_a_removed_table_is_made_again(self, spark, site):
        def same_night(*removed):
            for table in removed:
                for out in ("spark", "single"):
                    shutil.rmtree(site.folder / out / table)
            assert night.main([f"--config={site.folder}/spark.toml", "--quiet"]) == 0
            site.run()
            assert_same_tables(site.folder / "spark", site.folder / "single", TABLES)

        same_night()
        same_night("geotagged", "incident_tweets")
        (site.dumps / "b.tar").unlink()  # so that a day's rows must leave the other tables
        same_night("tweets")

    def test_a_folder_of_run_is_refused(self, spark, site, capfd):
        site.run()
        assert night.main(["--config", str(site.folder / "single.toml"), "--quiet"]) == 1
        assert "was made by `tweetloc run`" in capfd.readouterr().err

    @pytest.mark.skipif(not WEED, reason="needs seaweedfs")
    def test_dumps_and_tables_may_be_on_s3(self, cluster, spark, bucket, site, capfd):
        bucket.start(cluster)
        config, tables = site.folder / "third.toml", site.folder / "downloaded"
        config.write_text(config.read_text().replace("dumps/*", f"{bucket.uri}/dumps/**/*.*"))
        arguments = [f"--config={config}", f"--tables={bucket.uri}/tables", f"--split-bytes={SPLIT_BYTES}", "--quiet"]

        def same_night(*more, status=0):
            assert night.main([*arguments, *more]) == status
            bucket.download("tables", tables)
            site.run(status)
            assert_same_tables(tables, site.folder / "single", BIG_TABLES)
            assert_same_tables(site.folder / "third", site.folder / "single", ["links", "incidents"])
            assert site.headlines("third") == site.headlines("single")

        bucket.upload(site.dumps, "dumps")
        same_night()
        for elsewhere in ([], [f"--tables={bucket.uri}/mistyped"]):
            assert night.main([f"--config={config}", "--quiet", *elsewhere]) == 1
            assert "the same --tables as before" in capfd.readouterr().err
        same_night("--redo", "2024-05-09")
        assert site.summary("third", "ingest tweets")["read"] == 0
        assert 0 < site.summary("third", "locate")["tweets"] < read_table(tables / "located").num_rows

        # Deletes reach every table even on a night that fails before locating.
        shutil.rmtree(site.dumps)
        site.dumps.mkdir()
        site.second_night()
        incident = read_table(tables / "incident_tweets")["tweet_id"][0].as_py()
        (site.dumps / "e.jsonl").write_text(lines([job_result(incident)]))
        bucket.upload(site.dumps, "dumps/later")
        labels = (site.folder / "labels.csv").read_bytes()
        (site.folder / "labels.csv").write_text("damaged")
        for out in ("third", "single"):
            shutil.rmtree(site.folder / out / "models/versions/classifier-0001")
        same_night(status=1)
        assert "locate" not in [stage["name"] for stage in site.record("third")["stages"]]
        assert incident not in read_table(tables / "located")["tweet_id"].to_pylist()
        (site.folder / "labels.csv").write_bytes(labels)
        same_night()
