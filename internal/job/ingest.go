package job

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/etl"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/source"
	"github.com/tweetloc/tweetloc/internal/durable"
)

// literally keeps the name of the config's folder from being read as a glob.
var literally = strings.NewReplacer("[", "[[]", "{", "[{]", "*", "[*]", "?", "[?]")

// findInputs returns the files that a config key names. A glob or folder may be empty once its table has been started, since dumps get rotated away.
// Before an input's first use, a missing file is more likely a slip in the config, and stops the run.
func (j *job) findInputs(key string, patterns []string) (paths []string, err error) {
	for _, pattern := range patterns {
		path := j.config.resolve(pattern)
		if !filepath.IsAbs(pattern) && strings.ContainsAny(pattern, "[{*?") && !durable.Exists(path) {
			path = filepath.Join(literally.Replace(j.config.dir), pattern)
		}
		found, err := source.Expand([]string{path})
		awaited := key == dataset.Crashes && durable.Exists(path) && errors.Is(err, source.ErrNoFiles) // police reports come days late
		switch started := len(j.state.Ingested[key]) > 0; {
		case err == nil:
		case !started && !awaited:
			return nil, fmt.Errorf("inputs.%s: %w", key, err)
		case errors.Is(err, source.ErrNoFiles):
			j.warn(NoFiles, "inputs.%s: no file matches %s", key, pattern)
		default:
			j.doWithout(pattern, fmt.Errorf("inputs.%s: %w", key, err))
		}
		for _, file := range found {
			if inside, err := filepath.Rel(j.config.Path(), file); err != nil || !filepath.IsLocal(inside) { // our own output is no input
				paths = append(paths, file)
			}
		}
	}
	return paths, nil
}

func (j *job) ingestTweets(paths []string) stage {
	return j.ingest(dataset.Tweets, paths, j.config.Ingest.Tweets, etl.IngestTweets)
}

func (j *job) ingestCrashes(paths []string) stage {
	return j.ingest(dataset.Crashes, paths, j.config.Ingest.Crashes, etl.IngestCrashes)
}

type ingester func(ctx context.Context, inputs []string, dir string, settings intake.Settings) (*etl.Summary, error)

// ingest makes a stage that adds the files whose content is new to a table. A file that was only renamed or touched is not new.
// When the settings change, all are new, and their rows replace those that they gave before.
func (j *job) ingest(name string, paths []string, settings intake.Settings, add ingester) stage {
	reading := settings
	reading.MaxBad = nil // it changes no row
	var fresh []string
	digests := map[string]string{}
	plan := func(ctx context.Context) (string, error) {
		hashes, err := j.hashFiles(ctx, paths)
		if err != nil {
			return "", err
		}
		if j.state.Ingested[name] == nil || !durable.Exists(j.config.Path(name)) {
			j.state.Ingested[name], j.state.ReadWith[name] = map[string]string{}, nil
		}
		settings.Earlier = j.readWith(name, settings)
		known := map[string]bool{}
		for _, content := range j.state.Ingested[name] {
			known[content] = true
		}
		for i, path := range paths {
			content, relative := digest(hashes[i].Hash, reading), j.config.relative(path)
			if digests[relative] = content; !known[content] {
				fresh = append(fresh, path)
				j.record.Inputs = append(j.record.Inputs, Input{name, relative, hashes[i].Bytes, hashes[i].Hash})
			}
		}
		if len(fresh) == 0 {
			maps.Copy(j.state.Ingested[name], digests)
			return "", nil
		}
		return fmt.Sprintf("%s new or changed, from %s on", plural(len(fresh), "file"), j.config.relative(fresh[0])), nil
	}
	return stage{name: "ingest " + name, plan: plan, run: func(ctx context.Context) (fmt.Stringer, error) {
		summary, err := add(ctx, fresh, j.config.Path(name), settings)
		if err != nil {
			return nil, inSection("ingest."+name, err)
		}
		j.noteIngest(name, summary)
		for _, bad := range summary.Unreadable {
			delete(digests, j.config.relative(bad.Path)) // so that each run tries it again
		}
		if maps.Copy(j.state.Ingested[name], digests); name == dataset.Tweets && len(j.state.Ingested[name]) == 0 {
			return nil, errNoTweets
		}
		return summary, nil
	}}
}

var errNoTweets = errors.New("no file of tweets could be read")

// readWith records the settings with which a table's files are about to be read, and returns those that they may have been read with before.
func (j *job) readWith(name string, settings intake.Settings) (earlier []intake.Settings) {
	settings.MaxBad = nil
	earlier = slices.DeleteFunc(j.state.ReadWith[name], func(s intake.Settings) bool { return digest(s) == digest(settings) })
	j.state.ReadWith[name] = append(earlier, settings)
	return earlier
}

// noteIngest records an ingest that followed readWith, and tells of the files that it found empty or unreadable.
func (j *job) noteIngest(name string, summary *etl.Summary) {
	if name == dataset.Tweets {
		j.countIntake(summary)
	} else if summary.New > 0 && (summary.Points == 0 || summary.NoTimeOfDay == summary.Rows) {
		j.warn(Unlinked, "the new crashes have no point in degrees, or no time of day, so none can be linked: if a column holds it, name that in columns under [ingest.crashes]")
	}
	if all := j.state.ReadWith[name]; len(summary.Unreadable) == 0 {
		j.state.ReadWith[name] = all[len(all)-1:]
	}
	if empty := summary.Empty; len(empty) > 0 {
		j.warn(EmptyFiles, "inputs.%s: %s held no records, from %s on", name, plural(len(empty), "file"), j.config.relative(empty[0]))
	}
	for _, bad := range summary.Unreadable {
		j.doWithout(j.config.relative(bad.Path), fmt.Errorf("ingest %s: %w", name, inSection("ingest."+name, bad)))
	}
}
