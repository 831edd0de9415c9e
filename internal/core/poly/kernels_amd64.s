//go:build !purego

// The kernels of kernels.go, eight residues at a time, with AVX-512 IFMA.

#include "go_asm.h"
#include "textflag.h"

#define P       Z16
#define TWO_P   Z17
#define INVERSE Z18
#define W       Z19
#define WQ      Z20
#define U       Z21
#define UQ      Z22
#define V       Z23
#define VQ      Z24

// Z13, Z14, R8 and R9 are the macros' scratch.

#define MODULUS(m) \
	VPBROADCASTQ modulus_p(m), P \
	VPADDQ       P, P, TWO_P     \
	VPBROADCASTQ modulus_inverse(m), INVERSE

#define TWIDDLE(from, w, quotient) \
	VPBROADCASTQ from, w                      \
	VPXORQ       quotient, quotient, quotient \
	VPMADD52LUQ  INVERSE, w, quotient

// MASK sets K1 to the first n lanes, or all eight.
#define MASK(n) \
	MOVL    $8, R8     \
	CMPQ    n, R8      \
	CMOVQLT n, R8      \
	MOVL    $255, R9   \
	BZHIL   R8, R9, R9 \
	KMOVW   R9, K1

// BELOW sets x to below(x, limit).
#define BELOW(x, limit) \
	VPSUBQ  limit, x, Z13 \
	VPMINUQ Z13, x, x

// SUB_MULTIPLE takes from high the top of the multiple of p that ends as x*q*p does.
#define SUB_MULTIPLE(x, q, high) \
	VPXORQ      Z13, Z13, Z13 \
	VPXORQ      Z14, Z14, Z14 \
	VPMADD52LUQ q, x, Z13     \
	VPMADD52HUQ P, Z13, Z14   \
	VPSUBQ      Z14, high, high

// TIMES sets out, which is not x, to twiddle{w, quotient}.times(x, p).
#define TIMES(x, w, quotient, out) \
	VMOVDQA64   P, out    \
	VPMADD52HUQ w, x, out \
	SUB_MULTIPLE(x, quotient, out)

// BUTTERFLY sets x to x+y, and difference to x-y+2p.
#define BUTTERFLY(x, y, difference) \
	VPADDQ TWO_P, x, difference      \
	VPSUBQ y, difference, difference \
	VPADDQ y, x, x

// The quarters are at SI, each BX bytes long. DX is 3*BX.
#define LOAD_QUARTERS \
	VMOVDQU64.Z (SI), K1, Z0       \
	VMOVDQU64.Z (SI)(BX*1), K1, Z1 \
	VMOVDQU64.Z (SI)(BX*2), K1, Z2 \
	VMOVDQU64.Z (SI)(DX*1), K1, Z3

#define STORE_QUARTERS(a0, a1, a2, a3) \
	VMOVDQU64 a0, K1, (SI)       \
	VMOVDQU64 a1, K1, (SI)(BX*1) \
	VMOVDQU64 a2, K1, (SI)(BX*2) \
	VMOVDQU64 a3, K1, (SI)(DX*1)

#define BLOCK_ARGUMENTS \
	MOVQ m+0(FP), AX         \
	MOVQ a_base+8(FP), SI    \
	MOVQ quarter+32(FP), BX  \
	MOVQ n+40(FP), CX        \
	SHLQ $3, BX              \
	LEAQ (BX)(BX*2), DX      \
	MODULUS(AX)              \
	TWIDDLE(w+48(FP), W, WQ) \
	TWIDDLE(u+56(FP), U, UQ) \
	TWIDDLE(v+64(FP), V, VQ)

// func splitVector(m *modulus, a []uint64, quarter, n int, w, u, v uint64)
TEXT ·splitVector(SB), NOSPLIT, $0-72
	BLOCK_ARGUMENTS

loop:
	MASK(CX)
	LOAD_QUARTERS
	BELOW(Z0, TWO_P)
	BELOW(Z1, TWO_P)
	TIMES(Z2, W, WQ, Z4)
	TIMES(Z3, W, WQ, Z5)
	BUTTERFLY(Z0, Z4, Z2)
	BUTTERFLY(Z1, Z5, Z3)
	BELOW(Z0, TWO_P)
	BELOW(Z2, TWO_P)
	TIMES(Z1, U, UQ, Z4)
	TIMES(Z3, V, VQ, Z5)
	BUTTERFLY(Z0, Z4, Z1)
	BUTTERFLY(Z2, Z5, Z3)
	STORE_QUARTERS(Z0, Z1, Z2, Z3)
	ADDQ $64, SI
	SUBQ $8, CX
	JG   loop
	VZEROUPPER
	RET

// func joinVector(m *modulus, a []uint64, quarter, n int, w, u, v uint64)
TEXT ·joinVector(SB), NOSPLIT, $0-72
	BLOCK_ARGUMENTS

loop:
	MASK(CX)
	LOAD_QUARTERS
	BUTTERFLY(Z0, Z1, Z4)
	BUTTERFLY(Z2, Z3, Z5)
	BELOW(Z0, TWO_P)
	BELOW(Z2, TWO_P)
	TIMES(Z4, U, UQ, Z1)
	TIMES(Z5, V, VQ, Z3)
	BUTTERFLY(Z0, Z2, Z4)
	BUTTERFLY(Z1, Z3, Z5)
	BELOW(Z0, TWO_P)
	BELOW(Z1, TWO_P)
	TIMES(Z4, W, WQ, Z2)
	TIMES(Z5, W, WQ, Z3)
	STORE_QUARTERS(Z0, Z1, Z2, Z3)
	ADDQ $64, SI
	SUBQ $8, CX
	JG   loop
	VZEROUPPER
	RET

// The frame holds x, reduced, at R10; wy at R11; and y, reduced, right after it
// at R12. There is room for whole vectors of a leaf of up to 16 words.
//
// func convolveVector(m *modulus, x, y []uint64, w uint64)
TEXT ·convolveVector(SB), NOSPLIT, $384-64
	MOVQ m+0(FP), AX
	MOVQ x_base+8(FP), DI
	MOVQ x_len+16(FP), DX
	MOVQ y_base+32(FP), SI
	MODULUS(AX)
	TWIDDLE(w+56(FP), W, WQ)
	LEAQ (SP), R10
	LEAQ 128(SP), R11
	LEAQ (R11)(DX*8), R12
	XORL BX, BX
	MOVQ DX, CX

prepare:
	MASK(CX)
	VMOVDQU64.Z (DI)(BX*1), K1, Z0
	VMOVDQU64.Z (SI)(BX*1), K1, Z1
	TIMES(Z1, W, WQ, Z2)
	BELOW(Z2, P)
	BELOW(Z0, TWO_P)
	BELOW(Z0, P)
	BELOW(Z1, TWO_P)
	BELOW(Z1, P)
	VMOVDQU64   Z0, (R10)(BX*1)
	VMOVDQU64   Z2, K1, (R11)(BX*1)
	VMOVDQU64   Z1, (R12)(BX*1)
	ADDQ        $64, BX
	SUBQ        $8, CX
	JG          prepare
	MOVQ        DX, CX

coefficients:
	VPXORQ    Z0, Z0, Z0 // the low parts of the products
	VMOVDQA64 P, Z1      // p, and the high parts
	MOVQ      R12, SI
	XORL      BX, BX

term:
	VPBROADCASTQ (R10)(BX*8), Z2
	VMOVDQU64    (SI), Z3
	VPMADD52LUQ  Z3, Z2, Z0
	VPMADD52HUQ  Z3, Z2, Z1
	SUBQ         $8, SI
	INCQ         BX
	CMPQ         BX, DX
	JL           term
	VPSRLQ       $const_residueBits, Z0, Z2
	VPADDQ       Z2, Z1, Z1
	SUB_MULTIPLE(Z0, INVERSE, Z1)
	BELOW(Z1, TWO_P)
	MASK(CX)
	VMOVDQU64    Z1, K1, (DI)
	ADDQ         $64, DI
	ADDQ         $64, R12
	SUBQ         $8, CX
	JG           coefficients
	VZEROUPPER
	RET
