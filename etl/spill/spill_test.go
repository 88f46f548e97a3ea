package spill

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestSortsAtAnyBudget(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 1))
	for _, budget := range []int{5000, 200_000, 1 << 30} {
		s := Sorter{Dir: t.TempDir(), Budget: budget}
		var want, got []Record
		for i := range 10_000 {
			r := Record{chance.Uint64N(3000), strings.Repeat("x", chance.IntN(50))}
			add := s.AddOne
			if want = append(want, r); i%7 == 0 {
				add = func(r Record) error { return s.Add([]Record{r}) }
			}
			if err := add(r); err != nil {
				t.Fatal(err)
			}
		}
		for r, err := range s.Sorted() {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, r)
		}
		if Sort(want); !slices.Equal(got, want) {
			t.Errorf("budget %d: %d records are not the %d added, in order", budget, len(got), len(want))
		}
		if left, _ := os.ReadDir(s.Dir); len(left) > 0 {
			t.Errorf("budget %d: left %v", budget, left)
		}
	}
}
