//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// level is what the kernels use. GODEBUG=cpu.avx512f=off or cpu.avx2=off lowers it.
var level = func() instructions {
	switch x86 := &cpu.X86; {
	case !x86.HasAVX2 || !x86.HasBMI2:
		return portable
	case x86.HasAVX512F && x86.HasAVX512BW && x86.HasAVX512DQ && x86.HasAVX512VL && x86.HasAVX512VBMI:
		return avx512
	}
	return avx2
}()
