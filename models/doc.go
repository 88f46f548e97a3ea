// Package models holds, in its sub-packages, all that predicting needs. A service starts from
// [github.com/tweetloc/tweetloc/models/locator], [github.com/tweetloc/tweetloc/models/classifier] or
// [github.com/tweetloc/tweetloc/models/ranker], none of which links the code that ingests or trains.
package models
