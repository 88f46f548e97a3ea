package partition_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/training/partition"
)

func TestDivideByHand(t *testing.T) {
	points := []geo.Point{{Lat: 10, Lon: 10}, {Lat: 11, Lon: 11}, {Lat: 10.5, Lon: 13}, {Lat: 11, Lon: 17}, {Lat: 12, Lon: 18}}
	for grid, want := range map[partition.Grid][]partition.Leaf{
		partition.Quadtree: {{0, 2}, {1}, {3, 4}},
		partition.KDTree:   {{0, 1}, {2}, {3, 4}},
		partition.Uniform:  {{0, 2}, {1}, {3, 4}},
	} {
		if got := partition.Divide(points, grid, 2); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %v, want %v", grid, got, want)
		}
	}
	if got, want := (partition.Leaf{0, 2, 4}).Median(points), (geo.Point{Lat: 10.5, Lon: 13}); got != want {
		t.Errorf("the median is %v, want %v", got, want)
	}
}

func TestTreesKeepEveryPointAndOverflowOnlyOnOneSpot(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		points, bucket, spots := make([]geo.Point, 1+random.IntN(400)), 1+random.IntN(30), 1+random.IntN(30)
		for i := range points {
			points[i] = geo.Point{Lat: 40 + float64(random.IntN(spots))/10, Lon: -100 + float64(random.IntN(1+spots/2))}
		}
		for _, grid := range partition.Grids {
			leaves := partition.Divide(points, grid, bucket)
			if all := slices.Sorted(slices.Values(slices.Concat(leaves...))); len(all) != len(points) || len(slices.Compact(all)) != len(points) {
				t.Fatalf("seed %d: %s loses or repeats points", seed, grid)
			}
			leafAt := map[geo.Point]int{}
			for i, label := range partition.Labels(leaves, len(points)) {
				leaf := leaves[label]
				if other, seen := leafAt[points[i]]; seen && other != label {
					t.Fatalf("seed %d: %s parts equal points", seed, grid)
				}
				if leafAt[points[i]] = label; grid != partition.Uniform && len(leaf) > bucket && points[i] != points[leaf[0]] {
					t.Fatalf("seed %d: %s has %d points in a bucket of %d", seed, grid, len(leaf), bucket)
				}
			}
		}
	}
}
