//go:build !purego

package poly

import "sync"

// fastest returns the vector kernels if the processor and the system support
// them. It waits to be called, as a virtual machine is slow to answer.
var fastest = sync.OnceValue(func() kernels {
	const (
		featureLeaf  = 7
		canAskSystem = 1 << 27              // OSXSAVE
		instructions = 1<<8 | 1<<16 | 1<<21 // BMI2, AVX512F and AVX512IFMA
		registers    = 0xe6                 // XMM, YMM, masks and ZMM
	)
	leaves, _, _ := cpuid(0)
	_, _, basic := cpuid(1)
	_, features, _ := cpuid(featureLeaf)
	if leaves < featureLeaf || basic&canAskSystem == 0 || features&instructions != instructions || savedRegisters()&registers != registers {
		return portable
	}
	return kernels{splitVector, joinVector, convolveVector}
})

func cpuid(leaf uint32) (a, b, c uint32)

func savedRegisters() uint32

//go:noescape
func splitVector(m *modulus, a []uint64, quarter, n int, w, u, v uint64)

//go:noescape
func joinVector(m *modulus, a []uint64, quarter, n int, w, u, v uint64)

//go:noescape
func convolveVector(m *modulus, x, y []uint64, w uint64)
