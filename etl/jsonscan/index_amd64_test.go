//go:build !purego

package jsonscan

import (
	"slices"
	"strings"
	"testing"
)

func TestKernelsMatchTheirPortableTwins(t *testing.T) {
	if !hasAVX2 {
		t.Skip("no AVX2")
	}
	kernels := []kernel{scanAVX2}
	if hasAVX512 {
		kernels = append(kernels, scanAVX512)
	}
	var want, got Parser
	got.nodes = make([]node, 100)
	quick := 0
	check := func(text string) {
		want.text, got.text = text, text
		want.findPortable(text)
		for i, scan := range kernels {
			if got.findWith(scan, text); !slices.Equal(got.quotes, want.quotes) || !slices.Equal(got.suspects, want.suspects) {
				t.Fatalf("kernel %d marks %q wrongly", i, text)
			}
		}
		if got.buildQuickly() {
			if quick++; want.build() >= 0 || !slices.Equal(got.nodes, want.nodes) {
				t.Fatalf("%q: got nodes %v, want %v", text, got.nodes, want.nodes)
			}
		}
	}
	mutations(20_000, check)
	check(strings.Repeat(seeds[1], 200))
	check(strings.Repeat(`"`, strideBytes+100))
	if quick < 1000 {
		t.Errorf("only %d texts took the quick way", quick)
	}
}
