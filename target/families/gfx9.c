/* The gfx9 families: gfx900 (Vega), and gfx90a, gfx942 and gfx950 (CDNA 2 to 4). They share their layouts,
 * registers and counters, and differ in some instructions, hazards and caches. */
#include "target/families/names.h"
#include "target/families/tables.h"
#include "target/mfma_delays.h"

/* clang-format off */

/* ---- Encodings ---- */

static const OpcodeEncoding gfx900_opcodes[M_COUNT] = {
#include "target/families/gfx900.def"
};

static const OpcodeEncoding vega_opcodes[M_COUNT] = {
#include "target/families/vega.def"
};

static const OpcodeEncoding gfx90a_opcodes[M_COUNT] = {
#include "target/families/gfx90a.def"
};

static const OpcodeEncoding gfx942_opcodes[M_COUNT] = {
#include "target/families/gfx942.def"
};

static const OpcodeEncoding gfx950_opcodes[M_COUNT] = {
#include "target/families/gfx950.def"
};

static const OpcodeEncoding gfx94_generic_opcodes[M_COUNT] = {
#include "target/families/cdna3.def"
    ENCODE(v_mfma_f64_16x16x4_f64, VOP3P, 110, PASSES(16)) /* it is slower on gfx950 */
};

#define FLAT_LAYOUT(segment, is_signed)                                                  \
    {0xdc000000 | (segment) << 14, 0xfc00c000, 2, {18, 7}, FLAT_OPERANDS,                \
     .offset = {0, 12 + (is_signed)}, .signed_offset = (is_signed),                      \
     .modifiers = {{MODIFIER_GLC, 16}, {MODIFIER_SLC, 17}, {MODIFIER_DLC, 25}},          \
     .absent = (segment) ? 127 : 0, .address_bit = 13, .agpr_bit = 55}

static const Layout layouts[LAYOUT_COUNT] = {
    SHARED_LAYOUTS,
    [FORMAT_SMEM]    = {0xc0000000, 0xfc000000, 2, {18, 8}, {RESULT = {6, 7}, BASE = {0, 6, 1}, EXTRA = {57, 7}},
                        .offset = {32, 21}, .signed_offset = true, .modifiers = {{MODIFIER_GLC, 16}},
                        .has_offset = {17, 1}, .has_soffset = {14, 1}},
    [FORMAT_VOP3]    = {0xd0000000, 0xfc000000, 2, {16, 10},
                        {RESULT = {0, 8}, CARRY = {8, 7}, SOURCE(0) = {32, 9}, {41, 9}, {50, 9}},
                        .modifiers = {{MODIFIER_CLAMP, 15}, {MODIFIER_MUL2, 59}, {MODIFIER_MUL4, 60}}},
    [FORMAT_VOP3P]   = {0xd3800000, 0xff800000, 2, {16, 7},
                        {RESULT = {0, 8}, SOURCE(0) = {32, 9}, {41, 9}, {50, 9}},
                        .modifiers = {{MODIFIER_CLAMP, 15}}},
    [FORMAT_DS]      = {0xd8000000, 0xfc000000, 2, {17, 8},
                        {ADDRESS = {32, 8}, RESULT = {56, 8}, SOURCE(0) = {40, 8}, {48, 8}}, .offset = {0, 16},
                        .agpr_bit = 25},
    [FORMAT_FLAT]    = FLAT_LAYOUT(0, false),
    [FORMAT_SCRATCH] = FLAT_LAYOUT(1, true),
    [FORMAT_GLOBAL]  = FLAT_LAYOUT(2, true),
    [FORMAT_MUBUF]   = {0xe0000000, 0xfc000000, 2, {18, 7}, BUFFER_OPERANDS, .offset = {0, 12}, .agpr_bit = 55,
                        .modifiers = {{MODIFIER_GLC, 14}, {MODIFIER_SLC, 17}, {MODIFIER_DLC, 15}, {MODIFIER_TFE, 55},
                                      {MODIFIER_OFFEN, 12}, {MODIFIER_IDXEN, 13}}},
    [FORMAT_MIMG]    = {0xf0000000, 0xfc000000, 2, {18, 7},
                        {ADDRESS = {32, 8}, RESULT = {40, 8}, SOURCE(0) = {40, 8}, BASE = {48, 5, 2},
                         EXTRA = {53, 5, 2}},
                        .control = {{8, 4}}, .is_array = {14, 1}, .agpr_bit = 16,
                        .modifiers = {{MODIFIER_GLC, 13}, {MODIFIER_SLC, 25}, {MODIFIER_TFE, 16}, {MODIFIER_LWE, 17},
                                      {MODIFIER_UNORM, 12}, {MODIFIER_A16, 15}, {MODIFIER_D16, 63}}},
    [FORMAT_EXP]     = {0xc4000000, 0xfc000000, 2, {0, 0},  {SOURCE(0) = {32, 8}, {40, 8}, {48, 8}, {56, 8}},
                        .control = {{4, 6}}, .modifiers = {{MODIFIER_DONE, 11}, {MODIFIER_VALID_MASK, 12},
                                                           {MODIFIER_COMPRESSED, 10}}},
    [LAYOUT_ATTRIBUTE] = {0xd4000000, 0xfc000000, 1, {16, 2}, {RESULT = {18, 8}, SOURCE(0) = {0, 8}}, .control = {{8, 8}}},
    /* These are opcodes of VOP3, with the attribute in the first source's field. */
    [LAYOUT_HALF_ATTRIBUTE] = {0xd2740000, 0xfffc0000, 2, {16, 2}, {RESULT = {0, 8}, SOURCE(0) = {41, 9}, {50, 9}},
                        .control = {{38, 2}, {32, 6, 2}}, .modifiers = {{MODIFIER_HIGH_ATTRIBUTE, 40}}},
    [LAYOUT_BUFFER_TO_LDS] = {0xe0010000, 0xfc010000, 2, {18, 7}, BUFFER_OPERANDS, .offset = {0, 12},
                        .modifiers = {{MODIFIER_GLC, 14}, {MODIFIER_SLC, 17}, {MODIFIER_DLC, 15},
                                      {MODIFIER_OFFEN, 12}, {MODIFIER_IDXEN, 13}}},
    [LAYOUT_GLOBAL_TO_LDS] = {0xdc00a000, 0xfc00e000, 2, {18, 7}, FLAT_OPERANDS, .offset = {0, 13}, .signed_offset = true,
                        .modifiers = {{MODIFIER_GLC, 16}, {MODIFIER_SLC, 17}}, .absent = 127},
    [LAYOUT_TYPED_BUFFER] = {0xe8000000, 0xfc000000, 2, {15, 4}, BUFFER_OPERANDS, .offset = {0, 12}, .control = {{19, 7}},
                        .modifiers = {{MODIFIER_GLC, 14}, {MODIFIER_SLC, 54}, {MODIFIER_DLC, 53},
                                      {MODIFIER_OFFEN, 12}, {MODIFIER_IDXEN, 13}}},
};

static const uint16_t register_numbers[REG_VGPR0] = {
    SHARED_REGISTER_NUMBERS, [REG_FLAT_SCRATCH_LO] = 102, [REG_FLAT_SCRATCH_HI] = 103, [REG_M0] = 124,
};

#define GFX9_DPP_PATTERNS                                         \
    SHARED_DPP_PATTERNS,                                          \
    {"wave_shl:1",   0x130, 0x130}, {"wave_rol:1",   0x134, 0x134}, \
    {"wave_shr:1",   0x138, 0x138}, {"wave_ror:1",   0x13c, 0x13c}, \
    {"row_bcast:15", 0x142, 0x142}, {"row_bcast:31", 0x143, 0x143}

static const NamedRange gfx900_dpp_patterns[] = {GFX9_DPP_PATTERNS, {""}};
static const NamedRange gfx942_dpp_patterns[] = {GFX9_DPP_PATTERNS, {"row_newbcast", 0x150, 0x15f}, {""}};

static const NamedRange export_targets[] = {
    {"mrt", 0, 7}, {"mrtz", 8, 8}, {"null", 9, 9}, {"pos", 12, 15}, {"param", 32, 63}, {""},
};

static const NamedRange messages[] = {{"MSG_INTERRUPT", 1, 1}, {""}};

/* ---- Counters ---- */

/* Stores share vmcnt with loads. A flat access finishes on whichever of its two counters the address picks. */
static const CounterTable counters = {
    .operations = {
        [OPERATION_MESSAGE]      = {WAIT_LGKM,           OUT_OF_ORDER},
        [OPERATION_SCALAR_LOAD]  = {WAIT_LGKM,           OUT_OF_ORDER},
        [OPERATION_LDS]          = {WAIT_LGKM,           IN_ORDER},
        [OPERATION_VECTOR_LOAD]  = {WAIT_VM,             IN_ORDER},
        [OPERATION_VECTOR_STORE] = {WAIT_VM,             IN_ORDER},
        [OPERATION_FLAT_LOAD]    = {WAIT_VM | WAIT_LGKM, SLOW | OUT_OF_ORDER},
        [OPERATION_FLAT_STORE]   = {WAIT_VM | WAIT_LGKM, SLOW | OUT_OF_ORDER},
        [OPERATION_IMAGE_LOAD]   = {WAIT_VM,             SLOW},
        [OPERATION_IMAGE_STORE]  = {WAIT_VM,             SLOW},
        [OPERATION_DIRECT_LOAD]  = {WAIT_EXP,            IN_ORDER}, /* it has none */
        [OPERATION_EXPORT]       = {WAIT_EXP,            OUT_OF_ORDER},
    },
    .wait_count = 1,
    .waits = {
        {M_s_waitcnt, 3, {{"vmcnt",   COUNTER_VM,   {0, 4}, {14, 2, 4}},
                          {"expcnt",  COUNTER_EXP,  {4, 3}},
                          {"lgkmcnt", COUNTER_LGKM, {8, 4}}}},
    },
};

/* ---- Hazards ---- */

/* Each instruction in between is one wait state. */
#define WAIT_STATES(count) {{IS_ANY, count}}, 0, WORKAROUND_WAIT_STATES
/* After a page fault (XNACK) a whole run of loads is tried again, so none may have changed a source. */
#define REPLAY(ended_by) \
    {{0}}, ended_by, WORKAROUND_WAIT_STATES, "These accesses may be replayed together, so none may overwrite a source."

/*   first                          second */
#define GFX9_HAZARDS \
    {{IS_VALU, SGPR_RESULT},        {IS_VMEM, SGPR_SOURCE},                       WAIT_STATES(5), "The memory unit would read this SGPR before the VALU has written it."}, \
    {{IS_VALU, SGPR_RESULT},        {IS_LANE_READ | IS_LANE_WRITE, LANE_SELECT},  WAIT_STATES(4), "The lane number would be read before the VALU has written it."}, \
    {{IS_VALU, SGPR_RESULT},        {IS_DIV_FMAS, MASK_SOURCE},                   WAIT_STATES(4), "v_div_fmas would read vcc before the VALU has written it."}, \
    {{IS_ANY, VGPR_RESULT},         {IS_DPP, VGPR_SOURCE | VGPR_RESULT},          WAIT_STATES(2), "DPP reads other lanes, to which results are not forwarded."}, \
    {{IS_VALU_EXEC_WRITE},          {IS_DPP | IS_VMEM},                           WAIT_STATES(5), "The new exec would come too late for this instruction."}, \
    {{IS_VMEM_STORE, WIDE_SOURCE},  {IS_VALU, VGPR_RESULT},                       WAIT_STATES(1), "A wide store is still reading its data."}, \
    {{IS_SETREG},                   {IS_SETREG | IS_GETREG},                      WAIT_STATES(2), "s_setreg has not taken effect yet."}, \
    {{IS_SALU, SGPR_RESULT},        {IS_M0_READ, SGPR_SOURCE},                    WAIT_STATES(1), "The new m0 would come too late for this instruction."}, \
    {{IS_SMEM, SGPR_SOURCE},        {IS_SMEM, SGPR_RESULT},                       REPLAY(IS_NOT_SMEM)}, \
    {{IS_SMEM},                     {IS_SMEM_OVERWRITE},                          REPLAY(IS_NOT_SMEM)}, \
    {{IS_SMEM_OVERWRITE},           {IS_SMEM},                                    REPLAY(IS_NOT_SMEM)}, \
    {{IS_VMEM, VGPR_SOURCE},        {IS_VMEM, VGPR_RESULT},                       REPLAY(IS_NOT_VMEM)}, \
    {{IS_VMEM_LOAD},                {IS_VMEM_OVERWRITE | IS_VMEM_STORE},          REPLAY(IS_NOT_VMEM)}, \
    {{IS_VMEM_OVERWRITE},           {IS_VMEM},                                    REPLAY(IS_NOT_VMEM)}

static const Hazard gfx900_hazards[] = {GFX9_HAZARDS};

/* What must follow an MFMA is in mfma_delays.c. */
#define CDNA_HAZARDS \
    GFX9_HAZARDS, \
    {{IS_DOT, VGPR_RESULT},         {IS_ANY, VGPR_SOURCE | VGPR_RESULT},          WAIT_STATES(3), "A dot product is not forwarded."}, \
    {{IS_VALU, VGPR_RESULT},        {IS_MATRIX, VGPR_SOURCE},                     WAIT_STATES(2), "A result is not forwarded to the matrix core."}, \
    {{IS_VALU_EXEC_WRITE},          {IS_MATRIX},                                  WAIT_STATES(4), "The new exec would come too late for this instruction."}

/* A load into LDS, which is an IS_M0_READ, passes through the VALU too. */
#define CDNA3_HAZARDS \
    CDNA_HAZARDS, \
    {{IS_VALU, SGPR_RESULT},        {IS_VALU, SGPR_SOURCE},                       WAIT_STATES(2), "An SGPR that the VALU writes is not forwarded to the VALU."}, \
    {{IS_VALU, VGPR_RESULT},        {IS_LANE_READ, VGPR_SOURCE},                  WAIT_STATES(1), "A result is not forwarded to a read of one lane."}, \
    {{IS_VALU_EXEC_WRITE},          {IS_LANE_READ | IS_LANE_WRITE | IS_PERMLANE}, WAIT_STATES(4), "The new exec would come too late for this instruction."}, \
    {{IS_TRANS, VGPR_RESULT},       {IS_NOT_TRANS | IS_M0_READ, VGPR_SOURCE},     WAIT_STATES(1), "A transcendental result is not forwarded to other instructions."}, \
    {{IS_HIGH_WRITE, VGPR_RESULT},  {IS_VALU | IS_M0_READ, VGPR_SOURCE | VGPR_RESULT}, WAIT_STATES(1), "A result in the high half is not forwarded."}, \
    {{IS_VMEM_STORE, WIDE_SOURCE},  {IS_VALU, VGPR_RESULT},                       WAIT_STATES(2), "A wide store is still reading its data."}

static const Hazard gfx90a_hazards[] = {CDNA_HAZARDS};
static const Hazard gfx942_hazards[] = {CDNA3_HAZARDS};

static const Hazard gfx950_hazards[] = {
    CDNA3_HAZARDS,
    {{IS_VALU, VGPR_RESULT},        {IS_PERMLANE, VGPR_SOURCE},                   WAIT_STATES(2), "A result is not forwarded to other lanes."},
};

/* ---- Memory models ---- */

/* A work-group always stays on one compute unit, whose waves share their first-level cache. */
static const MemoryModel gfx900_memory_model = {
    /*               load store update wait             before a release, after an acquire */
    .compute_unit = {0,   0,    0,     WAIT_LGKM},
    .workgroup    = {0,   0,    0,     WAIT_LGKM},
    .agent        = {GLC, 0,    0,     WAIT_FOR_MEMORY, M_none, {M_buffer_wbinvl1_vol}},
    .system       = {GLC, 0,    0,     WAIT_FOR_MEMORY, M_none, {M_buffer_wbinvl1_vol}},
    .volatile_bits    = {.load = GLC,       .store = 0},
    .nontemporal_bits = {.load = GLC | SLC, .store = GLC | SLC},
};

/* The second-level cache holds the host's memory too, and only system scope must get past it. */
static const MemoryModel gfx90a_memory_model = {
    /*               load store update wait             before a release, after an acquire */
    .compute_unit = {0,   0,    0,     WAIT_LGKM},
    .workgroup    = {0,   0,    0,     WAIT_LGKM},
    .agent        = {GLC, 0,    0,     WAIT_FOR_MEMORY, M_none,        {M_buffer_wbinvl1_vol}},
    .system       = {GLC, 0,    0,     WAIT_FOR_MEMORY, M_buffer_wbl2, {M_buffer_invl2, M_buffer_wbinvl1_vol}},
    .volatile_bits    = {.load = GLC,       .store = 0},
    .nontemporal_bits = {.load = GLC | SLC, .store = GLC | SLC},
};

static const MemoryModel gfx942_memory_model = {
    /*               load       store      update wait             before a release, after an acquire */
    .compute_unit = {SC0,       SC0,       0,     WAIT_LGKM},
    .workgroup    = {SC0,       SC0,       0,     WAIT_LGKM},
    .agent        = {SC1,       SC1,       0,     WAIT_FOR_MEMORY, M_buffer_wbl2, {M_buffer_inv}},
    .system       = {SC0 | SC1, SC0 | SC1, SC1,   WAIT_FOR_MEMORY, M_buffer_wbl2, {M_buffer_inv}},
    .volatile_bits    = {.load = SC0 | SC1, .store = SC0 | SC1},
    .nontemporal_bits = {.load = NT,        .store = NT},
};

static const Timing timing[TIMING_CLASS_COUNT] = {ESTIMATED_TIMING};

/* CDNA does doubles and 32-bit multiplies at the full rate. A pass of an MFMA is as long as a wait state. */
static const Timing cdna_timing[TIMING_CLASS_COUNT] = {
    [TIMING_SALU] = {2},   [TIMING_SMEM] = {20},  [TIMING_VALU] = {5}, [TIMING_MUL32] = {5},
    [TIMING_TRANS] = {10}, [TIMING_DOUBLE] = {5}, [TIMING_DOT] = {5},  [TIMING_MATRIX] = {4, .per_pass = 1},
    [TIMING_LDS] = {64},   [TIMING_VMEM] = {320}, [TIMING_EXP] = {320},
};

/* ---- The families ---- */

#define GFX9_FEATURES \
    (HAS(SHARED_SGPRS) | HAS(CU_MODE) | HAS(REPLAYS) | HAS(EXPORT_VALID_MASK) | \
     HAS(WHOLE_WAVE_PERMUTE) | HAS(GCN_DESCRIPTORS))
#define GFX9_FIELDS                       \
    .generation = GENERATION_GFX9,        \
    .layouts = layouts,                   \
    .register_numbers = register_numbers, \
    .vop1_in_vop3 = 320,                  \
    .export_targets = export_targets,     \
    .messages = messages,                 \
    .bus_limit = 1,                       \
    .has_sdwa = true,                     \
    .counters = &counters,                \
    .always_awaits_export = true,         \
    .scratch_unit = 1024,                 \
    .pixel_lds_unit = 512

#define VEGA_FIELDS                                                                                 \
    GFX9_FIELDS,                                                                                    \
    .timing = timing,                                                                               \
    .features = GFX9_FEATURES | HAS(SCRATCH_SET_UP) | HAS(SEPARATE_ITEM_IDS) | HAS(BARRIER_DRAINS), \
    .names = &gfx900_names,                                                                         \
    .dpp_patterns = gfx900_dpp_patterns,                                                            \
    .lacking_modifiers = MODIFIER_FETCH_INACTIVE | MODIFIER_DLC,                                    \
    .hazards = gfx900_hazards,                                                                      \
    .hazard_count = COUNT_OF(gfx900_hazards),                                                       \
    .memory_model = &gfx900_memory_model,                                                           \
    .code_padding = {WORD_NOP, .alignment = 4, .count = 0}

#define CDNA_FEATURES (GFX9_FEATURES | HAS(EVEN_VGPR_TUPLES) | HAS(ACCUMULATORS) | HAS(SHIFT_ERRATUM))
#define CDNA3_FEATURES \
    (CDNA_FEATURES | HAS(FORWARDING_HAZARDS) | HAS(CACHE_SCOPES) | HAS(CACHED_REMOTE_ATOMICS) | HAS(MFMA_NEGATES))
#define CDNA_FIELDS                      \
    GFX9_FIELDS,                         \
    .timing = cdna_timing,               \
    .dpp_patterns = gfx942_dpp_patterns, \
    .code_padding = {WORD_NOP, .alignment = 64, .count = 256}
/* The AGPRs have taken tfe's bit. */
enum { CDNA_LACKS = MODIFIER_FETCH_INACTIVE | MODIFIER_TFE };
/* clang-format on */

const struct Family family_gfx900 = {VEGA_FIELDS, .opcodes = gfx900_opcodes};
const struct Family family_gfx9_generic = {VEGA_FIELDS, .opcodes = vega_opcodes};

const struct Family family_gfx90a = {
    CDNA_FIELDS,
    .features = CDNA_FEATURES | HAS(SCRATCH_SET_UP) | HAS(FLUSHING_ATOMICS),
    .opcodes = gfx90a_opcodes,
    .has_dot2_op_sel = true,
    .names = &gfx900_names,
    .lacking_modifiers = CDNA_LACKS | MODIFIER_DLC,
    .hazards = gfx90a_hazards,
    .hazard_count = COUNT_OF(gfx90a_hazards),
    .mfma_delays = gfx90a_mfma_delays,
    .memory_model = &gfx90a_memory_model,
};

const struct Family family_gfx942 = {
    CDNA_FIELDS,
    .features = CDNA3_FEATURES | HAS(FNUZ_FLOAT8),
    .opcodes = gfx942_opcodes,
    .names = &gfx942_names,
    .lacking_modifiers = CDNA_LACKS,
    .hazards = gfx942_hazards,
    .hazard_count = COUNT_OF(gfx942_hazards),
    .mfma_delays = gfx942_mfma_delays,
    .memory_model = &gfx942_memory_model,
};

const struct Family family_gfx950 = {
    CDNA_FIELDS,
    .features = CDNA3_FEATURES | HAS(LARGE_LDS) | HAS(PACKED_FLOAT_ERRATUM),
    .opcodes = gfx950_opcodes,
    .names = &gfx942_names,
    .lacking_modifiers = CDNA_LACKS,
    .hazards = gfx950_hazards,
    .hazard_count = COUNT_OF(gfx950_hazards),
    .mfma_delays = gfx950_mfma_delays,
    .memory_model = &gfx942_memory_model,
};

/* gfx950 has every hazard of gfx942, and none that is shorter. */
const struct Family family_gfx94_generic = {
    CDNA_FIELDS,
    .features = CDNA3_FEATURES | HAS(PACKED_FLOAT_ERRATUM),
    .opcodes = gfx94_generic_opcodes,
    .names = &gfx942_names,
    .lacking_modifiers = CDNA_LACKS,
    .hazards = gfx950_hazards,
    .hazard_count = COUNT_OF(gfx950_hazards),
    .mfma_delays = gfx950_mfma_delays,
    .memory_model = &gfx942_memory_model,
};
