package geo

import (
	"math"
	"testing"
)

// The expected distances are arcs of a great circle, worked from the radius.
func TestKm(t *testing.T) {
	for _, c := range []struct {
		name    string
		a, b    Point
		degrees float64
	}{
		{"along a meridian", Point{41, -87}, Point{42, -87}, 1},
		{"across the antimeridian", Point{0, 179.5}, Point{0, -179.5}, 1},
		{"over the pole", Point{89, 10}, Point{89, -170}, 2},
		{"antipodes", Point{30, 20}, Point{-30, -160}, 180},
	} {
		if got, want := Km(c.a, c.b), c.degrees*math.Pi/180*6371.0088; math.Abs(got-want) > 1e-3 {
			t.Errorf("%s: %v km, want %v", c.name, got, want)
		}
	}
}

func TestValid(t *testing.T) {
	for point, want := range map[Point]bool{{}: false, {0, 1}: true, {91, 0}: false, {1, -181}: false, {math.NaN(), 1}: false, {-90, 180}: true} {
		if point.Valid() != want {
			t.Errorf("%v: valid is %v", point, !want)
		}
	}
}

func TestRounded(t *testing.T) {
	if got := (Point{41.8824, -87.6276}).Rounded(); got != (Point{41.88, -87.63}) {
		t.Errorf("got %v", got)
	}
}

func TestBoxAcrossTheAntimeridian(t *testing.T) {
	box := Box{West: 179, South: -17, East: -178, North: -16}
	if !box.Contains(Point{-16.5, -179}) || box.Contains(Point{-16.5, 0}) {
		t.Error("it holds the wrong side of the Earth")
	}
	if got := box.Centre(); got != (Point{-16.5, -179.5}) {
		t.Errorf("centre %v", got)
	}
	if got := box.Clamp(Point{-20, 170}); got != (Point{-17, 179}) {
		t.Errorf("clamped to %v", got)
	}
	if wide := (Box{West: 179, South: 0, East: 179.999, North: 1}).Widened(5); !wide.Contains(Point{0.5, -179.99}) || wide.Contains(Point{0.5, -179.9}) {
		t.Errorf("widened to %v", wide)
	}
}
