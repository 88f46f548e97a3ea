"""Makes up for a table whose folder was removed, as `tweetloc run` does. A night would otherwise write only its own changes."""

from collections.abc import Iterable

from pyspark import SparkContext

from tweetloc_spark.binary import Binary, scratch_folder
from tweetloc_spark.storage import Folder
from tweetloc_spark.tables import EMPTY_PART, GEOTAGGED, LOCATED, TWEETS, Change, Tables, stage


def restore(context: SparkContext, binary: Binary, tables: Tables) -> None:
    """Without the tweets, every dump is new again. The geotagged tweets are selected again from the tweets."""
    folder, parts = tables.folder, tables.folder.files(TWEETS, ".parquet")

    def select(part: str) -> Iterable[Change]:
        with scratch_folder() as scratch:
            local = Folder(scratch)
            folder.copy(f"{TWEETS}/{part}", local, f"{TWEETS}/{part}")
            binary.call(["cluster", "geotagged", f"--dir={scratch}"], id)
            names = [f"{GEOTAGGED}/{made}" for made in local.files(GEOTAGGED, ".parquet")]
            return [(name, stage(folder, local.read(name))) for name in names]

    if not parts and tables.state.dumps:
        tables.state.dumps = {}
        tables.mark_stale(tables.parts(LOCATED))
        tables.commit([(GEOTAGGED, None)])
    elif parts and not folder.files(GEOTAGGED, ".parquet"):
        staged = dict(context.parallelize(parts).flatMap(select).collect())
        empty = staged.pop(f"{GEOTAGGED}/{EMPTY_PART}", None)
        tables.commit([*staged.items(), *tables.emptiness(GEOTAGGED, staged.items(), empty)])
