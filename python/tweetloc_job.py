"""The file to give spark-submit: it runs tweetloc's nightly job on the cluster."""

import sys

from tweetloc_spark.night import main

if __name__ == "__main__":
    sys.exit(main())
