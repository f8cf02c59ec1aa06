/* The gfx11 families: RDNA 3 (gfx1100 to gfx1103), RDNA 3.5 (gfx1150 to gfx1153), and gfx11-generic, whose
 * code runs on both. */
#include "target/families/names.h"
#include "target/families/tables.h"

/* clang-format off */

/* ---- Encodings ---- */

static const OpcodeEncoding opcodes[M_COUNT] = {
#include "target/families/gfx11.def"
};

static const OpcodeEncoding gfx115_opcodes[M_COUNT] = {
#include "target/families/gfx115.def"
};

#define FLAT_LAYOUT(segment, is_signed)                                                  \
    {0xdc000000 | (segment) << 16, 0xfc030000, 2, {18, 7}, FLAT_OPERANDS,                \
     .offset = {0, 12 + (is_signed)}, .signed_offset = (is_signed),                      \
     .modifiers = {{MODIFIER_GLC, 14}, {MODIFIER_SLC, 15}, {MODIFIER_DLC, 13}},          \
     .absent = 124, .address_bit = 55}

static const Layout layouts[LAYOUT_COUNT] = {
    SHARED_LAYOUTS,
    [FORMAT_SMEM]    = {0xf4000000, 0xfc000000, 2, {18, 8}, {RESULT = {6, 7}, BASE = {0, 6, 1}, EXTRA = {57, 7}},
                        .offset = {32, 21}, .signed_offset = true,
                        .modifiers = {{MODIFIER_GLC, 14}, {MODIFIER_DLC, 13}}, .absent = 124},
    [FORMAT_VOP3]    = {0xd4000000, 0xfc000000, 2, {16, 10},
                        {RESULT = {0, 8}, CARRY = {8, 7}, SOURCE(0) = {32, 9}, {41, 9}, {50, 9}},
                        .modifiers = {{MODIFIER_CLAMP, 15}, {MODIFIER_MUL2, 59}, {MODIFIER_MUL4, 60}}},
    [FORMAT_VOP3P]   = {0xcc000000, 0xff000000, 2, {16, 7},
                        {RESULT = {0, 8}, SOURCE(0) = {32, 9}, {41, 9}, {50, 9}},
                        .modifiers = {{MODIFIER_CLAMP, 15}}},
    [FORMAT_DS]      = {0xd8000000, 0xfc000000, 2, {18, 8},
                        {ADDRESS = {32, 8}, RESULT = {56, 8}, SOURCE(0) = {40, 8}, {48, 8}}, .offset = {0, 16},
                        .modifiers = {{MODIFIER_GDS, 17}}},
    [FORMAT_FLAT]    = FLAT_LAYOUT(0, false),
    [FORMAT_SCRATCH] = FLAT_LAYOUT(1, true),
    [FORMAT_GLOBAL]  = FLAT_LAYOUT(2, true),
    [FORMAT_MUBUF]   = {0xe0000000, 0xfc000000, 2, {18, 8}, BUFFER_OPERANDS, .offset = {0, 12},
                        .modifiers = {{MODIFIER_GLC, 14}, {MODIFIER_SLC, 12}, {MODIFIER_DLC, 13}, {MODIFIER_TFE, 53},
                                      {MODIFIER_OFFEN, 54}, {MODIFIER_IDXEN, 55}}},
    [FORMAT_MIMG]    = {0xf0000000, 0xfc000000, 2, {18, 8},
                        {ADDRESS = {32, 8}, RESULT = {40, 8}, SOURCE(0) = {40, 8}, BASE = {48, 5, 2},
                         EXTRA = {58, 5, 2}},
                        .control = {{8, 4}, {2, 3, 4}}, .nsa_words = {0, 1},
                        .modifiers = {{MODIFIER_GLC, 14}, {MODIFIER_SLC, 12}, {MODIFIER_DLC, 13}, {MODIFIER_TFE, 53},
                                      {MODIFIER_LWE, 54}, {MODIFIER_UNORM, 7}, {MODIFIER_A16, 16}, {MODIFIER_D16, 17}}},
    [FORMAT_EXP]     = {0xf8000000, 0xfc000000, 2, {0, 0},  {SOURCE(0) = {32, 8}, {40, 8}, {48, 8}, {56, 8}},
                        .control = {{4, 6}}, .modifiers = {{MODIFIER_DONE, 11}, {MODIFIER_ROW, 13}}},
    [LAYOUT_TYPED_BUFFER] = {0xe8000000, 0xfc000000, 2, {15, 4}, BUFFER_OPERANDS, .offset = {0, 12}, .control = {{19, 7}},
                        .modifiers = {{MODIFIER_GLC, 14}, {MODIFIER_SLC, 12}, {MODIFIER_DLC, 13},
                                      {MODIFIER_OFFEN, 54}, {MODIFIER_IDXEN, 55}}},
    [LAYOUT_LDS_DIRECT] = {0xce000000, 0xff000000, 1, {20, 2}, {RESULT = {0, 8}}, .control = {{8, 12}}},
    [LAYOUT_INTERPOLATION] = {0xcd000000, 0xff000000, 2, {16, 7}, {RESULT = {0, 8}, SOURCE(0) = {32, 9}, {41, 9}, {50, 9}},
                        .control = {{8, 3}}, .modifiers = {{MODIFIER_CLAMP, 15}}},
    [LAYOUT_DUAL_X]  = {0xc8000000, 0xfc000000, 2, {22, 4}, {RESULT = {56, 8}, SOURCE(0) = {0, 9}, {9, 8}}},
    /* The second result's lowest bit is the opposite of the first's. */
    [LAYOUT_DUAL_Y]  = {0xc8000000, 0xfc000000, 2, {17, 5}, {RESULT = {49, 7, 1}, SOURCE(0) = {32, 9}, {41, 8}}},
};

static const uint16_t register_numbers[REG_VGPR0] = {SHARED_REGISTER_NUMBERS, [REG_NULL] = 124, [REG_M0] = 125};

static const NamedRange dpp_patterns[] = {
    SHARED_DPP_PATTERNS, {"row_share", 0x150, 0x15f}, {"row_xmask", 0x160, 0x16f}, {""},
};

static const NamedRange export_targets[] = {
    {"mrt", 0, 7}, {"mrtz", 8, 8}, {"pos", 12, 16}, {"prim", 20, 20}, {"dual_src_blend", 21, 22}, {""},
};

static const NamedRange messages[] = {
    {"MSG_INTERRUPT", 1, 1}, {"MSG_DEALLOC_VGPRS", 3, 3}, {"MSG_RTN_GET_DOORBELL", 128, 128}, {""},
};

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
        [OPERATION_DIRECT_LOAD]  = {WAIT_EXP,            IN_ORDER},
        [OPERATION_EXPORT]       = {WAIT_EXP,            OUT_OF_ORDER},
    },
    .wait_count = 2,
    .waits = {
        {M_s_waitcnt,       3, {{"vmcnt",   COUNTER_VM,   {10, 6}},
                                {"expcnt",  COUNTER_EXP,  {0, 3}},
                                {"lgkmcnt", COUNTER_LGKM, {4, 6}}}},
        {M_s_waitcnt_vscnt, 1, {{"vscnt",   COUNTER_VS,   {0, 6}}}},
    },
};

/* ---- Hazards ---- */

/* The first row is only RDNA 3's, and the last only RDNA 3.5's. */
static const Hazard hazards[] = {
    /* first                   second                            safe after                     closed by      workaround */
    {{IS_TRANS, VGPR_RESULT},  {IS_VALU, VGPR_SOURCE},           {{IS_VALU, 6}, {IS_TRANS, 2}}, IS_VALU_DRAIN, WORKAROUND_DRAIN_VALU,
     "A transcendental result is not ready for the next few vector instructions."},
    {{IS_MATRIX, VGPR_RESULT}, {IS_MATRIX, FACTOR},              {{0}},                         IS_VALU,       WORKAROUND_VALU_NOP,
     "A WMMA cannot multiply the result of the WMMA just before it."},
    {{IS_VALU_EXEC_WRITE},     {IS_PERMLANE},                    {{0}},                         IS_REAL_VALU,  WORKAROUND_VALU_MOVE,
     "v_permlane would see the exec mask from before v_cmpx."},

    {{IS_VALU, VGPR_RESULT},   {IS_SALU_EXEC_WRITE},             {{IS_VALU, 3}},                IS_VALU_DRAIN, WORKAROUND_IN_NEXT_ROW,
     .only_in_wave64 = true},
    {{0},                      {IS_TWO_VGPR_READ, VGPR_SOURCE},  {{IS_VALU, 8}},                IS_VALU_DRAIN, WORKAROUND_DRAIN_VALU,
     "Results from before and after a change of exec cannot be forwarded to one instruction.", .only_in_wave64 = true},
    {{IS_VALU, MASK_SOURCE},   {IS_SALU | IS_VALU, SGPR_RESULT}, {{0}},                         0,             WORKAROUND_FLUSH_WRITE,
     "This SGPR was read as a lane mask, so a reader could miss its new value.", .only_in_wave64 = true},

    /* Measured on gfx1150 (ROCm/aotriton issue 183). LLVM has no such rule. */
    {{IS_DPP, VGPR_RESULT},    {IS_DUAL, VGPR_SOURCE},           {{IS_ANY, 26}},                IS_VALU_DRAIN, WORKAROUND_DRAIN_VALU,
     "A dual issue can read a DPP result before it is ready."},
};

/* ---- The memory model ---- */

/* Unless in CU mode, a work-group may span two compute units, each with a first-level cache of its own. */
static const MemoryModel memory_model = {
    /*               load store update wait             before a release, after an acquire */
    .compute_unit = {0,   0,    0,     WAIT_FOR_MEMORY},
    .workgroup    = {GLC, 0,    0,     WAIT_FOR_MEMORY, M_none, {M_buffer_gl0_inv}},
    .agent        = {GLC, 0,    0,     WAIT_FOR_MEMORY, M_none, {M_buffer_gl1_inv, M_buffer_gl0_inv}},
    .system       = {GLC, 0,    0,     WAIT_FOR_MEMORY, M_none, {M_buffer_gl1_inv, M_buffer_gl0_inv}},
    .volatile_bits    = {.load = GLC | DLC, .store = DLC},
    .nontemporal_bits = {.load = SLC | DLC, .store = GLC | SLC | DLC},
};

static const Timing timing[TIMING_CLASS_COUNT] = {ESTIMATED_TIMING};

/* ---- The families ---- */

#define GFX11_FEATURES \
    (HAS(DUAL_ISSUE) | HAS(DUAL_PARITY_HAZARD) | HAS(WAVE32) | HAS(NULL_REGISTER) | HAS(SEPARATE_HALVES) | HAS(DLC))
#define GFX11_FIELDS                                                \
    .generation = GENERATION_GFX11,                                 \
    .names = &gfx11_names,                                          \
    .layouts = layouts,                                             \
    .register_numbers = register_numbers,                           \
    .vop1_in_vop3 = 384,                                            \
    .dpp_patterns = dpp_patterns,                                   \
    .export_targets = export_targets,                               \
    .messages = messages,                                           \
    .bus_limit = 2,                                                 \
    .has_long_literals = true,                                      \
    .has_true16 = true,                                             \
    .has_dot2_op_sel = true,                                        \
    .has_dpp8 = true,                                               \
    .has_long_dpp = true,                                           \
    .has_nsa = true,                                                \
    .counters = &counters,                                          \
    .memory_model = &memory_model,                                  \
    .timing = timing,                                               \
    .code_padding = {WORD_CODE_END, .alignment = 128, .count = 96}, \
    .scratch_unit = 256,                                            \
    .pixel_lds_unit = 1024

const struct Family family_gfx11 = {
    GFX11_FIELDS,
    .features = GFX11_FEATURES | HAS(IGNORED_TRAPS),
    .opcodes = opcodes,
    .hazards = hazards,
    .hazard_count = COUNT_OF(hazards) - 1,
};

const struct Family family_gfx115 = {
    GFX11_FIELDS,
    .features = GFX11_FEATURES,
    .opcodes = gfx115_opcodes,
    .has_scalar_dpp_source = true,
    .needs_export_priority = true,
    .hazards = hazards + 1,
    .hazard_count = COUNT_OF(hazards) - 1,
};

const struct Family family_gfx11_generic = {
    GFX11_FIELDS,
    .features = GFX11_FEATURES | HAS(IGNORED_TRAPS) | HAS(PADDED_USER_SGPRS),
    .needs_export_priority = true,
    .opcodes = opcodes,
    .hazards = hazards,
    .hazard_count = COUNT_OF(hazards),
};
/* clang-format on */
