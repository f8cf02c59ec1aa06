/* An operand of a machine instruction: a register, a constant, a branch target or a symbol.
 *
 * The processor has two kinds of arithmetic, and a *bank* of registers for each:
 *
 * - The *scalar unit* (SALU) runs the instructions named s_..., once for the whole wave. It uses *SGPRs*, s0
 *   and up, which hold one value each. Its compares set one condition bit, *SCC*.
 * - The *vector unit* (VALU) runs those named v_..., once in each active lane. It uses *VGPRs*, v0 and up,
 *   which hold a value for each lane, and it can read SGPRs too. Its compares give a *lane mask*, which is a
 *   bit for each lane, kept in SGPRs.
 *
 * Two lane masks have registers of their own: *exec* says which lanes are active, and *vcc* is where the
 * short encoding of a vector compare puts its result.
 *
 * A register holds 32 bits. A wider value lies in a *tuple* of consecutive registers, such as v[4:5], which
 * is one operand. A *physical* register is one of the hardware's. A *virtual* register stands for a value
 * that the register allocator has yet to give a place. */
#pragma once

#include "target/register.h"

typedef enum {
    OPERAND_NONE, /* "off" in assembly, or a result that is not wanted */
    OPERAND_PHYSICAL,
    OPERAND_VIRTUAL,
    OPERAND_IMMEDIATE, /* a constant */
    OPERAND_BLOCK,     /* a branch target before encoding; afterwards it is an immediate */
    OPERAND_SYMBOL, /* the address of a symbol plus the instruction's `offset`, which the linker fills in */
} OperandKind;

typedef enum {
    OPERAND_DEF = 1 << 0,  /* The instruction writes it. Any other operand is a *use*, which is read. */
    OPERAND_TIED = 1 << 1, /* An implicit use that must get the same register as operand 0. */

    /* Source modifiers: small operations that the hardware applies to an operand for nothing. A *packed*
     * instruction works on both 16-bit halves of a register at once, and gives some of them another meaning.
     */
    OPERAND_NEG = 1 << 2, /* Negates a float. Packed: only the low half (neg_lo). */
    OPERAND_ABS =
        1 << 3, /* Clears a float's sign. Packed, except v_fma_mix*: negates the high half (neg_hi). */
    OPERAND_HIGH = 1 << 4, /* The high half is meant (op_sel). Packed: for the result's low half. */
    /* Packed: the result's high half reads this source's low half (op_sel_hi is clear).
     * In v_fma_mix*: the source is a float rather than a half. */
    OPERAND_HIGH_FROM_LOW = 1 << 5,

    /* LLVM's MIR text has these three, so they are kept for it. No pass relies on them. */
    OPERAND_KILLED = 1 << 6,
    OPERAND_DEAD = 1 << 7,
    OPERAND_UNDEF = 1 << 8,

    OPERAND_LITERAL = 1 << 9,   /* A decoded constant that must stay a literal to give the same bits again. */
    OPERAND_SEXT = 1 << 10,     /* In ENCODING_SDWA: the chosen byte or half is extended by its sign. */
    OPERAND_BORROWED = 1 << 11, /* A late pass's temporary, which the verifier proves to have been free. */

    OPERAND_MODIFIERS = OPERAND_NEG | OPERAND_ABS | OPERAND_HIGH | OPERAND_HIGH_FROM_LOW | OPERAND_SEXT,
} OperandFlag;

/* A relocation tells the linker to write a symbol's address somewhere, in one of these ways. */
typedef enum {
    RELOCATION_REL32_LO, /* half of the distance from the place to the symbol */
    RELOCATION_REL32_HI,
    RELOCATION_GOTPCREL32_LO, /* the same, to its entry in the GOT, a table of addresses */
    RELOCATION_GOTPCREL32_HI,
    RELOCATION_ABS64,      /* only in data */
    RELOCATION_REL64,      /* only in kernel descriptors */
    RELOCATION_RELATIVE64, /* only in linked objects: the image's address plus the addend */
    RELOCATION_ABS32_LO,   /* of a variable in LDS; the rest are only in other compilers' objects */
    RELOCATION_ABS32_HI,
    RELOCATION_ABS32,
    RELOCATION_REL32,
} RelocationKind;

typedef struct {
    uint8_t kind;  /* OperandKind */
    uint8_t width; /* A register: how many it spans. */
    uint8_t
        part; /* A virtual register: the first of its 32-bit parts that is meant. A symbol: RelocationKind. */
    uint16_t flags; /* OperandFlag */
    union {
        uint32_t index; /* a Register, or the number of a virtual register, block or symbol */
        /* The bits that the instruction sees: all 64 for an f64 operand, the low 16 for an f16 operand.
         * Bits above the operand's size do not matter. */
        int64_t immediate;
    };
} Operand;

static inline Operand operand_physical(unsigned reg, unsigned width)
{
    return (Operand){.kind = OPERAND_PHYSICAL, .width = (uint8_t)width, .index = reg};
}

static inline Operand operand_immediate(int64_t bits)
{
    return (Operand){.kind = OPERAND_IMMEDIATE, .immediate = bits};
}

static inline Operand operand_with(Operand operand, unsigned flags)
{
    operand.flags |= (uint16_t)flags;
    return operand;
}

static inline bool operand_is_register(const Operand *operand)
{
    return operand->kind == OPERAND_PHYSICAL || operand->kind == OPERAND_VIRTUAL;
}

/* Whether it is a number, or becomes one when the code is laid out and linked. */
static inline bool operand_is_constant(const Operand *operand)
{
    return operand->kind == OPERAND_IMMEDIATE || operand->kind == OPERAND_BLOCK ||
           operand->kind == OPERAND_SYMBOL;
}

/* An AGPR counts too. */
static inline bool operand_is_physical_vgpr(const Operand *operand)
{
    return operand->kind == OPERAND_PHYSICAL && operand->index >= REG_VGPR0;
}

static inline bool operand_is_physical_agpr(const Operand *operand)
{
    return operand->kind == OPERAND_PHYSICAL && register_is_agpr(operand->index);
}

/* `width` registers of a tuple, from its `first`. */
static inline Operand operand_part(Operand tuple, unsigned first, unsigned width)
{
    if (tuple.kind == OPERAND_VIRTUAL)
        tuple.part += (uint8_t)first;
    else
        tuple.index += first;
    tuple.width = (uint8_t)width;
    return tuple;
}
