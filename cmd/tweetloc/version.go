package main

import "runtime/debug"

// release names the archives of .ci/release. Its tag is "v" and the same number.
const release = "0.1.0"

// version names the release and, for a build of any other commit than its tag, that commit.
func version() string {
	name := "tweetloc " + release
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "v"+release {
		return name + ", build " + info.Main.Version
	}
	return name
}
