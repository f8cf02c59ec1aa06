/* Physical registers and register classes.
 * A Register names 32 bits, the same way in every family; a tuple is its first register and a width. */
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
    REG_FLAT_SCRATCH_LO = 128, /* only on gfx9 */
    REG_FLAT_SCRATCH_HI = 129,
    REG_SHARED_BASE = 235, /* each aperture is one Register, even when read as 64 bits */
    REG_SHARED_LIMIT = 236,
    REG_PRIVATE_BASE = 237,
    REG_PRIVATE_LIMIT = 238,
    REG_SCC = 253,
    REG_VGPR0 = 256,
    /* CDNA's *AGPRs*, a0 and up, are further vector registers, for the accumulators of matrix instructions.
     * Beyond those, only v_accvgpr_* and the data of memory instructions can name them. */
    REG_AGPR0 = 512,
    REG_COUNT = 768,
};

/* An AGPR has a value for each lane, as a VGPR does, and to most passes it is one. Only a register's *exact*
 * bank tells the two apart. */
typedef enum { BANK_SGPR, BANK_VGPR, BANK_AGPR } Bank;

static inline Bank register_bank(Register reg)
{
    return reg >= REG_VGPR0 ? BANK_VGPR : BANK_SGPR;
}

/* An SGPR or a VGPR. Those are nearly all, and are their own number in every family. */
static inline bool register_is_plain(unsigned reg)
{
    return reg < REG_VCC_LO || reg - REG_VGPR0 < REG_AGPR0 - REG_VGPR0;
}

static inline bool register_is_agpr(unsigned reg)
{
    return reg >= REG_AGPR0;
}

static inline Bank register_exact_bank(Register reg)
{
    return register_is_agpr(reg) ? BANK_AGPR : register_bank(reg);
}

/* Whether it is either half of exec. */
static inline bool register_is_exec(unsigned reg)
{
    return reg == REG_EXEC_LO || reg == REG_EXEC_HI;
}

/* The registers beyond the numbered ones, as bits so that a rule can name several. */
typedef enum {
    SPECIAL_VCC = 1 << 0,
    SPECIAL_TTMP = 1 << 1,
    SPECIAL_M0 = 1 << 2,
    SPECIAL_NULL = 1 << 3,
    SPECIAL_EXEC = 1 << 4,
    SPECIAL_APERTURE = 1 << 5,
    SPECIAL_SCC = 1 << 6,
    SPECIAL_FLAT_SCRATCH = 1 << 7,
} Special;

/* A run of numbered registers, or one that has a name of its own. */
typedef struct {
    /* In assembly. A run's name is the prefix of its numbers. */
    char name[20];
    char pair_name[20];
    /* LLVM's, without the $. */
    char mir_name[22];
    char mir_pair_name[18];
    Register first;
    uint16_t count;
    uint8_t special; /* Special; 0 for SGPRs and VGPRs */
    bool writable;
} RegisterInfo;

/* NULL if there is no such register. */
const RegisterInfo *register_info(Register reg);
/* Whether those registers form an operand: they lie in one run, or are a named register or pair.
 * Alignment is not checked. */
bool register_tuple_exists(Register reg, unsigned width);
/* Whether the processor has all of a tuple that exists. */
bool register_is_present(const Target *target, Register reg, unsigned width);
/* Its number as a source operand, and the way back. An AGPR has the number of the VGPR of its name. */
unsigned register_number(const Target *target, Register reg);
bool register_from_number(const Target *target, unsigned number, Register *reg);

/* What follows a run's prefix: 4, or [4:5]. Needs room for nine characters, and returns their end. */
static inline char *register_write_range(char *at, unsigned first, unsigned width)
{
    if (width == 1)
        return text_write_small(at, first);
    *at = '[';
    at = text_write_small(at + 1, first);
    *at = ':';
    at = text_write_small(at + 1, first + width - 1);
    *at = ']';
    return at + 1;
}

/* As in assembly: s[4:5], vcc_lo. The tuple must exist. */
void register_print(Text *out, Register reg, unsigned width);
/* As in MIR, without the $: sgpr4_sgpr5, vcc_lo, sgpr_null, src_shared_base (64 bits), scc. */
void register_print_mir(Text *out, Register reg, unsigned width);
/* The reverse. False if the name is no tuple; alignment is not checked. */
bool register_parse_mir(String name, Register *reg, unsigned *width);

/* An index into register_classes. */
typedef uint8_t RegisterClass;

typedef struct {
    char name[24]; /* LLVM's, in lower case as MIR has it */
    uint8_t bank;
    uint8_t width; /* in 32-bit registers */
    uint8_t exact_bank;
} RegisterClassInfo;

extern const RegisterClassInfo register_classes[];
extern const unsigned register_class_count;

/* The plain class of that width: 1 to 12, 16 or 32. */
RegisterClass register_class_for(Bank bank, unsigned width);
bool register_class_named(String name, RegisterClass *found);
/* A tuple's first register is a multiple of this. */
unsigned register_alignment(const Target *target, Bank bank, unsigned width);
/* Whether a tuple that exists starts where it may. */
bool register_is_aligned(const Target *target, Register reg, unsigned width);
