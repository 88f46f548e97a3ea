package job

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/etl"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/internal/durable"
	"github.com/tweetloc/tweetloc/models/manifest"
)

// Cluster is the program that does the stages which touch every tweet, when a job is spread over many machines.
// It gets a request as a line of JSON, and replies with a line that holds the stage's "summary" or an "error".
type Cluster struct {
	Requests io.Writer
	Replies  io.Reader
	// Tables is where it keeps the tweets and the located table, if not in the job's folder.
	// It leaves the geotagged and incident tweets in the job's folder too.
	Tables string
}

type ingestRequest struct {
	Request  string          `json:"request"`
	Out      string          `json:"out"`
	Files    []string        `json:"files,omitempty"`
	URIs     []string        `json:"uris,omitempty"` // globs and folders that only the cluster can list
	Settings intake.Settings `json:"settings"`
}

type locateRequest struct {
	Request   string            `json:"request"`
	Out       string            `json:"out"`
	Models    map[string]string `json:"models"`              // each kind's folder
	Settings  string            `json:"settings"`            // with other settings, no earlier answer holds
	RedoFrom  string            `json:"redo_from,omitempty"` // the first part whose answers are to be dropped
	Incidents bool              `json:"incidents"`           // their table is wanted
}

// Drive is Run with a cluster.
func Drive(ctx context.Context, config *Config, options Options, cluster Cluster) (*Record, error) {
	options.cluster = &cluster
	return Run(ctx, config, options)
}

// dumpPatterns returns the patterns of inputs.tweets that this program expands, and those left to a cluster.
func (j *job) dumpPatterns() (local, remote []string) {
	for _, pattern := range j.config.Inputs.Tweets {
		if j.options.cluster != nil && strings.Contains(pattern, "://") {
			remote = append(remote, pattern)
		} else {
			local = append(local, pattern)
		}
	}
	return local, remote
}

// delegate hands the cluster, if there is one, its stages. It selects the geotagged and incident tweets as it writes.
func (j *job) delegate(stages []stage, dumps []string) []stage {
	if j.options.cluster == nil {
		return stages
	}
	linking := slices.ContainsFunc(stages, func(s stage) bool { return s.name == "link" })
	var kept []stage
	for _, s := range stages {
		switch s.name {
		case "ingest tweets":
			s.plan, s.run = onCluster, func(ctx context.Context) (fmt.Stringer, error) { return j.ingestOnCluster(ctx, dumps) }
		case "locate":
			s.plan, s.run = onCluster, func(ctx context.Context) (fmt.Stringer, error) { return j.locateOnCluster(ctx, linking) }
		case "select geotagged", "select incident tweets":
			continue
		case "report":
			if j.options.cluster.Tables != "" { // it reads the located table
				continue
			}
		}
		kept = append(kept, s)
	}
	return kept
}

func onCluster(context.Context) (string, error) { return "the cluster looks for what is new", nil }

func (j *job) ingestOnCluster(ctx context.Context, dumps []string) (fmt.Stringer, error) {
	if durable.Exists(j.config.Path(geotaggedTable, ledgerName)) {
		return nil, fmt.Errorf("%s was made by `tweetloc run` on one machine: give the cluster another out", j.config.Path())
	}
	_, uris := j.dumpPatterns()
	summary := etl.NewTweetsSummary()
	if err := j.options.cluster.ask(ctx, ingestRequest{"ingest", j.config.Path(), dumps, uris, j.config.Ingest.Tweets}, summary); err != nil {
		return nil, inSection("ingest.tweets", err)
	}
	j.countIntake(summary)
	j.state.Ingested[dataset.Tweets] = map[string]string{"": "by the cluster"} // so a glob may be empty from now on
	return summary, nil
}

func (j *job) locateOnCluster(ctx context.Context, linking bool) (fmt.Stringer, error) {
	request := locateRequest{Request: "locate", Out: j.config.Path(), Settings: j.locateSettings(), Incidents: linking}
	request.Models = map[string]string{manifest.Locator: j.config.Path(modelsDir, manifest.Locator)}
	if j.classifies() {
		request.Models[manifest.Classifier] = j.config.Path(modelsDir, manifest.Classifier)
	}
	if from, _ := j.options.redoFrom(); j.options.Redo != "" {
		request.RedoFrom = dataset.PartName(from, 0)
	}
	var summary LocateSummary
	err := j.options.cluster.ask(ctx, request, &summary)
	return summary, err
}

func (c *Cluster) ask(ctx context.Context, request, summary any) error {
	if err := json.NewEncoder(c.Requests).Encode(request); err != nil {
		return err
	}
	reply := struct {
		Summary any
		Error   string
	}{Summary: summary}
	replied := make(chan error, 1)
	go func() { replied <- json.NewDecoder(c.Replies).Decode(&reply) }()
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case err := <-replied:
		if err != nil {
			return fmt.Errorf("the cluster's driver gave no reply: %w", err)
		}
	}
	if reply.Error != "" {
		return errors.New(reply.Error)
	}
	return nil
}
