"""Times tweetloc beside its peers on synthetic data, and prints a Markdown table for each size."""

import argparse
import re
import shutil
import sys
from dataclasses import asdict, replace
from fnmatch import fnmatch
from pathlib import Path

from cases import CASES, INPUTS, SIZES, Case
from measure import WORK, Measurement, available, measure

HEADER = """
| case | rows | time | rows/s | peak memory | peer | its time | its memory | times as fast |
|---|--:|--:|--:|--:|---|--:|--:|--:|"""


class Bench:
    """The folders of one size, in which inputs and each case's latest output are kept."""

    def __init__(self, size: str, repeats: int) -> None:
        self.size, self.repeats = size, repeats
        self.peers: dict[str, Measurement] = {}

    def folder(self, name: str) -> Path:
        return WORK / self.size / name

    def provide(self, *commands: str) -> None:
        for name in re.findall(r"\.\./([\w-]+)/", " ".join(commands)):
            if not (self.folder(name) / "done").exists():
                print(f"making {self.size}/{name}", file=sys.stderr)
                self.run(name, (INPUTS | CASES)[name])

    def run(self, name: str, case: Case) -> Measurement:
        self.provide(case.setup, case.command)
        folder = emptied(self.folder(name))
        if case.setup:
            measure(case.setup, folder)
        result = measure(case.command.format(**asdict(SIZES[self.size])), folder)
        (folder / "done").touch()
        return result

    def peer(self, command: str) -> Measurement:
        if command not in self.peers:
            self.provide(command)
            self.peers[command] = best([measure(command, emptied(self.folder("scratch"))) for _ in range(self.repeats)])
        return self.peers[command]

    def report(self, name: str, case: Case, with_peers: bool) -> None:
        ours, rows = best([self.run(name, case) for _ in range(self.repeats)]), ""
        if case.rows:
            count = int(measure(f"prepare count ../{name}/{case.rows}", emptied(self.folder("scratch"))).printed)
            ours, rows = replace(ours, rate=count / ours.seconds), f"{count:,}"
        time = duration(ours.seconds) + (f", p99 {duration(ours.p99_seconds)}" if ours.p99_seconds else "")
        cells = [name, rows, time, f"{ours.rate:,.0f}" if ours.rate else "", memory(ours)]
        peers = {peer: command for peer, command in case.peers.items() if with_peers}
        for comparison in [self.compare(ours, *peer) for peer in peers.items()] or [[""] * 4]:
            print("|", " | ".join(cells + comparison), "|", flush=True)
            cells = [""] * len(cells)

    def compare(self, ours: Measurement, peer: str, command: str) -> list[str]:
        if not available(command):
            return [f"{peer} (not installed: see bench/README.md)", "", "", ""]
        theirs = self.peer(command)
        # A peer that gives a rate was timed on a sample of the same rows.
        seconds = ours.seconds * ours.rate / theirs.rate if ours.rate and theirs.rate else theirs.seconds
        return [peer, duration(seconds), memory(theirs), f"{seconds / ours.seconds:.2f}"]


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def best(runs: list[Measurement]) -> Measurement:
    return replace(min(runs, key=lambda run: run.seconds), peak_bytes=max(run.peak_bytes for run in runs))


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1e3:.1f} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.1f} µs"


def memory(run: Measurement) -> str:
    return f"{run.peak_bytes / 1e6:,.0f} MB"


def main() -> None:
    names = ", ".join(name + " (slow)" * case.slow for name, case in CASES.items())
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__, epilog=f"Cases: {names}.")
    parser.add_argument(
        "words",
        nargs="*",
        metavar="SIZE|CASE",
        help="small (default), usual or large; cases, patterns such as 'api-*', or all (default: all but the slow)",
    )
    parser.add_argument("--repeats", type=int, default=1, metavar="N", help="take the best of N runs (default: 1)")
    parser.add_argument("--no-peers", action="store_true", help="time tweetloc alone")
    args = parser.parse_intermixed_args()
    if args.repeats < 1:
        parser.error("--repeats must be at least 1")
    patterns = ["*" if word == "all" else word for word in args.words if word not in SIZES]
    for pattern in patterns:
        if not any(fnmatch(name, pattern) for name in CASES):
            parser.error(f"{pattern} is no size and matches no case (see --help)")

    failed = False
    for size in [word for word in args.words if word in SIZES] or ["small"]:
        bench = Bench(size, args.repeats)
        print(f"\n{size}: {SIZES[size].tweets:,} synthetic tweets, best of {args.repeats}\n{HEADER}", flush=True)
        for name, case in CASES.items():
            if any(fnmatch(name, pattern) for pattern in patterns) if patterns else not case.slow:
                try:
                    bench.report(name, case, not args.no_peers)
                except ChildProcessError as error:
                    print(f"{name} failed {error}", file=sys.stderr)
                    failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main()
