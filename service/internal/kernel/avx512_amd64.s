#include "textflag.h"

// Throughout, SI is a, DX is b, DI is dst, AX the offset and CX the bytes left.

// TAIL_MASK sets a bit of K1 for each byte left. A masked load or store cannot
// fault on the bytes it leaves out.
#define TAIL_MASK         \
	MOVQ $-1, BX;     \
	BZHIQ CX, BX, BX; \
	KMOVQ BX, K1

// COMBINE holds b in the register, because that is the operand VPANDN negates.
#define COMBINE(OP)                    \
	XORQ AX, AX;                   \
four:                                  \
	CMPQ CX, $256;                 \
	JB one;                        \
	VMOVDQU64 0(DX)(AX*1), Z0;     \
	VMOVDQU64 64(DX)(AX*1), Z1;    \
	VMOVDQU64 128(DX)(AX*1), Z2;   \
	VMOVDQU64 192(DX)(AX*1), Z3;   \
	OP 0(SI)(AX*1), Z0, Z0;        \
	OP 64(SI)(AX*1), Z1, Z1;       \
	OP 128(SI)(AX*1), Z2, Z2;      \
	OP 192(SI)(AX*1), Z3, Z3;      \
	VMOVDQU64 Z0, 0(DI)(AX*1);     \
	VMOVDQU64 Z1, 64(DI)(AX*1);    \
	VMOVDQU64 Z2, 128(DI)(AX*1);   \
	VMOVDQU64 Z3, 192(DI)(AX*1);   \
	ADDQ $256, AX;                 \
	SUBQ $256, CX;                 \
	JMP four;                      \
one:                                   \
	CMPQ CX, $64;                  \
	JB tail;                       \
	VMOVDQU64 0(DX)(AX*1), Z0;     \
	OP 0(SI)(AX*1), Z0, Z0;        \
	VMOVDQU64 Z0, 0(DI)(AX*1);     \
	ADDQ $64, AX;                  \
	SUBQ $64, CX;                  \
	JMP one;                       \
tail:                                  \
	TESTQ CX, CX;                  \
	JZ done;                       \
	TAIL_MASK;                     \
	VMOVDQU8.Z (SI)(AX*1), K1, Z0; \
	VMOVDQU8.Z (DX)(AX*1), K1, Z1; \
	OP Z0, Z1, Z0;                 \
	VMOVDQU8 Z0, K1, (DI)(AX*1);   \
done:                                  \
	VZEROUPPER

// func andAVX512(dst, a, b []byte)
TEXT ·andAVX512(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ a_base+24(FP), SI
	MOVQ b_base+48(FP), DX
	COMBINE(VPANDQ)
	RET

// func orAVX512(dst, a, b []byte)
TEXT ·orAVX512(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ a_base+24(FP), SI
	MOVQ b_base+48(FP), DX
	COMBINE(VPORQ)
	RET

// func xorAVX512(dst, a, b []byte)
TEXT ·xorAVX512(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ a_base+24(FP), SI
	MOVQ b_base+48(FP), DX
	COMBINE(VPXORQ)
	RET

// func andNotAVX512(dst, a, b []byte)
TEXT ·andNotAVX512(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ a_base+24(FP), SI
	MOVQ b_base+48(FP), DX
	COMBINE(VPANDNQ)
	RET

#define LOAD_A(offset, z)             \
	VMOVDQU64 offset(SI)(AX*1), z

#define LOAD_BOTH(offset, z)          \
	LOAD_A(offset, z);            \
	VPANDQ offset(DX)(AX*1), z, z

#define TAIL_A                        \
	VMOVDQU8.Z (SI)(AX*1), K1, Z0

#define TAIL_BOTH                      \
	TAIL_A;                        \
	VMOVDQU8.Z (DX)(AX*1), K1, Z1; \
	VPANDQ Z1, Z0, Z0

#define ADD_BITS(z, sum)   \
	VPOPCNTQ z, z;     \
	VPADDQ z, sum, sum

// COUNT sums in Z4 to Z7, and leaves the total in AX.
#define COUNT(LOAD, LOAD_TAIL)    \
	VPXOR X4, X4, X4;         \
	VPXOR X5, X5, X5;         \
	VPXOR X6, X6, X6;         \
	VPXOR X7, X7, X7;         \
	XORQ AX, AX;              \
four:                             \
	CMPQ CX, $256;            \
	JB one;                   \
	LOAD(0, Z0);              \
	LOAD(64, Z1);             \
	LOAD(128, Z2);            \
	LOAD(192, Z3);            \
	ADD_BITS(Z0, Z4);         \
	ADD_BITS(Z1, Z5);         \
	ADD_BITS(Z2, Z6);         \
	ADD_BITS(Z3, Z7);         \
	ADDQ $256, AX;            \
	SUBQ $256, CX;            \
	JMP four;                 \
one:                              \
	CMPQ CX, $64;             \
	JB tail;                  \
	LOAD(0, Z0);              \
	ADD_BITS(Z0, Z4);         \
	ADDQ $64, AX;             \
	SUBQ $64, CX;             \
	JMP one;                  \
tail:                             \
	TESTQ CX, CX;             \
	JZ done;                  \
	TAIL_MASK;                \
	LOAD_TAIL;                \
	ADD_BITS(Z0, Z5);         \
done:                             \
	VPADDQ Z5, Z4, Z4;        \
	VPADDQ Z7, Z6, Z6;        \
	VPADDQ Z6, Z4, Z4;        \
	VEXTRACTI64X4 $1, Z4, Y5; \
	VPADDQ Y5, Y4, Y4;        \
	VEXTRACTI128 $1, Y4, X5;  \
	VPADDQ X5, X4, X4;        \
	VPSRLDQ $8, X4, X5;       \
	VPADDQ X5, X4, X4;        \
	VMOVQ X4, AX;             \
	VZEROUPPER

// func countAVX512(a []byte) int
TEXT ·countAVX512(SB), NOSPLIT, $0-32
	MOVQ a_base+0(FP), SI
	MOVQ a_len+8(FP), CX
	COUNT(LOAD_A, TAIL_A)
	MOVQ AX, ret+24(FP)
	RET

// func andCountAVX512(a, b []byte) int
TEXT ·andCountAVX512(SB), NOSPLIT, $0-56
	MOVQ a_base+0(FP), SI
	MOVQ a_len+8(FP), CX
	MOVQ b_base+24(FP), DX
	COUNT(LOAD_BOTH, TAIL_BOTH)
	MOVQ AX, ret+48(FP)
	RET
