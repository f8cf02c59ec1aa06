/* The families, and the notation in which their files write their tables.
 *
 * A family's .def files have a row for each instruction that it has. No row, no instruction.
 *
 *     ENCODE(mnemonic, format, opcode number, extras...)
 *
 * The format is that of the instruction's row, or the row's LAYOUT if it names one. It is VOP3 where a family
 * lacks the short form. The extras are DUAL(number), if it can be half of a dual issue, PASSES(count) for an
 * MFMA, and SPELLED("mnemonic"), if the family's assembly has another name for it. */
#pragma once

#include "support/array.h"
#include "target/hazards.h"
#include "target/memory_model.h"
#include "target/timing.h"

extern const struct Family family_gfx900;
extern const struct Family family_gfx9_generic;
extern const struct Family family_gfx90a;
extern const struct Family family_gfx942;
extern const struct Family family_gfx950;
extern const struct Family family_gfx94_generic;
extern const struct Family family_gfx103;
extern const struct Family family_gfx11;
extern const struct Family family_gfx12;
extern const struct Family family_gfx115;
extern const struct Family family_gfx11_generic;

/* clang-format off */
#define ENCODE(...) ENCODE_ROW(__VA_ARGS__, )
#define ENCODE_ROW(mnemonic, format, opcode, ...) [M_##mnemonic] = {.layout = FORMAT_##format, .number = (opcode), __VA_ARGS__},
#define DUAL(opcode) .can_dual = true, .dual_number = (opcode)
#define PASSES(count) .passes = (count)
#define SPELLED(name) .mnemonic = name
#define FORMAT_TYPED_BUFFER  LAYOUT_TYPED_BUFFER
#define FORMAT_BUFFER_TO_LDS LAYOUT_BUFFER_TO_LDS
#define FORMAT_GLOBAL_TO_LDS LAYOUT_GLOBAL_TO_LDS
#define FORMAT_LDS_DIRECT    LAYOUT_LDS_DIRECT
#define FORMAT_INTERPOLATION LAYOUT_INTERPOLATION
#define FORMAT_ATTRIBUTE     LAYOUT_ATTRIBUTE
#define FORMAT_HALF_ATTRIBUTE LAYOUT_HALF_ATTRIBUTE

/* ---- Layouts ---- */

#define RESULT     [SLOT_RESULT]
#define CARRY      [SLOT_CARRY]
#define ADDRESS    [SLOT_ADDRESS]
#define BASE       [SLOT_BASE]
#define EXTRA      [SLOT_EXTRA]
#define IMMEDIATE  [SLOT_IMMEDIATE]
#define SOURCE(n)  [SLOT_SOURCE + (n)]

/*                     pattern     mask     words opcode   operands as {position, width, shift} */
#define SHARED_LAYOUTS \
    [FORMAT_SOP1]    = {0xbe800000, 0xff800000, 1, {8, 8},  {RESULT = {16, 7}, SOURCE(0) = {0, 8}}},               \
    [FORMAT_SOP2]    = {0x80000000, 0xc0000000, 1, {23, 7}, {RESULT = {16, 7}, SOURCE(0) = {0, 8}, {8, 8}}},       \
    [FORMAT_SOPC]    = {0xbf000000, 0xff800000, 1, {16, 7}, {SOURCE(0) = {0, 8}, {8, 8}}},                         \
    [FORMAT_SOPK]    = {0xb0000000, 0xf0000000, 1, {23, 5}, {RESULT = {16, 7}, IMMEDIATE = {0, 16}}},              \
    [FORMAT_SOPP]    = {0xbf800000, 0xff800000, 1, {16, 7}, {IMMEDIATE = {0, 16}}},                                \
    [FORMAT_VOP1]    = {0x7e000000, 0xfe000000, 1, {9, 8},  {RESULT = {17, 8}, SOURCE(0) = {0, 9}}},               \
    [FORMAT_VOP2]    = {0x00000000, 0x80000000, 1, {25, 6}, {RESULT = {17, 8}, SOURCE(0) = {0, 9}, {9, 8}}},       \
    [FORMAT_VOPC]    = {0x7c000000, 0xfe000000, 1, {17, 8}, {SOURCE(0) = {0, 9}, {9, 8}}}

#define BUFFER_OPERANDS {ADDRESS = {32, 8}, RESULT = {40, 8}, SOURCE(0) = {40, 8}, BASE = {48, 5, 2}, EXTRA = {56, 8}}
#define FLAT_OPERANDS {ADDRESS = {32, 8}, SOURCE(0) = {40, 8}, BASE = {48, 7}, RESULT = {56, 8}}

/* ---- Registers ---- */

#define SHARED_REGISTER_NUMBERS \
    [REG_VCC_LO] = 106,       [REG_VCC_HI] = 107,        [REG_TTMP0] = 108, \
    [REG_EXEC_LO] = 126,      [REG_EXEC_HI] = 127,       [REG_SCC] = 253, \
    [REG_SHARED_BASE] = 235,  [REG_SHARED_LIMIT] = 236, \
    [REG_PRIVATE_BASE] = 237, [REG_PRIVATE_LIMIT] = 238

#define SHARED_DPP_PATTERNS \
    {"quad_perm",  0,     0xff},  {"row_shl",         0x101, 0x10f}, \
    {"row_shr",    0x111, 0x11f}, {"row_ror",         0x121, 0x12f}, \
    {"row_mirror", 0x140, 0x140}, {"row_half_mirror", 0x141, 0x141}

/* One set of rough estimates, for the families that have none of their own. */
#define ESTIMATED_TIMING \
    [TIMING_SALU] = {2},   [TIMING_SMEM] = {20},   [TIMING_VALU] = {5}, [TIMING_MUL32] = {8}, \
    [TIMING_TRANS] = {10}, [TIMING_DOUBLE] = {38}, [TIMING_DOT] = {5},  [TIMING_MATRIX] = {5}, \
    [TIMING_LDS] = {64},   [TIMING_VMEM] = {320},  [TIMING_EXP] = {320}
/* clang-format on */

/* The cache bits. With FEATURE_CACHE_SCOPES they have the second set of names. */
enum { GLC = MODIFIER_GLC, SLC = MODIFIER_SLC, DLC = MODIFIER_DLC };
enum { SC0 = MODIFIER_GLC, NT = MODIFIER_SLC, SC1 = MODIFIER_DLC };
