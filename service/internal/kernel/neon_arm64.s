#include "textflag.h"

// Throughout, R1 is a, R2 is b, R0 is dst and R3 the bytes left.

#define BITS_AND(a, b) VAND b, a, a
#define BITS_OR(a, b) VORR b, a, a
#define BITS_XOR(a, b) VEOR b, a, a
#define BITS_AND_NOT(a, b) VAND a, b, b; VEOR b, a, a

#define LOAD_A                                          \
	VLD1.P 64(R1), [V0.B16, V1.B16, V2.B16, V3.B16]

#define LOAD_WITH(OP)                                    \
	LOAD_A;                                          \
	VLD1.P 64(R2), [V4.B16, V5.B16, V6.B16, V7.B16]; \
	OP(V0.B16, V4.B16);                              \
	OP(V1.B16, V5.B16);                              \
	OP(V2.B16, V6.B16);                              \
	OP(V3.B16, V7.B16)

#define LOAD_BOTH LOAD_WITH(BITS_AND)

#define COMBINE(OP)                                      \
	CBZ R3, done;                                    \
loop:                                                    \
	LOAD_WITH(OP);                                   \
	VST1.P [V0.B16, V1.B16, V2.B16, V3.B16], 64(R0); \
	SUB $64, R3;                                     \
	CBNZ R3, loop;                                   \
done:

// func andNEON(dst, a, b []byte)
TEXT ·andNEON(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R3
	MOVD a_base+24(FP), R1
	MOVD b_base+48(FP), R2
	COMBINE(BITS_AND)
	RET

// func orNEON(dst, a, b []byte)
TEXT ·orNEON(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R3
	MOVD a_base+24(FP), R1
	MOVD b_base+48(FP), R2
	COMBINE(BITS_OR)
	RET

// func xorNEON(dst, a, b []byte)
TEXT ·xorNEON(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R3
	MOVD a_base+24(FP), R1
	MOVD b_base+48(FP), R2
	COMBINE(BITS_XOR)
	RET

// func andNotNEON(dst, a, b []byte)
TEXT ·andNotNEON(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R3
	MOVD a_base+24(FP), R1
	MOVD b_base+48(FP), R2
	COMBINE(BITS_AND_NOT)
	RET

// COUNT sums in V8, and leaves the total in R0.
#define COUNT(LOAD)                  \
	VEOR V8.B16, V8.B16, V8.B16; \
	CBZ R3, done;                \
loop:                                \
	LOAD;                        \
	VCNT V0.B16, V0.B16;         \
	VCNT V1.B16, V1.B16;         \
	VCNT V2.B16, V2.B16;         \
	VCNT V3.B16, V3.B16;         \
	VADD V1.B16, V0.B16, V0.B16; \
	VADD V3.B16, V2.B16, V2.B16; \
	VADD V2.B16, V0.B16, V0.B16; \
	VUADDLV V0.B16, V0;          \
	VADD V0, V8;                 \
	SUB $64, R3;                 \
	CBNZ R3, loop;               \
done:                                \
	VMOV V8.D[0], R0

// func countNEON(a []byte) int
TEXT ·countNEON(SB), NOSPLIT, $0-32
	MOVD a_base+0(FP), R1
	MOVD a_len+8(FP), R3
	COUNT(LOAD_A)
	MOVD R0, ret+24(FP)
	RET

// func andCountNEON(a, b []byte) int
TEXT ·andCountNEON(SB), NOSPLIT, $0-56
	MOVD a_base+0(FP), R1
	MOVD a_len+8(FP), R3
	MOVD b_base+24(FP), R2
	COUNT(LOAD_BOTH)
	MOVD R0, ret+48(FP)
	RET
