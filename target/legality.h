/* Which operands an instruction can take. */
#pragma once

#include "target/layout.h"

/* Whether those bits cost neither a literal nor a constant-bus slot in an operand of that kind. */
bool target_is_inline(int64_t bits, DataKind data);
/* Whether a 32-bit literal can give those bits in an operand of that kind. */
bool target_is_literal(int64_t bits, DataKind data);
/* Whether VOP3 and VOP3P instructions can have a literal. */
static inline bool target_has_long_literals(const Target *target)
{
    return target_family(target)->has_long_literals;
}

/* How many distinct SGPRs and literals a VALU instruction may read. */
unsigned target_bus_limit(const Target *target, Opcode opcode);
/* Whether the `offset` field of that format can hold a byte offset. */
bool target_offset_fits(const Target *target, Format format, int64_t offset);

/* That field holds every offset from 0 up to this, which is a power of two. */
static inline uint32_t target_offset_reach(const Target *target, Format format)
{
    const Layout *layout = layout_get(target, format);
    return 1U << (layout->offset.width - layout->signed_offset);
}

/* Why the instruction, whose registers are all physical, cannot be encoded as it stands; NULL if it can. */
const char *target_why_illegal(const Target *target, const Instruction *instruction);
/* The same for two instructions, in ENCODING_DUAL_X and ENCODING_DUAL_Y, that are to issue together. Whether
 * the second reads what the first writes is the caller's business: both read before either writes. */
const char *target_why_illegal_pair(const Target *target, const Instruction *first,
                                    const Instruction *second);

/* The halves of a dual issue are safe if their first sources, and their second, differ modulo this. */
static inline unsigned target_dual_source_banks(const Target *target)
{
    return target_has(target, FEATURE_DUAL_PARITY_HAZARD) ? 2 : 4;
}

/* Whether a pair that can be encoded is unsafe all the same. */
bool target_pair_loses_interlock(const Target *target, const Instruction *first, const Instruction *second);
