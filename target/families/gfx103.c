/* The gfx10.3 family (RDNA 2): gfx1030 to gfx1036. It lies between gfx9 and gfx11. Like gfx11 it has wave32,
 * null, long literals and a counter for stores. Like gfx9 it has SDWA, interpolates from LDS, and leaves the
 * set-up of scratch to the code. */
#include "target/families/names.h"
#include "target/families/tables.h"

/* clang-format off */

/* ---- Encodings ---- */

static const OpcodeEncoding opcodes[M_COUNT] = {
#include "target/families/gfx103.def"
};

#define FLAT_FIELDS(is_signed)                                                  \
    2, {18, 7}, FLAT_OPERANDS,                                                  \
    .offset = {0, 11 + (is_signed)}, .signed_offset = (is_signed),              \
    .modifiers = {{MODIFIER_GLC, 16}, {MODIFIER_SLC, 17}, {MODIFIER_DLC, 12}},  \
    .absent = 125

#define BUFFER_MODIFIERS \
    {MODIFIER_GLC, 14}, {MODIFIER_SLC, 54}, {MODIFIER_DLC, 15}, {MODIFIER_OFFEN, 12}, {MODIFIER_IDXEN, 13}

static const Layout layouts[LAYOUT_COUNT] = {
    SHARED_LAYOUTS,
    [FORMAT_SMEM]    = {0xf4000000, 0xfc000000, 2, {18, 8}, {RESULT = {6, 7}, BASE = {0, 6, 1}, EXTRA = {57, 7}},
                        .offset = {32, 21}, .signed_offset = true,
                        .modifiers = {{MODIFIER_GLC, 16}, {MODIFIER_DLC, 14}}, .absent = 125},
    [FORMAT_VOP3]    = {0xd4000000, 0xfc000000, 2, {16, 10},
                        {RESULT = {0, 8}, CARRY = {8, 7}, SOURCE(0) = {32, 9}, {41, 9}, {50, 9}},
                        .modifiers = {{MODIFIER_CLAMP, 15}, {MODIFIER_MUL2, 59}, {MODIFIER_MUL4, 60}}},
    [FORMAT_VOP3P]   = {0xcc000000, 0xff000000, 2, {16, 7},
                        {RESULT = {0, 8}, SOURCE(0) = {32, 9}, {41, 9}, {50, 9}},
                        .modifiers = {{MODIFIER_CLAMP, 15}}},
    [FORMAT_DS]      = {0xd8000000, 0xfc000000, 2, {18, 8},
                        {ADDRESS = {32, 8}, RESULT = {56, 8}, SOURCE(0) = {40, 8}, {48, 8}}, .offset = {0, 16},
                        .modifiers = {{MODIFIER_GDS, 17}}},
    [FORMAT_FLAT]    = {0xdc000000, 0xfc00c000, FLAT_FIELDS(false)},
    [FORMAT_SCRATCH] = {0xdc004000, 0xfc00c000, FLAT_FIELDS(true), .offset_only = 127},
    [FORMAT_GLOBAL]  = {0xdc008000, 0xfc00c000, FLAT_FIELDS(true)},
    [FORMAT_MUBUF]   = {0xe0000000, 0xfc000000, 2, {18, 8}, BUFFER_OPERANDS, .offset = {0, 12},
                        .modifiers = {BUFFER_MODIFIERS, {MODIFIER_TFE, 55}}, .not_for_atomics = MODIFIER_DLC},
    [FORMAT_MIMG]    = {0xf0000000, 0xfc000000, 2, {18, 7},
                        {ADDRESS = {32, 8}, RESULT = {40, 8}, SOURCE(0) = {40, 8}, BASE = {48, 5, 2},
                         EXTRA = {53, 5, 2}},
                        .code_high = {0, 1, 7}, .control = {{8, 4}, {3, 3, 4}}, .nsa_words = {1, 2},
                        .modifiers = {{MODIFIER_GLC, 13}, {MODIFIER_SLC, 25}, {MODIFIER_DLC, 7}, {MODIFIER_TFE, 16},
                                      {MODIFIER_LWE, 17}, {MODIFIER_UNORM, 12}, {MODIFIER_A16, 62}, {MODIFIER_D16, 63}}},
    [FORMAT_EXP]     = {0xf8000000, 0xfc000000, 2, {0, 0},  {SOURCE(0) = {32, 8}, {40, 8}, {48, 8}, {56, 8}},
                        .control = {{4, 6}}, .modifiers = {{MODIFIER_DONE, 11}, {MODIFIER_VALID_MASK, 12},
                                                           {MODIFIER_COMPRESSED, 10}}},
    [LAYOUT_ATTRIBUTE] = {0xc8000000, 0xfc000000, 1, {16, 2}, {RESULT = {18, 8}, SOURCE(0) = {0, 8}}, .control = {{8, 8}}},
    /* These are opcodes of VOP3, with the attribute in the first source's field. */
    [LAYOUT_HALF_ATTRIBUTE] = {0xd4000000, 0xfc000000, 2, {16, 10}, {RESULT = {0, 8}, SOURCE(0) = {41, 9}, {50, 9}},
                        .control = {{38, 2}, {32, 6, 2}}, .modifiers = {{MODIFIER_HIGH_ATTRIBUTE, 40}}},
    [LAYOUT_BUFFER_TO_LDS] = {0xe0010000, 0xfc010000, 2, {18, 8}, BUFFER_OPERANDS, .offset = {0, 12},
                        .modifiers = {BUFFER_MODIFIERS}},
    [LAYOUT_GLOBAL_TO_LDS] = {0xdc00a000, 0xfc00e000, FLAT_FIELDS(true)},
    [LAYOUT_TYPED_BUFFER] = {0xe8000000, 0xfc000000, 2, {16, 3}, BUFFER_OPERANDS, .code_high = {53, 1, 3},
                        .offset = {0, 12}, .control = {{19, 7}}, .modifiers = {BUFFER_MODIFIERS}},
};

static const uint16_t register_numbers[REG_VGPR0] = {SHARED_REGISTER_NUMBERS, [REG_M0] = 124, [REG_NULL] = 125};

static const NamedRange dpp_patterns[] = {
    SHARED_DPP_PATTERNS, {"row_share", 0x150, 0x15f}, {"row_xmask", 0x160, 0x16f}, {""},
};

static const NamedRange export_targets[] = {
    {"mrt", 0, 7}, {"mrtz", 8, 8}, {"null", 9, 9}, {"pos", 12, 16}, {"prim", 20, 20}, {"param", 32, 63}, {""},
};

static const NamedRange messages[] = {{"MSG_INTERRUPT", 1, 1}, {""}};

/* ---- Counters ---- */

static const CounterTable counters = {
    .operations = {
        [OPERATION_MESSAGE]      = {WAIT_LGKM,           OUT_OF_ORDER},
        [OPERATION_SCALAR_LOAD]  = {WAIT_LGKM,           OUT_OF_ORDER},
        [OPERATION_LDS]          = {WAIT_LGKM,           IN_ORDER},
        [OPERATION_VECTOR_LOAD]  = {WAIT_VM,             IN_ORDER},
        [OPERATION_VECTOR_STORE] = {WAIT_VS,             IN_ORDER},
        [OPERATION_FLAT_LOAD]    = {WAIT_VM | WAIT_LGKM, SLOW},
        [OPERATION_FLAT_STORE]   = {WAIT_VS | WAIT_LGKM, SLOW},
        [OPERATION_IMAGE_LOAD]   = {WAIT_VM,             SLOW},
        [OPERATION_IMAGE_STORE]  = {WAIT_VS,             SLOW},
        [OPERATION_DIRECT_LOAD]  = {WAIT_EXP,            IN_ORDER}, /* it has none */
        [OPERATION_EXPORT]       = {WAIT_EXP,            OUT_OF_ORDER},
    },
    .wait_count = 2,
    .waits = {
        {M_s_waitcnt,       3, {{"vmcnt",   COUNTER_VM,   {0, 4}, {14, 2, 4}},
                                {"expcnt",  COUNTER_EXP,  {4, 3}},
                                {"lgkmcnt", COUNTER_LGKM, {8, 6}}}},
        {M_s_waitcnt_vscnt, 1, {{"vscnt",   COUNTER_VS,   {0, 6}}}},
    },
};

/* ---- Hazards ---- */

/* The hardware stalls for every register that is not ready, and the errata of gfx10.1 were mended. The
 * one hazard is between a float atomic and s_denorm_mode. A store is so seldom near a change of mode that this row
 * may as well cover them all. */
static const Hazard hazards[] = {
    /* first          second       safe after     closed by workaround */
    {{IS_VMEM_STORE}, {IS_SETREG}, {{IS_ANY, 3}}, IS_VALU,  WORKAROUND_WAIT_STATES,
     "A float atomic would see the new denormal mode."},
};

/* ---- The memory model ---- */

/* Unless in CU mode, a work-group may span two compute units, each with a first-level cache of its own. A load
 * passes that by with glc, and the shader array's cache behind it with dlc. Stores write through both. */
static const MemoryModel memory_model = {
    /*               load       store update wait             before a release, after an acquire */
    .compute_unit = {0,         0,    0,     WAIT_FOR_MEMORY},
    .workgroup    = {GLC,       0,    0,     WAIT_FOR_MEMORY, M_none, {M_buffer_gl0_inv}},
    .agent        = {GLC | DLC, 0,    0,     WAIT_FOR_MEMORY, M_none, {M_buffer_gl1_inv, M_buffer_gl0_inv}},
    .system       = {GLC | DLC, 0,    0,     WAIT_FOR_MEMORY, M_none, {M_buffer_gl1_inv, M_buffer_gl0_inv}},
    .volatile_bits    = {.load = GLC | DLC, .store = 0},
    .nontemporal_bits = {.load = SLC,       .store = GLC | SLC},
};

static const Timing timing[TIMING_CLASS_COUNT] = {ESTIMATED_TIMING};
/* clang-format on */

/* ---- The family ---- */

const struct Family family_gfx103 = {
    .generation = GENERATION_GFX10,
    .features = HAS(WAVE32) | HAS(NULL_REGISTER) | HAS(SEPARATE_HALVES) | HAS(DLC) | HAS(SCRATCH_SET_UP) |
                HAS(SEPARATE_ITEM_IDS) | HAS(EXPORT_VALID_MASK),
    .opcodes = opcodes,
    .names = &gfx103_names,
    .layouts = layouts,
    .register_numbers = register_numbers,
    .vop1_in_vop3 = 384,
    .dpp_patterns = dpp_patterns,
    .export_targets = export_targets,
    .messages = messages,
    .bus_limit = 2,
    .has_long_literals = true,
    .has_dot2_op_sel = true,
    .has_sdwa = true,
    .has_dpp8 = true,
    .has_nsa = true,
    .counters = &counters,
    .hazards = hazards,
    .hazard_count = COUNT_OF(hazards),
    .memory_model = &memory_model,
    .timing = timing,
    .code_padding = {WORD_CODE_END, .alignment = 64, .count = 48},
    .scratch_unit = 1024,
    .pixel_lds_unit = 512,
};
