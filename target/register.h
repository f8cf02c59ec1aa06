/* Physical registers and register classes.
 * A Register names 32 bits, the same way in every generation; a tuple is its first register and a width. */
#pragma once

#include "target/target.h"

typedef uint16_t Register;

enum {
    REG_SGPR0 = 0,
    REG_VCC_LO = 106,
    REG_VCC_HI = 107,
    REG_TTMP0 = 108,
    REG_M0 = 124,
    REG_NULL = 125,
    REG_EXEC_LO = 126,
    REG_EXEC_HI = 127,
    REG_SHARED_BASE = 235, /* each aperture is one Register, even when read as 64 bits */
    REG_SHARED_LIMIT = 236,
    REG_PRIVATE_BASE = 237,
    REG_PRIVATE_LIMIT = 238,
    REG_SCC = 253,
    REG_VGPR0 = 256,
    REG_COUNT = 512,
};

typedef enum { BANK_SGPR, BANK_VGPR } Bank;

static inline Bank register_bank(Register reg)
{
    return reg >= REG_VGPR0 ? BANK_VGPR : BANK_SGPR;
}

/* An index into register_classes. */
typedef uint8_t RegisterClass;

typedef struct {
    const char *name; /* LLVM's */
    uint8_t bank;
    uint8_t width;    /* in 32-bit registers */
    uint8_t specials; /* which registers beyond the numbered ones it holds */
} RegisterClassInfo;

extern const RegisterClassInfo register_classes[];

/* The plain class of that width: 1 to 12, 16 or 32. */
RegisterClass register_class_for(Bank bank, unsigned width);
/* A tuple's first register is a multiple of this. */
unsigned register_alignment(const Target *target, Bank bank, unsigned width);
