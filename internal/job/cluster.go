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

// pointsTable holds the columns of the located table that the report reads, if a cluster keeps that table elsewhere.
const pointsTable = "_points"

// Cluster is the program that does the stages which touch every tweet, when a job is spread over many machines.
// It gets a request as a line of JSON, and replies with a line that holds the stage's "summary" or an "error".
// If it keeps its tables elsewhere, it copies into the job's folder the geotagged and incident tweets, and the pointsTable.
type Cluster struct {
	Requests io.Writer
	Replies  io.Reader
}

type request struct {
	Request string `json:"request"`
	Out     string `json:"out"`
	Points  string `json:"points"`
}

type ingestRequest struct {
	request
	Files    []string          `json:"files,omitempty"`
	URIs     []string          `json:"uris,omitempty"` // globs and folders that only the cluster can list
	Started  bool              `json:"started"`        // if not, a URI without files is an error
	Settings intake.Settings   `json:"settings"`
	Earlier  []intake.Settings `json:"earlier,omitempty"` // as in the settings
}

type locateRequest struct {
	request
	Models    map[string]string `json:"models,omitempty"`    // each kind's folder
	Settings  string            `json:"settings"`            // with other settings, no earlier answer holds
	RedoFrom  string            `json:"redo_from,omitempty"` // the first part whose answers are to be dropped
	Incidents bool              `json:"incidents"`           // their table is wanted
}

func (j *job) request(name string) request { return request{name, j.config.Path(), pointsTable} }

// onCluster stands in the state for all the files that a cluster has ingested, of which it keeps its own list.
const onCluster = "by the cluster"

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
			s.plan, s.run = leftToCluster, func(ctx context.Context) (fmt.Stringer, error) { return j.ingestOnCluster(ctx, dumps) }
		case "locate":
			s.plan, s.run = leftToCluster, func(ctx context.Context) (fmt.Stringer, error) { return j.locateOnCluster(ctx, linking) }
		case "select geotagged", "select incident tweets":
			continue
		}
		kept = append(kept, s)
	}
	return kept
}

// reportedTable names the table of located tweets that the report reads.
func (j *job) reportedTable() string {
	if durable.Exists(j.config.Path(pointsTable)) {
		return pointsTable
	}
	return dataset.Located
}

func leftToCluster(context.Context) (string, error) { return "the cluster looks for what is new", nil }

func (j *job) ingestOnCluster(ctx context.Context, dumps []string) (fmt.Stringer, error) {
	if durable.Exists(j.config.Path(geotaggedTable, ledgerName)) {
		return nil, fmt.Errorf("%s was made by `tweetloc run` on one machine: give the cluster another out", j.config.Path())
	}
	_, uris := j.dumpPatterns()
	reply := struct {
		*etl.Summary
		Unmatched []string
	}{Summary: etl.NewTweetsSummary()}
	summary, started := reply.Summary, j.ingestedOnCluster()
	settings := j.config.Ingest.Tweets
	request := ingestRequest{j.request("ingest"), dumps, uris, started, settings, j.readWith(dataset.Tweets, settings)}
	if err := j.options.cluster.ask(ctx, request, &reply); err != nil {
		return nil, inSection("ingest.tweets", err)
	}
	for _, pattern := range reply.Unmatched {
		j.warn(NoFiles, "inputs.tweets: no file matches %s", pattern)
	}
	j.noteIngest(dataset.Tweets, summary)
	if !started && len(summary.Unreadable) > 0 && summary.Files+len(summary.Empty) == 0 {
		return nil, errNoTweets
	}
	j.state.Ingested[dataset.Tweets] = map[string]string{"": onCluster}
	return summary, nil
}

func (j *job) ingestedOnCluster() bool { return j.state.Ingested[dataset.Tweets][""] == onCluster }

// pruneOnCluster carries deletes to the located table, the incident tweets and the links, without a model.
func (j *job) pruneOnCluster(ctx context.Context) error {
	if !j.ingestedOnCluster() {
		return nil
	}
	linking := durable.Exists(j.config.Path(reportsTable))
	if err := j.options.cluster.ask(ctx, locateRequest{request: j.request("prune"), Incidents: linking}, new(any)); err != nil || !linking {
		return err
	}
	return j.runStage(ctx, j.link())
}

func (j *job) locateOnCluster(ctx context.Context, linking bool) (fmt.Stringer, error) {
	request := locateRequest{request: j.request("locate"), Settings: j.locateSettings(), Incidents: linking}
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
