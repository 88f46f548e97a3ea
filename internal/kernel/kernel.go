// Package kernel holds the inner loops of tree training and scoring. Each has a portable version in Go, and
// on amd64 a version in assembly, chosen at run time, that gives the same bits.
package kernel

//go:generate go run -C gen . -out ../kernel_amd64.s -stubs ../stubs_amd64.go -pkg kernel

// instructions is a level of support, each including those before it.
type instructions int

const (
	portable instructions = iota
	avx2
	avx512
)
