import pytest

from tweetloc_spark import TweetlocError
from tweetloc_spark.storage import Folder
from tweetloc_spark.tables import Tables, stage


class Killed(Exception):
    pass


class Dying(Folder):
    moves_left = -1

    def move(self, name, new_name):
        if self.moves_left == 0:
            raise Killed
        self.moves_left -= 1
        super().move(name, new_name)


@pytest.mark.parametrize("moves", range(4))
def test_a_killed_commit_is_dropped_or_finished(tmp_path, moves):
    folder = Dying(str(tmp_path))
    tables = Tables(folder)
    tables.commit([(f"tweets/{name}", stage(folder, b"old")) for name in "ab"])
    tables.state.stale, folder.moves_left = ["a"], moves
    with pytest.raises(Killed):
        tables.commit([("tweets/a", stage(folder, b"new")), ("tweets/b", None), ("tweets/c", stage(folder, b"new"))])

    state = Tables(Folder(str(tmp_path))).state
    found = {name: folder.read(f"tweets/{name}") for name in folder.files("tweets")}
    assert (found, state.stale) == (({"a": b"new", "c": b"new"}, ["a"]) if moves else ({"a": b"old", "b": b"old"}, []))
    assert not folder.exists("_staging")


def test_a_folder_of_somebody_else_is_refused(tmp_path):
    folder = Folder(str(tmp_path))
    folder.write("located/mine.parquet", b"")
    with pytest.raises(TweetlocError, match="located was not written by the Spark job"):
        Tables(folder)
