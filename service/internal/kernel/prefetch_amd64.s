#include "textflag.h"

// func Prefetch(a []byte)
TEXT ·Prefetch(SB), NOSPLIT, $0-24
	MOVQ a_base+0(FP), SI
	MOVQ a_len+8(FP), CX
line:
	PREFETCHT1 (SI)
	ADDQ $64, SI
	SUBQ $64, CX
	JG line
	RET
