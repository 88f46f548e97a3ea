// Command tweetloc locates tweets, finds those about traffic incidents and links them to crash reports.
package main

import (
	"os"
	_ "time/tzdata" // time zones must work on a machine that has none installed
)

func main() {
	os.Exit(execute(os.Args[1:]))
}
