/* The bits of an instruction's `flags`. Most give the compiler a freedom, and code that ignores them is still
 * right. IR_VOLATILE is the exception: it takes freedom away. */
#pragma once

typedef enum {
    /* Words after an integer opcode. The result is poison if what the word says is not true. */
    IR_NUW = 1 << 0,      /* it does not wrap as an unsigned number */
    IR_NSW = 1 << 1,      /* nor as a signed one. On getelementptr this is nusw, which inbounds also sets */
    IR_EXACT = 1 << 2,    /* a division or a right shift loses no bits */
    IR_DISJOINT = 1 << 3, /* the operands of an or have no set bit in common */
    IR_NNEG = 1 << 4,     /* the operand is not negative */
    IR_SAMESIGN = 1 << 5, /* the operands of a comparison have one sign */
    IR_INBOUNDS = 1 << 6, /* an address stays within its object */

    /* The fast-math flags, after a floating-point opcode. */
    IR_NNAN = 1 << 7,      /* no operand or result is a NaN */
    IR_NINF = 1 << 8,      /* nor infinite */
    IR_NSZ = 1 << 9,       /* the sign of a zero does not matter */
    IR_ARCP = 1 << 10,     /* a division may become a product with the reciprocal */
    IR_CONTRACT = 1 << 11, /* a product and a sum may be fused, and rounded once */
    IR_AFN = 1 << 12,      /* a function such as sqrt may be approximate */
    IR_REASSOC = 1 << 13,  /* operations may be regrouped */

    /* Words of a memory access. */
    IR_VOLATILE = 1 << 15, /* it must happen just as it is written */
    IR_WEAK = 1 << 16,     /* a cmpxchg may fail though the values are equal */

    /* What metadata says. */
    IR_RELAXED = 1 << 14,          /* !fpmath allows an error of 2.5 ulp or more */
    IR_NONTEMPORAL = 1 << 17,      /* !nontemporal: the data will not be needed again soon */
    IR_INVARIANT = 1 << 18,        /* !invariant.load */
    IR_NO_CLOBBER = 1 << 19,       /* !amdgpu.noclobber: nothing in this kernel has written there yet */
    IR_NO_FINE_GRAINED = 1 << 20,  /* !amdgpu.no.fine.grained.memory */
    IR_NO_REMOTE = 1 << 21,        /* !amdgpu.no.remote.memory */
    IR_IGNORE_DENORMALS = 1 << 22, /* !amdgpu.ignore.denormal.mode */
    IR_INEXACT = 1 << 23,          /* !fpmath allows some error, however small */
    IR_NOT_PRIVATE = 1 << 24, /* !noalias.addrspace says that this flat access is not to private memory */

    /* For lower/float_mode.c. The first two are what a constrained intrinsic says. */
    IR_OBEYS_ROUNDING = 1 << 25, /* the wave's rounding mode may not be to nearest */
    IR_DIRECTED = 1 << 26,       /* and is known not to be */
    IR_NEEDS_NEAREST =
        1 << 27, /* an expansion has made it, and it must round to nearest whatever the mode is */
} IrFlag;

enum { IR_FAST_MATH = IR_NNAN | IR_NINF | IR_NSZ | IR_ARCP | IR_CONTRACT | IR_AFN | IR_REASSOC };
