"""What is timed, and how its inputs are made.

Each case runs in a folder of its own name. A path such as ../features/out makes that case a prerequisite.
"""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Size:
    tweets: int
    pairs: int  # rows of the ranking file with tweetloc's own features
    dense: int  # rows of the one with 100 continuous features


SIZES = {
    "small": Size(tweets=41_200, pairs=36_000, dense=6_000),
    "usual": Size(tweets=2_060_000, pairs=1_800_000, dense=300_000),
    "large": Size(tweets=20_600_000, pairs=18_000_000, dense=3_000_000),
}


@dataclass(frozen=True)
class Case:
    command: str
    rows: str = ""  # the path of what it works through, for the rate
    peers: dict[str, str] = field(default_factory=dict)
    setup: str = ""  # runs first, untimed
    slow: bool = False  # runs only when asked for


ZONE = "--timezone America/Chicago"
CONFIG = "--config ../run/tweetloc.toml"
TREES = "--trees 100 --leaves 63 --learning-rate 0.1"
CITY = "../city/out"
LABELS = f"{CITY}/labels.csv"
TWEETS = "../ingest-gzip/out"
CRASHES = "../ingest-crashes/out"
UNLOCATED = "../unlocated/out"
LOCATOR = "../train-locator/out"
CLASSIFIER = "../train-classifier/out"
LUCENE = {"Lucene, retrieval alone": "lucene ../texts/documents.txt ../texts/queries.txt"}


def ingesting(dumps: str) -> Case:
    return Case(f"tweetloc ingest tweets {dumps} --out out", "out", {"DuckDB": f"peer ingest_tweets {dumps}"})


def ranking(name: str) -> dict[str, Case]:
    data, model = f"../{name}/out.parquet", f"../train-ranker-{name}/out"
    return {
        f"train-ranker-{name}": Case(
            f"tweetloc train ranker --data {data} --out out {TREES}", data, {"LightGBM": f"peer train_ranker {data}"}
        ),
        f"score-{name}": Case(
            f"tweetloc score --model {model} --data {data} --out out.parquet",
            data,
            {"LightGBM": f"peer score_lightgbm {data} {model}/model.txt", "XGBoost": f"peer score_xgboost {data}"},
        ),
    }


def serving(name: str, model: str) -> dict[str, Case]:
    return {
        f"api-{name.lower()}-{part}": Case(f"gobench models {name}/{part} -model {model} -tweets {UNLOCATED}")
        for part in ("open", "one", "batch")
    }


INPUTS = {
    "city": Case("tweetloc demo --out out --dumps-only --days 20 --tweets {tweets} --geotagged 0.0777"),
    "plain": Case(f"prepare unzip {CITY}/dumps"),
    "newest": Case(f"prepare newest {TWEETS}"),
    "unlocated": Case("tweetloc ingest tweets ../newest/out.parquet --out out"),
    "texts": Case(f"prepare texts {TWEETS} {UNLOCATED}"),
    "pairs": Case("prepare head ../features/out.parquet {pairs}"),
    "dense": Case("prepare dense {dense}"),
}

CASES = {
    "start-up": Case("tweetloc --version"),
    "ingest-gzip": ingesting(f"{CITY}/dumps/*.jsonl.gz"),
    "ingest-plain": ingesting("../plain/*.jsonl"),
    "ingest-crashes": Case(
        f"tweetloc ingest crashes {CITY}/crashes.csv --out out",
        "out",
        {"DuckDB": f"peer ingest_crashes {CITY}/crashes.csv"},
    ),
    "features": Case(f"tweetloc features --tweets {TWEETS} --out out.parquet", "out.parquet"),
    **ranking("pairs"),
    **ranking("dense"),
    "train-locator": Case(f"tweetloc train locator --tweets {TWEETS} --out out {ZONE}"),
    "locate": Case(f"tweetloc locate --model {LOCATOR} --tweets {UNLOCATED} --out out", "out", LUCENE),
    "train-classifier": Case(
        f"tweetloc train classifier --labels {LABELS} --out out",
        LABELS,
        {"scikit-learn": f"peer train_classifier {LABELS}"},
    ),
    "classify": Case(
        f"tweetloc classify --model {CLASSIFIER} --tweets ../locate/out --out out",
        "out",
        {"scikit-learn": f"peer classify {LABELS} ../locate/out"},
    ),
    "link": Case(
        f"tweetloc link --tweets ../classify/out --crashes {CRASHES} --out out",
        "../classify/out",
        {"DuckDB": f"peer link ../classify/out {CRASHES}"},
    ),
    "export": Case(f"tweetloc export --model {LOCATOR} --out out"),
    "report": Case(f"tweetloc report --tweets ../classify/out --crashes {CRASHES} {ZONE}", "../classify/out"),
    "evaluate-links": Case(
        f"tweetloc evaluate links --tweets ../classify/out --crashes {CRASHES} {ZONE}", "../classify/out"
    ),
    "evaluate-ranker": Case(
        "tweetloc evaluate ranker --data ../pairs/out.parquet --model ../train-ranker-pairs/out", "../pairs/out.parquet"
    ),
    "evaluate-classifier": Case(f"tweetloc evaluate classifier --labels {LABELS}", LABELS, slow=True),
    "evaluate-locator": Case(f"tweetloc evaluate locator --tweets {TWEETS} {ZONE}", slow=True),
    "api-retrieval": Case("gobench features/search Top100/bm25 TWEETLOC_SEARCH_TEXTS=../texts/", peers=LUCENE),
    **serving("Locator", LOCATOR),
    **serving("Classifier", CLASSIFIER),
    "api-score-20-rows": Case("gobench models/tree Score/20_rows"),
    "demo": Case("tweetloc demo --out out", slow=True),
    "run": Case("tweetloc run --config tweetloc.toml", "out/tweets", setup=f"prepare job {CITY}", slow=True),
    "run-unchanged": Case(f"tweetloc run {CONFIG}", slow=True),
    "models-list": Case(f"tweetloc models list {CONFIG}", slow=True),
}
