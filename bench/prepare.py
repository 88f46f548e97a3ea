"""Makes the inputs that no command of tweetloc makes, in the current folder: prepare.py FUNCTION ARG..."""

import gzip
import shutil
import sys
from pathlib import Path

import duckdb

SAMPLED_QUERIES = 10_000


def scan(path: str) -> str:
    """Returns the SQL that reads a file or a table's folder."""
    return f"'{path}'" if Path(path).is_file() else f"read_parquet('{path}/**/*.parquet')"


def count(path: str) -> None:
    print(duckdb.sql(f"select count(*) from {scan(path)}").fetchall()[0][0])


def unzip(dumps: str) -> None:
    for dump in Path(dumps).glob("*.gz"):
        with gzip.open(dump) as zipped, open(dump.stem, "wb") as plain:
            shutil.copyfileobj(zipped, plain)


def job(city: str) -> None:
    shutil.copy(Path(city, "tweetloc.toml"), ".")
    for name in ("dumps", "crashes.csv", "labels.csv"):
        Path(name).symlink_to(Path(city, name))


def newest(tweets: str) -> None:
    """Keeps the tweets of the last two days that need locating."""
    duckdb.sql(f"""
        select * exclude (geometry, utc_date) from {scan(tweets)}
        where lat is null and is_retweet is not true and utc_date > (select max(utc_date) - 2 from {scan(tweets)})
    """).write_parquet("out.parquet")


def texts(tweets: str, unlocated: str) -> None:
    """Writes the geotagged texts and a sample of the others, one a line, without links."""
    for name, rows in (
        ("documents.txt", f"{scan(tweets)} where lat is not null"),
        ("queries.txt", f"{scan(unlocated)} order by hash(tweet_id) limit {SAMPLED_QUERIES}"),
    ):
        lines = duckdb.sql(rf"select regexp_replace(text, 'https?://\S+|\n', ' ', 'g') from {rows}").fetchall()
        Path(name).write_text("".join(f"{line}\n" for (line,) in lines), encoding="utf-8")


def head(ranking: str, rows: str) -> None:
    duckdb.sql(f"from '{ranking}' limit {rows}").write_parquet("out.parquet")


def dense(rows: str) -> None:
    """Writes queries of 100 rows, with 100 uniform features of which a dozen decide a noisy label from 0 to 4."""
    features = ", ".join(f"(hash(i * 101 + {n}) / 2 ** 64)::float as x{n}" for n in range(100))
    waves = " + ".join(f"sin({n + 2} * x{n})" for n in range(10))
    duckdb.sql(f"""
        select i // 100 as query_id, columns('^x'),
            least(greatest(floor(({waves} + 4 * x10 * x11 + 4 * noise - 4) / 1.5), 0), 4)::int as label
        from (select i, hash(i * 101 + 100) / 2 ** 64 as noise, {features} from range({rows}) numbers(i))
    """).write_parquet("out.parquet")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
