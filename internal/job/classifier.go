package job

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/labels"
	"github.com/tweetloc/tweetloc/features/ngram"
	"github.com/tweetloc/tweetloc/models/classifier"
	"github.com/tweetloc/tweetloc/models/manifest"
	"github.com/tweetloc/tweetloc/training/classifiers"
)

// leastIncidents must be among the texts that a classifier is judged on, or its F1 is chance.
const leastIncidents = 10

func (j *job) trainClassifier(paths []string) stage {
	s := j.training(manifest.Classifier, nil, func(ctx context.Context) (string, error) {
		hashes, err := j.hashFiles(ctx, paths)
		contents := make([]string, len(hashes))
		for i, hash := range hashes {
			contents[i] = hash.Hash
		}
		return digest(contents, j.config.Ingest.Labels, j.config.Classifier.Settings), err
	}, func(ctx context.Context, verdict *Verdict) error {
		labelled, _, err := labels.Read(ctx, paths, j.config.Ingest.Labels)
		if err != nil {
			return inSection("ingest.labels", err)
		}
		for _, path := range paths {
			name := j.config.relative(path)
			j.record.Inputs = append(j.record.Inputs, Input{"labels", name, j.state.Hashes[name].Bytes, j.state.Hashes[name].Hash})
		}
		if live := j.live(manifest.Classifier); live != nil && !j.usable(live) {
			j.lineage(manifest.Classifier).Live = 0
		}
		return j.survive(ctx, manifest.Classifier, verdict, j.proposeClassifier(ctx, labelled, verdict))
	})
	live := j.live(manifest.Classifier)
	s.dispensable = live != nil && j.usable(live)
	return s
}

// proposeClassifier judges a candidate on texts that neither it nor the live model was trained on.
// When too few are new, as after a change of settings, it compares their cross-validated scores.
func (j *job) proposeClassifier(ctx context.Context, labelled []table.Labelled, verdict *Verdict) error {
	live := j.live(manifest.Classifier)
	exemption, err := exempt(j, live, j.otherClassifierTask)
	if err != nil {
		return err
	}
	var known, unseen []table.Labelled
	if exemption == "" {
		trainedOn, err := j.readExamples(live)
		if err != nil {
			return err
		}
		known, unseen = holdBackTexts(labelled, trainedOn, j.config.Classifier.Label)
	}
	model, summary, err := classifiers.Train(ctx, labelled, j.config.Classifier.Settings)
	if err != nil {
		return untrainable{err}
	}
	verdict.Training, verdict.Candidate, verdict.Judged = summary, summary.HeldBack.F1, summary.HeldBack.Examples
	judge := func(*manifest.Model) (float64, error) { return live.Score, nil }
	if len(unseen) > 0 {
		judge = func(saved *manifest.Model) (float64, error) {
			loaded, err := classifier.Load(saved, classifier.Options{})
			if err != nil {
				return 0, err
			}
			return classifiers.Judge(loaded, unseen).F1, nil
		}
		candidate, _, err := classifiers.Train(ctx, known, j.config.Classifier.Settings)
		if err != nil {
			return untrainable{err}
		}
		verdict.Judged = len(unseen)
		if verdict.Candidate, err = judge(candidate); err != nil {
			return err
		}
	}
	if err := j.gate(verdict, live, exemption, judge); err != nil || !verdict.Promoted {
		return err
	}
	settings, err := json.Marshal(j.config.Classifier.Settings)
	if err != nil {
		return err
	}
	return j.promote(&Version{Kind: manifest.Classifier, Score: summary.HeldBack.F1, Settings: settings}, model, examplesOf(labelled, textHash))
}

// otherClassifierTask says why the live classifier, whatever its F1, is not what the config asks for.
func (j *job) otherClassifierTask(live classifiers.Settings) string {
	switch wanted := j.config.Classifier.Settings; {
	case wanted.Label != live.Label || !slices.Equal(wanted.Only, live.Only):
		return "the labels to find have changed, so the scores cannot be compared"
	case wanted.TargetPrecision != live.TargetPrecision || wanted.ExpectedRate != live.ExpectedRate:
		return "the threshold's goal has changed, so the scores cannot be compared"
	}
	return ""
}

// textHash is the same for copies of a text, so none is judged by a model that has seen another.
func textHash(l table.Labelled) uint64 { return xxh3.HashString(ngram.Gist(l.Text)) }

// holdBackTexts sets aside half of the texts that are new, or none if that is too few to judge on.
func holdBackTexts(labelled []table.Labelled, trainedOn examples, incident string) (rest, unseen []table.Labelled) {
	for _, l := range labelled {
		if hash := textHash(l); hash%2 == 0 && !trainedOn.has(hash) {
			unseen = append(unseen, l)
		} else {
			rest = append(rest, l)
		}
	}
	incidents := slices.DeleteFunc(slices.Clone(unseen), func(l table.Labelled) bool { return l.Label != incident })
	if len(unseen) < leastJudged || len(incidents) < leastIncidents {
		return labelled, nil
	}
	return rest, unseen
}
