"""tweetloc on Apache Spark."""
