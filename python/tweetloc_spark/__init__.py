"""tweetloc on Apache Spark. Spark moves the rows; every rule about them is in the tweetloc binary."""

from tweetloc_spark.binary import TweetlocError
from tweetloc_spark.frames import classify, locate, read_tweets
from tweetloc_spark.tally import Tally

__all__ = ["Tally", "TweetlocError", "classify", "locate", "read_tweets"]
