package optimise

import "math"

// remembered is how many steps shape the next. More save few iterations and make each dearer.
const remembered = 6

// step is how the parameters moved in one iteration, and how the gradient changed with them.
type step struct {
	move, change []float32
	product      float64 // move · change
}

// history stands in for the inverse Hessian.
type history struct {
	steps     []step // oldest first
	unused    step
	curvature []float32
	scale     float64 // of the newest step, relative to curvature
}

// descend sets direction to the quasi-Newton step by the two-loop recursion, and returns the loss's slope along it.
func (h *history) descend(direction, gradient []float32) (slope float64) {
	var shares [remembered]float64
	// Each pass ends with the dot product that the next one needs, while its piece is still in the cache.
	pass := func(with []float32, update func(piece []float32, from, to int)) float64 {
		return Sum(len(direction), pieceSize, func(from, to int) float64 {
			update(direction[from:to], from, to)
			return Dot(direction[from:to], with[from:to])
		})
	}
	update := func(piece []float32, from, to int) {
		clear(piece)
		addScaled(piece, -1, gradient[from:to])
	}
	for i := len(h.steps) - 1; i >= 0; i-- {
		shares[i] = pass(h.steps[i].move, update) / h.steps[i].product
		update = func(piece []float32, from, to int) { addScaled(piece, -shares[i], h.steps[i].change[from:to]) }
	}
	if len(h.steps) == 0 {
		h.scale = 1
		if h.curvature == nil {
			h.scale = 1 / max(1, math.Sqrt(h.squaredLength(gradient)))
		}
	}
	lastBackward := update
	update = func(piece []float32, from, to int) {
		lastBackward(piece, from, to)
		h.precondition(piece, from, float32(h.scale))
	}
	for i, past := range h.steps {
		excess := shares[i] - pass(past.change, update)/past.product
		update = func(piece []float32, from, to int) { addScaled(piece, excess, past.move[from:to]) }
	}
	return pass(gradient, update)
}

// precondition multiplies the piece of a vector that starts at from by scale over the curvature.
func (h *history) precondition(piece []float32, from int, scale float32) {
	if h.curvature == nil {
		blas.Sscal(len(piece), scale, piece, 1)
		return
	}
	for i, curvature := range h.curvature[from:][:len(piece)] {
		piece[i] *= scale / curvature
	}
}

// squaredLength measures a gradient, each square divided by its curvature.
func (h *history) squaredLength(gradient []float32) float64 {
	return Sum(len(gradient), pieceSize, func(from, to int) (sum float64) {
		if h.curvature == nil {
			return Dot(gradient[from:to], gradient[from:to])
		}
		for i, curvature := range h.curvature[from:to] {
			sum += float64(gradient[from+i] * gradient[from+i] / curvature)
		}
		return sum
	})
}

// spare returns room for one more step, forgetting the oldest if need be.
func (h *history) spare(size int) (room step) {
	switch {
	case h.unused.move != nil:
		room, h.unused = h.unused, step{}
	case len(h.steps) == remembered:
		room, h.steps = h.steps[0], h.steps[1:]
	default:
		room = step{move: make([]float32, size), change: make([]float32, size)}
	}
	return room
}

// remember records the step from the parameters and gradient that it holds to the given ones.
func (h *history) remember(s step, parameters, gradient []float32) {
	s.product = Sum(len(parameters), pieceSize, func(from, to int) float64 {
		move, change := s.move[from:to], s.change[from:to]
		subtractFrom(move, parameters[from:to])
		subtractFrom(change, gradient[from:to])
		return Dot(move, change)
	})
	if !(s.product > 0) { // the loss is not convex here, and the step would turn the next one uphill
		h.unused, h.scale = s, 2*h.scale
		return
	}
	h.steps, h.scale = append(h.steps, s), s.product/h.squaredLength(s.change)
}
