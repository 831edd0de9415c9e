//go:build !purego

package poly

import "golang.org/x/sys/cpu"

// fastest returns the vector kernels if the processor and the system support them.
func fastest() kernels {
	if cpu.X86.HasBMI2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512IFMA {
		return kernels{splitVector, joinVector, convolveVector}
	}
	return portable
}

//go:noescape
func splitVector(m *modulus, a []uint64, quarter, n int, w, u, v uint64)

//go:noescape
func joinVector(m *modulus, a []uint64, quarter, n int, w, u, v uint64)

//go:noescape
func convolveVector(m *modulus, x, y []uint64, w uint64)
