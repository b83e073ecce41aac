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

// orAllAVX2 takes a multiple of 128 bytes, and at least one source. R8 to R9 is their slices.
// func orAllAVX2(dst []byte, sources [][]byte)
TEXT ·orAllAVX2(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ sources_base+24(FP), R8
	MOVQ sources_len+32(FP), R9
	IMULQ $24, R9
	ADDQ R8, R9
	XORQ AX, AX
four:
	CMPQ AX, CX
	JAE done
	VPXOR X0, X0, X0
	VPXOR X1, X1, X1
	VPXOR X2, X2, X2
	VPXOR X3, X3, X3
	MOVQ R8, BX
source:
	MOVQ (BX), SI
	VPOR 0(SI)(AX*1), Y0, Y0
	VPOR 32(SI)(AX*1), Y1, Y1
	VPOR 64(SI)(AX*1), Y2, Y2
	VPOR 96(SI)(AX*1), Y3, Y3
	ADDQ $24, BX
	CMPQ BX, R9
	JB source
	VMOVDQU Y0, 0(DI)(AX*1)
	VMOVDQU Y1, 32(DI)(AX*1)
	VMOVDQU Y2, 64(DI)(AX*1)
	VMOVDQU Y3, 96(DI)(AX*1)
	ADDQ $128, AX
	JMP four
done:
	VZEROUPPER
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

// CARRY adds x and y to sum, in each of the 256 columns of bits, and leaves the carries in x.
#define CARRY(sum, x, y)    \
	VPXOR x, y, Y5;     \
	VPAND x, y, x;      \
	VPAND Y5, sum, y;   \
	VPXOR Y5, sum, sum; \
	VPOR y, x, x

// TWO, FOUR and EIGHT add that many registers of input to the columns' ones (Y11),
// twos (Y12) and fours (Y13), and leave the carries of that weight in x.
#define TWO(LOAD, offset, x)   \
	LOAD(offset, x);       \
	LOAD((offset+32), Y0); \
	CARRY(Y11, x, Y0)

#define FOUR(LOAD, offset, x)       \
	TWO(LOAD, offset, x);       \
	TWO(LOAD, (offset+64), Y1); \
	CARRY(Y12, x, Y1)

#define EIGHT(LOAD, offset, x)        \
	FOUR(LOAD, offset, x);        \
	FOUR(LOAD, (offset+128), Y2); \
	CARRY(Y13, x, Y2)

// LOWER doubles the sum, and adds the bits of the next lower weight.
#define LOWER(y)           \
	VPADDQ Y4, Y4, Y4; \
	BYTE_BITS(y);      \
	ADD_BYTES(y)

// COUNT sums in Y4, and leaves the total in AX. It takes 16 registers at a time through
// carry-save adders, and counts only the carries of weight 16 (the Harley-Seal method).
#define COUNT(LOAD)                         \
	VBROADCASTI128 nibbles<>+0(SB), Y8; \
	VPBROADCASTB nibbles<>+16(SB), Y9;  \
	VPXOR X10, X10, X10;                \
	VPXOR X4, X4, X4;                   \
	XORQ AX, AX;                        \
	CMPQ CX, $512;                      \
	JB one;                             \
	VPXOR X11, X11, X11;                \
	VPXOR X12, X12, X12;                \
	VPXOR X13, X13, X13;                \
	VPXOR X14, X14, X14;                \
sixteen:                                    \
	EIGHT(LOAD, 0, Y3);                 \
	EIGHT(LOAD, 256, Y6);               \
	CARRY(Y14, Y3, Y6);                 \
	BYTE_BITS(Y3);                      \
	ADD_BYTES(Y3);                      \
	ADDQ $512, AX;                      \
	SUBQ $512, CX;                      \
	CMPQ CX, $512;                      \
	JAE sixteen;                        \
	LOWER(Y14);                         \
	LOWER(Y13);                         \
	LOWER(Y12);                         \
	LOWER(Y11);                         \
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
