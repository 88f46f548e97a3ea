package locators

import (
	"context"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/text"
	"github.com/tweetloc/tweetloc/internal/usage"
	"github.com/tweetloc/tweetloc/models/cellbayes"
	"github.com/tweetloc/tweetloc/models/locator"
)

// maxKernelKm bounds the size of the spread counts, which grows with the kernel's area.
const maxKernelKm = 3

// CellSettings shape the methods naive-bayes and kl.
type CellSettings struct {
	KernelKm  float64 `toml:"kernel" json:"kernel,omitempty" name:"kernel" placeholder:"KM" help:"naive-bayes, kl: spread counts to nearby cells by a Gaussian of this deviation (default: none)."`
	Smoothing float64 `toml:"smoothing" json:"smoothing,omitempty" placeholder:"X" help:"naive-bayes, kl, quadtree's Bayes: add this to every count (default: tuned; 1 in a quadtree)."`
}

func (s CellSettings) check() error {
	if !(s.KernelKm >= 0 && s.KernelKm <= maxKernelKm) {
		return usage.Errorf("--kernel is %v: it must be from 0 to %d km", s.KernelKm, maxKernelKm)
	}
	if s.Smoothing != 0 && !(s.Smoothing >= 1e-9 && s.Smoothing <= 1e3) {
		return usage.Errorf("--smoothing is %v: it must be from 1e-9 to 1000", s.Smoothing)
	}
	return nil
}

func fitNaiveBayes(ctx context.Context, task *fitting) (locator.Method, error) {
	return fitCells(ctx, task, cellbayes.Settings{KernelKm: task.KernelKm})
}

func fitKL(ctx context.Context, task *fitting) (locator.Method, error) {
	return fitCells(ctx, task, cellbayes.Settings{KL: true, KernelKm: task.KernelKm})
}

// fitCells tunes the smoothing on the mean error, as the thesis tunes its retrieval models.
func fitCells(ctx context.Context, task *fitting, settings cellbayes.Settings) (locator.Method, error) {
	choices := []float64{0.001, 0.01, 0.1, 1}
	if task.Smoothing > 0 {
		choices = []float64{task.Smoothing}
	}
	counts := cellbayes.Count(corpus.New(task.past, text.Stems))
	_, method, err := bestOf(ctx, task, choices, geo.Km, func(smoothing float64) (locator.Method, error) {
		settings.Smoothing = smoothing
		return locator.NewCellClassifier(counts, settings), nil
	})
	return method, err
}

func fitConstant(_ context.Context, task *fitting) (locator.Method, error) {
	return locator.NewConstant(task.past, task.RadiusKm), nil
}
