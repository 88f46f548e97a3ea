package job

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/tweetloc/tweetloc/models/manifest"
)

const (
	// leastJudged examples must be new to both models, or the gate waits for more.
	leastJudged = 50
	mostJudged  = 5000
	// collapse is the share of its own earlier score below which the live model makes the new examples suspect.
	collapse = 0.5
)

// Verdict is what became of a candidate model.
type Verdict struct {
	Promoted bool   `json:"promoted"`
	Reason   string `json:"reason"`
	// Judged counts the examples on which the scores were measured.
	Judged    int     `json:"judged"`
	Candidate float64 `json:"candidate_score"`
	Live      float64 `json:"live_score"`
	// Suspect is set when the new examples, and not the candidate, seem to be at fault.
	Suspect bool `json:"suspect_examples"`
	// Rebuilt is set when the live model was trained again, without tweets that were deleted.
	Rebuilt bool   `json:"rebuilt"`
	InUse   string `json:"in_use"`
	// Training is the candidate's own summary.
	Training fmt.Stringer `json:"training,omitempty"`
}

func (v Verdict) String() string {
	text := fmt.Sprintf("%s stays live: %s", v.InUse, v.Reason)
	if v.Promoted {
		text = fmt.Sprintf("%s goes live: %s", v.InUse, v.Reason)
	}
	if v.Rebuilt {
		text += "; it was trained again from its tweets that remain"
	}
	return text
}

// training makes the stage that trains a kind of model, given a digest of its examples and settings.
func (j *job) training(kind string, after []string, reads func(context.Context) (string, error), train func(context.Context, *Verdict) error) stage {
	s := stage{name: "train " + kind, after: after}
	var now string
	s.plan = func(ctx context.Context) (_ string, err error) {
		now, err = reads(ctx)
		switch live := j.live(kind); {
		case live == nil:
			return neverRun, err
		case !j.usable(live):
			return "the live version must be trained again", err
		case j.options.Promote:
			return "--promote was given", err
		case now != j.state.Done[s.name]:
			return "its examples or settings changed", err
		}
		return "", err
	}
	s.run = func(ctx context.Context) (fmt.Stringer, error) {
		var verdict Verdict
		if err := train(ctx, &verdict); err != nil {
			return nil, err
		}
		// Promotion and pruning change what reads covers.
		done, err := reads(ctx)
		if err != nil {
			return nil, err
		}
		j.state.Done[s.name], verdict.InUse = done, j.live(kind).name()
		return verdict, j.commitVersions()
	}
	return s
}

// exempt returns why a candidate goes live unjudged, or "". Besides the first and a forced one, that is one whose
// settings give it another task than the live model's: otherTask says so, given those of the live model.
func exempt[S any](j *job, live *Version, otherTask func(S) string) (string, error) {
	if live == nil {
		return "it is the first", nil
	} else if j.options.Promote {
		return "--promote was given", nil
	}
	var settings S
	if err := json.Unmarshal(live.Settings, &settings); err != nil {
		return "", fmt.Errorf("the settings of %s: %w", live.name(), err)
	}
	return otherTask(settings), nil
}

// gate decides on a candidate whose score is in the verdict; judge scores the live model on the same examples.
func (j *job) gate(v *Verdict, live *Version, exemption string, judge func(*manifest.Model) (float64, error)) error {
	if exemption != "" {
		v.Promoted, v.Reason = true, exemption
		return nil
	}
	model, err := j.openVersion(live)
	if err != nil {
		return err
	}
	if v.Live, err = judge(model); err != nil {
		return err
	}
	if v.Suspect, err = j.suspect(v, live, judge); err != nil {
		return err
	}
	scores := fmt.Sprintf("the candidate scores %.3f and the live model %.3f on %d examples", v.Candidate, v.Live, v.Judged)
	switch margin := j.config.Models.Margin; {
	case v.Judged < leastJudged/2:
		v.Reason = fmt.Sprintf("only %d of the newest examples could be judged, as the rest repeat older ones or lie on a town's centre", v.Judged)
	case v.Suspect:
		v.Reason = fmt.Sprintf("the new examples look wrong: %s, where the live model once scored %.3f; if they are right, give --promote", scores, live.Score)
	case v.Candidate < v.Live-margin:
		v.Reason = fmt.Sprintf("%s, which is worse by more than the margin of %g; --promote takes it all the same", scores, margin)
	default:
		v.Promoted, v.Reason = true, scores
	}
	if !v.Promoted {
		j.warn(Rejected, "the %s's candidate was rejected: %s", live.Kind, v.Reason)
	}
	return nil
}

// suspect guards against new examples that are all wrong in one way, such as a dump with shifted points, on which a
// candidate that learnt the fault would win. They are suspect if the live model collapses on them, and every older one too:
// if one of those still does well, the fault is the live model's, which must not keep itself live by it.
func (j *job) suspect(v *Verdict, live *Version, judge func(*manifest.Model) (float64, error)) (bool, error) {
	if !collapsed(v.Live, live.Score, v.Judged) {
		return false, nil
	}
	for _, older := range j.lineage(live.Kind).Versions {
		if older.Number >= live.Number || older.Score == 0 || !j.usable(older) {
			continue
		}
		model, err := j.openVersion(older)
		if err != nil {
			return false, err
		}
		if score, err := judge(model); err != nil || score >= collapse*older.Score {
			return false, err
		}
	}
	return true, nil
}

// collapsed reports whether a score on n examples is far below the earlier one, and by over three standard errors.
func collapsed(score, earlier float64, n int) bool {
	return score < collapse*earlier && earlier-score > 3*math.Sqrt(earlier*(1-earlier)/float64(n))
}

// survive turns a candidate's failure into a warning, if there is a live model to go on with.
func (j *job) survive(ctx context.Context, kind string, verdict *Verdict, err error) error {
	if live := j.live(kind); err == nil || live == nil || ctx.Err() != nil || !errors.As(err, new(untrainable)) {
		return inSection(kind, err)
	}
	verdict.Promoted, verdict.Reason = false, "no candidate could be trained: "+err.Error()
	j.warn(Rejected, "the live %s stays, as %s", kind, verdict.Reason)
	return nil
}

// untrainable marks an error that comes from the examples, and not from the disk.
type untrainable struct{ error }

func (u untrainable) Unwrap() error { return u.error }

func sameJSON(a, b json.RawMessage) bool { return digest(a) == digest(b) }
