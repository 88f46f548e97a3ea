package job

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/tweetloc/tweetloc/internal/durable"
	"github.com/tweetloc/tweetloc/models/manifest"
)

// The statuses of a run.
const (
	Planned   = "planned" // a dry run
	Running   = "running" // or killed
	Succeeded = "succeeded"
	Failed    = "failed"
)

const (
	recordVersion = 1
	recordName    = "%06d.json"
)

// Record is what a run did. It is kept as runs/NUMBER.json, and names no author and holds no tweet.
type Record struct {
	FormatVersion int               `json:"format_version"`
	Number        int               `json:"number"`
	Out           string            `json:"out"`
	Status        string            `json:"status"`
	Error         string            `json:"error,omitempty"`
	Started       time.Time         `json:"started"`
	Seconds       float64           `json:"seconds"`
	Inputs        []Input           `json:"inputs"` // the files that were new or changed
	Intake        Intake            `json:"intake"`
	Stages        []StageRecord     `json:"stages"`
	Live          map[string]string `json:"live_models"` // each kind's model id
	Warnings      []Warning         `json:"warnings"`
}

// Input is a file that a run read.
type Input struct {
	Kind  string `json:"kind"`
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
	Hash  string `json:"xxh3_128"`
}

// StageRecord is what one stage did.
type StageRecord struct {
	Name    string  `json:"name"`
	Ran     bool    `json:"ran"`
	Reason  string  `json:"reason,omitempty"` // why it ran, or would; empty if it was up to date
	Seconds float64 `json:"seconds"`
	Summary any     `json:"summary,omitempty"` // as its own command prints with --json
}

func newRecord(config *Config) *Record {
	return &Record{
		FormatVersion: recordVersion, Out: config.Path(), Status: Planned, Started: time.Now().UTC(),
		Inputs: []Input{}, Stages: []StageRecord{}, Live: map[string]string{}, Warnings: []Warning{},
	}
}

// lastRun returns the number of the latest record, or 0.
func (j *job) lastRun() (last int, err error) {
	entries, err := os.ReadDir(j.config.Path(runsDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	for _, entry := range entries {
		var number int
		if _, err := fmt.Sscanf(entry.Name(), recordName, &number); err == nil {
			last = max(last, number)
		}
	}
	return last, nil
}

// beginRecord saves the record before any work, so a run that is killed leaves one too.
func (j *job) beginRecord() error {
	last, err := j.lastRun()
	if err != nil {
		return err
	}
	var previous Record
	if readJSON(j.recordPath(last), &previous) == nil && previous.Status == Running {
		j.warn(Interrupted, "run %d did not finish; this one takes up its work", last)
	}
	j.record.Number, j.record.Status = last+1, Running
	return durable.WriteJSON(j.recordPath(j.record.Number), j.record)
}

func (j *job) endRecord(err error) error {
	if err == nil {
		j.forgetMissingFiles()
		j.closeNight()
		err = j.save()
	}
	err = errors.Join(append(j.faults, err)...)
	for _, kind := range []string{manifest.Locator, manifest.Classifier} {
		if live := j.live(kind); live != nil && !live.Retired {
			j.record.Live[kind] = live.ModelID
		}
	}
	j.record.Status, j.record.Seconds = Succeeded, time.Since(j.record.Started).Seconds()
	if err != nil {
		j.record.Status, j.record.Error = Failed, err.Error()
	}
	return cmp.Or(err, durable.WriteJSON(j.recordPath(j.record.Number), j.record))
}

func (j *job) recordPath(number int) string {
	return j.config.Path(runsDir, fmt.Sprintf(recordName, number))
}

// WarningLines returns the warnings, a line each.
func (r *Record) WarningLines() string {
	var lines strings.Builder
	for _, warning := range r.Warnings {
		fmt.Fprintf(&lines, "Warning: %s (%s)\n", warning.Message, warning.Flag)
	}
	return lines.String()
}

func (r *Record) String() string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, s := range r.Stages {
		switch {
		case s.Ran:
			fmt.Fprintf(columns, "%s\t%.1f s\t%s\n", s.Name, s.Seconds, strings.ReplaceAll(strings.TrimSpace(fmt.Sprint(s.Summary)), "\n", "\n\t\t"))
		case s.Reason != "":
			fmt.Fprintf(columns, "%s\twould run\t%s\n", s.Name, s.Reason)
		default:
			fmt.Fprintf(columns, "%s\tup to date\t\n", s.Name)
		}
	}
	_ = columns.Flush() // a Builder does not fail
	text.WriteString(r.WarningLines())
	if r.Status == Succeeded {
		fmt.Fprintf(&text, "Run %d took %.1f s. Its results are in %s\n", r.Number, r.Seconds, r.Out)
	}
	return text.String()
}
