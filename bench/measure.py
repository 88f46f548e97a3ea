"""Runs one command of a case, and measures its time and peak memory.

Nothing large may be imported here or in main.py: on Linux a child's peak memory starts at its parent's.
"""

import functools
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
WORK = Path(os.environ.get("TWEETLOC_BENCH") or CACHE / "tweetloc-bench").resolve()
LUCENE = os.environ.get("LUCENE_CLASSPATH") or os.pathsep.join(
    str(jar) for name in ("core", "analyzers-common") for jar in Path("/usr/share/java").glob(f"lucene-{name}-8*.jar")
)


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int
    printed: str
    rate: float | None = None  # rows a second
    p99_seconds: float | None = None


def available(command: str) -> bool:
    return not command.startswith("lucene ") or bool(LUCENE and shutil.which("java"))


def measure(command: str, folder: Path) -> Measurement:
    program, *args = command.split()
    match program:
        case "tweetloc":
            return spawn([build("cmd/tweetloc", "build"), *args], folder)
        case "gobench":
            return go_benchmark(folder, *args)
        case "prepare":
            return spawn([sys.executable, str(HERE / "prepare.py"), *args], folder)
        case "peer":
            run = spawn([sys.executable, str(HERE / "peers.py"), *args], folder)
            return replace(run, seconds=float(run.printed.split()[-1]))
        case "lucene":
            run = spawn(["java", "-cp", LUCENE, str(HERE / "Retrieval.java"), *args], folder)
            return replace(run, seconds=1 / float(run.printed), rate=float(run.printed))
    raise ValueError(f"no program is called {program}")


@functools.cache
def build(package: str, *verb: str) -> str:
    binary = str(WORK / "bin" / package.replace("/", "-"))
    subprocess.run(
        ["go", *verb, "-o", binary, f"./{package}"], cwd=HERE.parent, env=os.environ | {"CGO_ENABLED": "0"}, check=True
    )
    return binary


def go_benchmark(folder: Path, package: str, name: str, *args: str) -> Measurement:
    """An argument NAME=VALUE sets a variable, and the others are the test binary's flags."""
    variables = dict(arg.split("=") for arg in args if "=" in arg)
    flags = [arg for arg in args if "=" not in arg]
    run = spawn([build(package, "test", "-c"), "-test.run=^$", f"-test.bench=(?i){name}$", *flags], folder, variables)
    _, _, *fields = next(line for line in run.printed.splitlines() if "ns/op" in line).split()
    metrics = {unit: float(value) for value, unit in zip(fields[::2], fields[1::2], strict=True)}
    return replace(
        run,
        seconds=metrics["ns/op"] / 1e9,
        rate=next((value for unit, value in metrics.items() if unit.endswith("/s")), None),
        p99_seconds=metrics["p99-ns"] / 1e9 if "p99-ns" in metrics else None,
    )


def spawn(argv: list[str], folder: Path, variables: dict[str, str] | None = None) -> Measurement:
    printed, log = folder / "stdout.txt", folder / "stderr.txt"
    with printed.open("w") as stdout, log.open("w") as stderr:
        start = time.perf_counter()
        child = subprocess.Popen(argv, cwd=folder, env=os.environ | (variables or {}), stdout=stdout, stderr=stderr)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise ChildProcessError(f"in {folder}: {' '.join(argv)}\n{printed.read_text()}{log.read_text()}")
    return Measurement(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), printed.read_text())
