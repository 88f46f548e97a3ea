package job_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/sample"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/durable"
	"github.com/tweetloc/tweetloc/internal/durable/faults"
	"github.com/tweetloc/tweetloc/internal/job"
	"github.com/tweetloc/tweetloc/models/manifest"
)

var everyFault = flag.Bool("every-fault", false, "fail every write, sync and rename of the job in each way, not a sample of them")

const sampledFaults = 6 // of each night

// twoNights calls test before each of two nights, which it must leave the site to run.
// The second brings a new day, late tweets of the first, and a delete.
func twoNights(t *testing.T, test func(*site)) {
	s := newSite(t, sample.Settings{Tweets: 2600, Days: 2}, "[models]\nmargin = 1\n")
	first := s.day(0)
	s.writeDump(0, first[20:])
	test(s)
	s.run(job.Options{})
	s.writeDump(1, append(s.day(1), first[:20]...))
	doomed := first[20+slices.IndexFunc(first[20:], func(t table.Tweet) bool { return t.Point.Valid() })]
	s.write("dumps/deletes.jsonl", fmt.Sprintf(`{"delete":{"status":{"id_str":%q}}}`+"\n", doomed.ID))
	test(s)
}

func (s *site) clone(t *testing.T) *site {
	clone := &site{t, t.TempDir(), s.city}
	check(t, os.CopyFS(clone.dir, os.DirFS(s.dir)))
	return clone
}

// wholeness returns an error unless every table and model can be read, and no table holds an id twice.
func (s *site) wholeness() error {
	for name, key := range map[string]string{"tweets": "tweet_id", "crashes": "crash_id", "geotagged": "tweet_id", "located": "tweet_id", "incident_tweets": "tweet_id", "links": "", "incidents": ""} {
		seen := map[string]bool{}
		for _, part := range must(dataset.Parts(s.path("out", name))) {
			for record, err := range part.Records(context.Background(), key) {
				if err != nil {
					return err
				}
				id := table.NewReader(record).Strings(key)
				for i := range int(record.NumRows()) {
					if seen[id(i)] && key != "" {
						return fmt.Errorf("%s holds %s twice", name, id(i))
					}
					seen[id(i)] = true
				}
			}
		}
	}
	for _, kind := range []string{manifest.Locator, manifest.Classifier} {
		if dir := s.path("out/models", kind); durable.Exists(dir) {
			if _, err := manifest.Open(dir, kind); err != nil {
				return err
			}
		}
	}
	return nil
}

// outcome is the content of every file that must not depend on what befell a run.
func (s *site) outcome() map[string]string {
	contents := map[string]string{}
	for _, name := range s.files() {
		switch {
		case strings.HasPrefix(name, "runs/0"):
		case name == "_state.json" || name == "report.html" || strings.Contains(name, "/_"):
			contents[name] = "present"
		default:
			contents[name] = string(must(os.ReadFile(s.path("out", name))))
		}
	}
	return contents
}

func TestFaultsLeaveAllWholeAndTheNextRunFinishes(t *testing.T) {
	twoNights(t, func(start *site) {
		clean := start.clone(t)
		operations := clean.runWatched()
		want := clean.outcome()
		step := operations / sampledFaults
		if *everyFault {
			step = 1
		}
		for n := int64(1) + step/2; n <= operations; n += step {
			for way, disturb := range disturbances {
				if !*everyFault && int(n/step)%len(disturbances) != way {
					continue
				}
				t.Run(fmt.Sprintf("%s at %d", disturb.name, n), func(t *testing.T) {
					s := start.clone(t)
					disturb.run(s, n)
					check(t, s.wholeness())
					s.run(job.Options{})
					got := s.outcome()
					for _, name := range append(s.files(), clean.files()...) {
						if got[name] != want[name] {
							t.Fatalf("%s differs from an undisturbed run's", name)
						}
					}
				})
			}
		}
	})
}

// runWatched runs the job, looking at the output as a reader would before each step that could change it, and counts the operations.
func (s *site) runWatched() (operations int64) {
	var watching sync.Mutex
	defer durable.Inject(func(operation, path string) error {
		watching.Lock()
		defer watching.Unlock()
		operations++
		if visible := operation == "rename" || operation == "remove" || operation == "exchange"; visible && !strings.Contains(path, "_staging") && !strings.Contains(path, ".tweetloc-") {
			if err := s.wholeness(); err != nil {
				s.t.Errorf("before the %s of %s: %v", operation, path, err)
			}
		}
		return nil
	})()
	s.run(job.Options{})
	return operations
}

var disturbances = []struct {
	name string
	run  func(s *site, operation int64)
}{
	{"kill", func(s *site, n int64) { s.runWith(faults.Fault{Operation: n, Kill: true}) }},
	{"full disk", func(s *site, n int64) { s.runWith(faults.Fault{Operation: n}) }},
	{"Ctrl-C", func(s *site, n int64) {
		ctx, cancel := context.WithCancel(s.t.Context())
		defer cancel()
		var count atomic.Int64
		defer durable.Inject(func(string, string) error {
			if count.Add(1) == n {
				cancel()
			}
			return nil
		})()
		if _, err := job.Run(ctx, s.config(), job.Options{}); err != nil && !errors.Is(err, context.Canceled) {
			s.t.Errorf("got %v", err)
		}
	}},
}

func (s *site) runWith(fault faults.Fault) {
	reached, err := fault.During(func() error {
		_, err := job.Run(s.t.Context(), s.config(), job.Options{})
		return err
	})
	if reached && !errors.Is(err, faults.ErrInjected) {
		s.t.Errorf("the run did not report its fault: %v", err)
	}
}
