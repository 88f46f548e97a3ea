"""Times one whole first night of the Spark job beside one of `tweetloc run`, on the same cores. Use an idle machine."""

import argparse
import gzip
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

from cluster import LOOPBACK, TABLES, Cluster, read_table, wait_for

STAGES = {"ingest": ("ingest", "select geotagged"), "train": ("train", "export"), "locate": ("locate", "select inc")}


def make_city(tweetloc, folder, tweets):
    """Writes 14 days of synthetic tweets as one plain file, and a config for each side."""
    size = [f"--tweets={tweets}", "--days=14", "--geotagged=0.01"]
    subprocess.run([tweetloc, "demo", "--dumps-only", "--quiet", "--out", folder, *size], check=True)
    with open(folder / "all.jsonl", "wb") as plain:
        plain.writelines(gzip.decompress(dump.read_bytes()) for dump in sorted(folder.glob("dumps/*")))
    config = (folder / "tweetloc.toml").read_text().replace("dumps/*.jsonl.gz", "all.jsonl")
    for side in ("single", "spark"):
        (folder / f"{side}.toml").write_text(config.replace('"out"', f'"{side}"'))


def seconds(start, out):
    """Returns the time of a whole job, from the start of its process to its end, and those of its stages."""
    shutil.rmtree(out, ignore_errors=True)
    began = time.monotonic()
    if start().wait():
        sys.exit(f"the job failed: see its messages, or {out.parent}/cluster/job.log")
    whole, stages = time.monotonic() - began, json.loads((out / "runs/000001.json").read_text())["stages"]
    times = {key: sum(s["seconds"] for s in stages if s["name"].startswith(names)) for key, names in STAGES.items()}
    return times | {"the rest": whole - sum(times.values()), "whole": whole}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tweetloc", type=lambda path: Path(path).resolve(), help="the binary")
    parser.add_argument("folder", type=lambda path: Path(path).resolve(), help="for the input, which is made once")
    parser.add_argument("--tweets", type=int, default=2_000_000)
    options = parser.parse_args()
    tweetloc, folder = options.tweetloc, options.folder / str(options.tweets)
    if not (folder / "spark.toml").exists():
        make_city(tweetloc, folder, options.tweets)

    run = [tweetloc, "run", "--config", folder / "single.toml", "--quiet"]
    single = seconds(lambda: subprocess.Popen(run), folder / "single")
    shutil.rmtree(folder / "cluster", ignore_errors=True)
    (folder / "cluster").mkdir()
    with Cluster(folder / "cluster", LOOPBACK) as cluster:
        cluster.start()
        for name, worker in cluster.workers.items():
            log = cluster.folder / f"{name}.log"
            wait_for(lambda log=log: "Successfully registered" in log.read_text(), worker)
        submit = ["job", "--config", folder / "spark.toml"]
        spark = seconds(lambda: cluster.submit(*submit, TWEETLOC=str(tweetloc)), folder / "spark")

    print("| stage | `tweetloc run` | Spark job | ratio |\n|---|--:|--:|--:|")
    for key in single:
        print(f"| {key} | {single[key]:.1f} s | {spark[key]:.1f} s | {spark[key] / single[key]:.2f} |", flush=True)
    for table in TABLES:
        if not read_table(folder / "single" / table).equals(read_table(folder / "spark" / table)):
            sys.exit(f"the {table} tables differ")
    print("The tables are equal.")


if __name__ == "__main__":
    main()
