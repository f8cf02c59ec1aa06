/* The gfx12 family (RDNA 4): gfx1200 and gfx1201. Its arithmetic is encoded as gfx11's is. Its vector memory
 * instructions have a third word, and each kind of memory has a counter and a wait instruction of its own. */
#include "target/cache_policy.h"
#include "target/families/names.h"
#include "target/families/tables.h"

/* clang-format off */

/* ---- Encodings ---- */

static const OpcodeEncoding opcodes[M_COUNT] = {
#include "target/families/gfx12.def"
};

#define CACHE_POLICY \
    {MODIFIER_SCOPE_SE, 50}, {MODIFIER_SCOPE_DEVICE, 51}, {MODIFIER_GLC, 52}, {MODIFIER_SLC, 53}, {MODIFIER_DLC, 54}

#define FLAT_LAYOUT(segment)                                                          \
    {0xec000000 | (segment) << 24, 0xff000000, 3, {14, 8},                            \
     {BASE = {0, 7}, RESULT = {32, 8}, SOURCE(0) = {55, 8}, ADDRESS = {64, 8}},       \
     .offset = {72, 24}, .signed_offset = true, .modifiers = {CACHE_POLICY}, .absent = 124, .address_bit = 49}

#define RESOURCE_OPERANDS RESULT = {32, 8}, SOURCE(0) = {32, 8}, BASE = {41, 7}, ADDRESS = {64, 8}

static const Layout layouts[LAYOUT_COUNT] = {
    SHARED_LAYOUTS,
    [FORMAT_SMEM]    = {0xf4000000, 0xfc000000, 2, {13, 6}, {RESULT = {6, 7}, BASE = {0, 6, 1}, EXTRA = {57, 7}},
                        .offset = {32, 24}, .signed_offset = true, .absent = 124,
                        .modifiers = {{MODIFIER_SCOPE_SE, 21}, {MODIFIER_SCOPE_DEVICE, 22}, {MODIFIER_GLC, 23},
                                      {MODIFIER_SLC, 24}}},
    [FORMAT_VOP3]    = {0xd4000000, 0xfc000000, 2, {16, 10},
                        {RESULT = {0, 8}, CARRY = {8, 7}, SOURCE(0) = {32, 9}, {41, 9}, {50, 9}},
                        .modifiers = {{MODIFIER_CLAMP, 15}, {MODIFIER_MUL2, 59}, {MODIFIER_MUL4, 60}}},
    [FORMAT_VOP3P]   = {0xcc000000, 0xff000000, 2, {16, 7},
                        {RESULT = {0, 8}, SOURCE(0) = {32, 9}, {41, 9}, {50, 9}},
                        .modifiers = {{MODIFIER_CLAMP, 15}}},
    [FORMAT_DS]      = {0xd8000000, 0xfc000000, 2, {18, 8},
                        {ADDRESS = {32, 8}, RESULT = {56, 8}, SOURCE(0) = {40, 8}, {48, 8}}, .offset = {0, 16}},
    [FORMAT_FLAT]    = FLAT_LAYOUT(0),
    [FORMAT_SCRATCH] = FLAT_LAYOUT(1),
    [FORMAT_GLOBAL]  = FLAT_LAYOUT(2),
    /* A buffer's offset has 24 bits, but may not be negative. */
    [FORMAT_MUBUF]   = {0xc4000000, 0xfc000000, 3, {14, 7}, {RESOURCE_OPERANDS, EXTRA = {0, 7}}, .offset = {72, 23},
                        .modifiers = {CACHE_POLICY, {MODIFIER_TFE, 22}, {MODIFIER_OFFEN, 62}, {MODIFIER_IDXEN, 63}},
                        .unused_format = {55, 7}},
    [LAYOUT_TYPED_BUFFER] = {0xc4200000, 0xfc200000, 3, {14, 4}, {RESOURCE_OPERANDS, EXTRA = {0, 7}}, .offset = {72, 23},
                        .control = {{55, 7}}, .modifiers = {CACHE_POLICY, {MODIFIER_OFFEN, 62}, {MODIFIER_IDXEN, 63}}},
    [FORMAT_MIMG]    = {0xd0000000, 0xfc000000, 3, {14, 8}, {RESOURCE_OPERANDS}, .control = {{22, 4}, {0, 3, 4}},
                        .modifiers = {CACHE_POLICY, {MODIFIER_TFE, 55}, {MODIFIER_D16, 5}, {MODIFIER_A16, 6}},
                        .fifth_address = {56, 8}},
    [LAYOUT_SAMPLE]  = {0xe4000000, 0xfc000000, 3, {14, 8}, {RESOURCE_OPERANDS, EXTRA = {55, 7}},
                        .control = {{22, 4}, {0, 3, 4}},
                        .modifiers = {CACHE_POLICY, {MODIFIER_TFE, 3}, {MODIFIER_D16, 5}, {MODIFIER_A16, 6},
                                      {MODIFIER_UNORM, 13}, {MODIFIER_LWE, 40}}},
    [FORMAT_EXP]     = {0xf8000000, 0xfc000000, 2, {0, 0},  {SOURCE(0) = {32, 8}, {40, 8}, {48, 8}, {56, 8}},
                        .control = {{4, 6}}, .modifiers = {{MODIFIER_DONE, 11}, {MODIFIER_ROW, 13}}},
    [LAYOUT_LDS_DIRECT] = {0xce000000, 0xff000000, 1, {20, 2}, {RESULT = {0, 8}}, .control = {{8, 12}, {23, 1, 12}}},
    [LAYOUT_INTERPOLATION] = {0xcd000000, 0xff000000, 2, {16, 7}, {RESULT = {0, 8}, SOURCE(0) = {32, 9}, {41, 9}, {50, 9}},
                        .control = {{8, 3}}, .modifiers = {{MODIFIER_CLAMP, 15}}},
    [LAYOUT_DUAL_X]  = {0xc8000000, 0xfc000000, 2, {22, 4}, {RESULT = {56, 8}, SOURCE(0) = {0, 9}, {9, 8}}},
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

/* Even two loads of one kind may write their results in either order, so all are SLOW. */
static const CounterTable counters = {
    .operations = {
        [OPERATION_MESSAGE]      = {WAIT_KM,             OUT_OF_ORDER},
        [OPERATION_SCALAR_LOAD]  = {WAIT_KM,             OUT_OF_ORDER},
        [OPERATION_LDS]          = {WAIT_LGKM,           IN_ORDER},
        [OPERATION_VECTOR_LOAD]  = {WAIT_VM,             SLOW},
        [OPERATION_VECTOR_STORE] = {WAIT_VS,             IN_ORDER},
        [OPERATION_FLAT_LOAD]    = {WAIT_VM | WAIT_LGKM, SLOW},
        [OPERATION_FLAT_STORE]   = {WAIT_VS | WAIT_LGKM, SLOW},
        [OPERATION_IMAGE_LOAD]   = {WAIT_VM,             SLOW},
        [OPERATION_IMAGE_STORE]  = {WAIT_VS,             SLOW},
        [OPERATION_DIRECT_LOAD]  = {WAIT_EXP,            IN_ORDER},
        [OPERATION_EXPORT]       = {WAIT_EXP,            OUT_OF_ORDER},
    },
    .samples = {WAIT_SAMPLE, IN_ORDER},
    .wait_count = 10,
    .waits = {
        {M_s_wait_loadcnt_dscnt,  2, {{"loadcnt",  COUNTER_VM, {8, 6}}, {"dscnt", COUNTER_LGKM, {0, 6}}}, .is_shorthand = true},
        {M_s_wait_storecnt_dscnt, 2, {{"storecnt", COUNTER_VS, {8, 6}}, {"dscnt", COUNTER_LGKM, {0, 6}}}, .is_shorthand = true},
        {M_s_wait_loadcnt,   1, {{"loadcnt",   COUNTER_VM,     {0, 6}}}},
        {M_s_wait_storecnt,  1, {{"storecnt",  COUNTER_VS,     {0, 6}}}},
        {M_s_wait_dscnt,     1, {{"dscnt",     COUNTER_LGKM,   {0, 6}}}},
        {M_s_wait_expcnt,    1, {{"expcnt",    COUNTER_EXP,    {0, 3}}}},
        {M_s_wait_samplecnt, 1, {{"samplecnt", COUNTER_SAMPLE, {0, 6}}}},
        {M_s_wait_bvhcnt,    1, {{"bvhcnt",    COUNTER_BVH,    {0, 3}}}},
        {M_s_wait_kmcnt,     1, {{"kmcnt",     COUNTER_KM,     {0, 5}}}},
        /* Only for old assembly, since the rows above leave it nothing. The hardware waits for everything. */
        {M_s_waitcnt,        3, {{"vmcnt", COUNTER_VM, {10, 6}}, {"expcnt", COUNTER_EXP, {0, 3}}, {"lgkmcnt", COUNTER_LGKM, {4, 6}}}},
    },
};

/* ---- Hazards. FEATURE_SGPR_READ_HAZARD is one more ---- */

static const Hazard hazards[] = {
    /* first                   second               safe after  closed by     workaround */
    {{IS_MATRIX, VGPR_RESULT}, {IS_MATRIX, FACTOR}, {{0}},      IS_VALU,      WORKAROUND_VALU_NOP,
     "A WMMA cannot multiply the result of the WMMA just before it."},
    {{IS_VALU_EXEC_WRITE},     {IS_PERMLANE},       {{0}},      IS_REAL_VALU, WORKAROUND_VALU_MOVE,
     "v_permlane would see the exec mask from before v_cmpx."},
};

/* ---- The memory model ---- */

enum { SE = MODIFIER_SCOPE_SE, DEVICE = MODIFIER_SCOPE_DEVICE, SYSTEM = SCOPE_MODIFIERS, NON_TEMPORAL = GLC };
enum { ACCESSES = WAIT_FOR_MEMORY | WAIT_KM | WAIT_SAMPLE };

/* Unless in CU mode, a work-group may span two compute units, and the next scope is the shader engine (SE). */
static const MemoryModel memory_model = {
    /*               load    store   update  wait      before a release, after an acquire */
    .compute_unit = {0,      0,      0,      ACCESSES},
    .workgroup    = {SE,     SE,     SE,     ACCESSES, M_none,      {M_global_inv}},
    .agent        = {DEVICE, DEVICE, DEVICE, ACCESSES, M_none,      {M_global_inv}},
    .system       = {SYSTEM, SYSTEM, SYSTEM, ACCESSES, M_global_wb, {M_global_inv}},
    .volatile_bits    = {.load = SYSTEM, .store = SYSTEM},
    .nontemporal_bits = {.load = NON_TEMPORAL, .store = NON_TEMPORAL},
    .before_system_store = ACCESSES & ~WAIT_LGKM,
};

static const Timing timing[TIMING_CLASS_COUNT] = {ESTIMATED_TIMING};
/* clang-format on */

/* ---- The family ---- */

const struct Family family_gfx12 = {
    .generation = GENERATION_GFX12,
    .features = HAS(DUAL_ISSUE) | HAS(WAVE32) | HAS(NULL_REGISTER) | HAS(SEPARATE_HALVES) |
                HAS(WHOLE_WAVE_PERMUTE) | HAS(TEMPORAL_HINTS) | HAS(NO_IEEE_MODE) | HAS(REGISTER_SOFFSET) |
                HAS(IDS_IN_TTMP) | HAS(CACHED_REMOTE_ATOMICS) | HAS(SIGNED_SCRATCH) |
                HAS(LONG_CYCLE_COUNTER) | HAS(USER_EXCEPTION_FLAGS) | HAS(EVENT_REQUESTS) |
                HAS(SGPR_READ_HAZARD) | HAS(UNSIGNED_PC),
    .opcodes = opcodes,
    .names = &gfx12_names,
    .layouts = layouts,
    .register_numbers = register_numbers,
    .vop1_in_vop3 = 384,
    .dpp_patterns = dpp_patterns,
    .export_targets = export_targets,
    .messages = messages,
    .bus_limit = 2,
    .has_long_literals = true,
    .has_true16 = true,
    .avoids_true16 = true,
    .has_dot2_op_sel = true,
    .has_dpp8 = true,
    .has_long_dpp = true,
    .has_scalar_dpp_source = true,
    .has_nsa = true,
    .has_byte_sel = true,
    .spreads_matrices = true,
    .dual_moves_share_banks = true,
    .counters = &counters,
    .hazards = hazards,
    .hazard_count = COUNT_OF(hazards),
    .memory_model = &memory_model,
    .timing = timing,
    .code_padding = {WORD_CODE_END, .alignment = 128, .count = 96},
    .scratch_unit = 256,
    .pixel_lds_unit = 1024,
};
