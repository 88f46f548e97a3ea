import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def tweetloc(tmp_path_factory):
    """The path of the binary: the one that TWEETLOC names, or else a fresh build."""
    if named := os.environ.get("TWEETLOC"):
        return Path(named).resolve()
    built = tmp_path_factory.mktemp("bin") / "tweetloc"
    subprocess.run(["go", "build", "-o", built, "./cmd/tweetloc"], cwd=Path(__file__).parents[2], check=True)
    return built


@pytest.fixture(scope="session")
def demo(tweetloc, tmp_path_factory):
    """The folder of a finished demo, with the job's output under out/. Tests must not change it."""
    folder = tmp_path_factory.mktemp("city") / "demo"
    subprocess.run([tweetloc, "demo", "--out", folder, "--quiet"], check=True)
    return folder
