// Package optimise minimises smooth functions of many parameters by limited-memory BFGS.
//
// Parameters are float32, because the time and memory of a large model go into moving them.
// The result is the same at any thread count, provided that the objective's is.
package optimise

import (
	"cmp"
	"context"
	"errors"
	"math"
)

// Objective returns the loss at the given parameters and overwrites gradient with its gradient there.
type Objective func(parameters, gradient []float32) (loss float64)

// Settings say when to stop. The zero value gives the defaults.
type Settings struct {
	// Iterations is the most steps taken (default 100).
	Iterations int
	// Tolerance ends the search once three steps running each lower the loss by less than this share (default 1e-4).
	Tolerance float64
	// Curvature optionally estimates each parameter's second derivative, up to a common factor.
	// It must be positive. It saves most of the steps when parameters differ in scale.
	Curvature []float32
	// AfterStep, if set, sees the parameters after each step, and ends the search by returning false.
	AfterStep func(parameters []float32) bool
}

const (
	smallStepsToStop = 3
	halvings         = 25
	// sufficientDecrease is Armijo's constant.
	sufficientDecrease = 1e-4
)

// Minimise moves parameters from their starting values to a local minimum of the objective.
// It needs memory for 14 copies of them.
func Minimise(ctx context.Context, objective Objective, parameters []float32, settings Settings) error {
	size := len(parameters)
	gradient, direction := make([]float32, size), make([]float32, size)
	loss := objective(parameters, gradient)
	if math.IsNaN(loss) || math.IsInf(loss, 0) {
		return errors.New("the loss is not a finite number: the features may hold NaN or infinite values")
	}
	past := history{curvature: settings.Curvature}
	smallSteps := 0
	for range cmp.Or(settings.Iterations, 100) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		slope := past.descend(direction, gradient)
		if slope >= 0 {
			break
		}
		next := past.spare(size)
		copyTo(next.move, parameters)
		copyTo(next.change, gradient)
		lower, found := search(objective, parameters, gradient, next.move, direction, loss, slope)
		if !found {
			copyTo(parameters, next.move)
			break
		}
		past.remember(next, parameters, gradient)
		if smallSteps++; loss-lower > cmp.Or(settings.Tolerance, 1e-4)*math.Abs(loss) {
			smallSteps = 0
		}
		loss = lower
		if settings.AfterStep != nil && !settings.AfterStep(parameters) || smallSteps == smallStepsToStop {
			break
		}
	}
	return nil
}

// search backtracks along direction from start until the loss has fallen enough, and leaves parameters and gradient there.
func search(objective Objective, parameters, gradient, start, direction []float32, startLoss, slope float64) (loss float64, found bool) {
	length := 1.0
	for range halvings {
		inPieces(len(start), func(from, to int) {
			copy(parameters[from:to], start[from:to])
			addScaled(parameters[from:to], length, direction[from:to])
		})
		if loss = objective(parameters, gradient); loss < startLoss+sufficientDecrease*length*slope {
			return loss, true
		}
		if -length*slope < 1e-7*math.Abs(startLoss) {
			break // float32 cannot show so small a gain
		}
		// The minimum of the parabola through what is known, kept within reason.
		shrink := -slope * length / (2 * (loss - startLoss - slope*length))
		if math.IsNaN(shrink) {
			shrink = 0
		}
		length *= max(0.1, min(0.5, shrink))
	}
	return startLoss, false
}
