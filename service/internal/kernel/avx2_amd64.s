#include "textflag.h"

// Throughout, SI is a, DX is b, DI is dst, AX the offset and CX the bytes left.

// COMBINE holds b in the register, because that is the operand VPANDN negates.
#define COMBINE(OP)               \
	XORQ AX, AX;              \
four:                             \
	CMPQ CX, $128;            \
	JB one;                   \
	VMOVDQU 0(DX)(AX*1), Y0;  \
	VMOVDQU 32(DX)(AX*1), Y1; \
	VMOVDQU 64(DX)(AX*1), Y2; \
	VMOVDQU 96(DX)(AX*1), Y3; \
	OP 0(SI)(AX*1), Y0, Y0;   \
	OP 32(SI)(AX*1), Y1, Y1;  \
	OP 64(SI)(AX*1), Y2, Y2;  \
	OP 96(SI)(AX*1), Y3, Y3;  \
	VMOVDQU Y0, 0(DI)(AX*1);  \
	VMOVDQU Y1, 32(DI)(AX*1); \
	VMOVDQU Y2, 64(DI)(AX*1); \
	VMOVDQU Y3, 96(DI)(AX*1); \
	ADDQ $128, AX;            \
	SUBQ $128, CX;            \
	JMP four;                 \
one:                              \
	CMPQ CX, $32;             \
	JB done;                  \
	VMOVDQU 0(DX)(AX*1), Y0;  \
	OP 0(SI)(AX*1), Y0, Y0;   \
	VMOVDQU Y0, 0(DI)(AX*1);  \
	ADDQ $32, AX;             \
	SUBQ $32, CX;             \
	JMP one;                  \
done:                             \
	VZEROUPPER

// func andAVX2(dst, a, b []byte)
TEXT ·andAVX2(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ a_base+24(FP), SI
	MOVQ b_base+48(FP), DX
	COMBINE(VPAND)
	RET

// func orAVX2(dst, a, b []byte)
TEXT ·orAVX2(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ a_base+24(FP), SI
	MOVQ b_base+48(FP), DX
	COMBINE(VPOR)
	RET

// func xorAVX2(dst, a, b []byte)
TEXT ·xorAVX2(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ a_base+24(FP), SI
	MOVQ b_base+48(FP), DX
	COMBINE(VPXOR)
	RET

// func andNotAVX2(dst, a, b []byte)
TEXT ·andNotAVX2(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ a_base+24(FP), SI
	MOVQ b_base+48(FP), DX
	COMBINE(VPANDN)
	RET

// The bits set in each of the 16 nibbles, and then the mask of a low nibble.
DATA nibbles<>+0(SB)/8, $0x0302020102010100
DATA nibbles<>+8(SB)/8, $0x0403030203020201
DATA nibbles<>+16(SB)/1, $0x0f
GLOBL nibbles<>(SB), RODATA|NOPTR, $17

#define LOAD_A(offset, y)           \
	VMOVDQU offset(SI)(AX*1), y

#define LOAD_BOTH(offset, y)         \
	LOAD_A(offset, y);           \
	VPAND offset(DX)(AX*1), y, y

// BYTE_BITS replaces each byte of y with the number of its bits: AVX2 has no
// such instruction, so both nibbles are looked up in Y8.
#define BYTE_BITS(y)        \
	VPSRLW $4, y, Y5;   \
	VPAND Y9, y, y;     \
	VPAND Y9, Y5, Y5;   \
	VPSHUFB y, Y8, y;   \
	VPSHUFB Y5, Y8, Y5; \
	VPADDB Y5, y, y

#define ADD_BYTES(y)       \
	VPSADBW Y10, y, y; \
	VPADDQ y, Y4, Y4

// COUNT sums in Y4, and leaves the total in AX.
#define COUNT(LOAD)                         \
	VBROADCASTI128 nibbles<>+0(SB), Y8; \
	VPBROADCASTB nibbles<>+16(SB), Y9;  \
	VPXOR X10, X10, X10;                \
	VPXOR X4, X4, X4;                   \
	XORQ AX, AX;                        \
four:                                       \
	CMPQ CX, $128;                      \
	JB one;                             \
	LOAD(0, Y0);                        \
	LOAD(32, Y1);                       \
	LOAD(64, Y2);                       \
	LOAD(96, Y3);                       \
	BYTE_BITS(Y0);                      \
	BYTE_BITS(Y1);                      \
	BYTE_BITS(Y2);                      \
	BYTE_BITS(Y3);                      \
	VPADDB Y1, Y0, Y0;                  \
	VPADDB Y3, Y2, Y2;                  \
	VPADDB Y2, Y0, Y0;                  \
	ADD_BYTES(Y0);                      \
	ADDQ $128, AX;                      \
	SUBQ $128, CX;                      \
	JMP four;                           \
one:                                        \
	CMPQ CX, $32;                       \
	JB done;                            \
	LOAD(0, Y0);                        \
	BYTE_BITS(Y0);                      \
	ADD_BYTES(Y0);                      \
	ADDQ $32, AX;                       \
	SUBQ $32, CX;                       \
	JMP one;                            \
done:                                       \
	VEXTRACTI128 $1, Y4, X5;            \
	VPADDQ X5, X4, X4;                  \
	VPSRLDQ $8, X4, X5;                 \
	VPADDQ X5, X4, X4;                  \
	VMOVQ X4, AX;                       \
	VZEROUPPER

// func countAVX2(a []byte) int
TEXT ·countAVX2(SB), NOSPLIT, $0-32
	MOVQ a_base+0(FP), SI
	MOVQ a_len+8(FP), CX
	COUNT(LOAD_A)
	MOVQ AX, ret+24(FP)
	RET

// func andCountAVX2(a, b []byte) int
TEXT ·andCountAVX2(SB), NOSPLIT, $0-56
	MOVQ a_base+0(FP), SI
	MOVQ a_len+8(FP), CX
	MOVQ b_base+24(FP), DX
	COUNT(LOAD_BOTH)
	MOVQ AX, ret+48(FP)
	RET
