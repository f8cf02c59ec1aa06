/* Each family's further names in assembly. */
#include "target/families/names.h"

#include "target/families/tables.h"

/* clang-format off */
const NamedRange buffer_layout_names[] = {
    {"INVALID", 0},    {"8", 1},           {"16", 2},           {"8_8", 3},
    {"32", 4},         {"16_16", 5},       {"10_11_11", 6},     {"11_11_10", 7},
    {"10_10_10_2", 8}, {"2_10_10_10", 9},  {"8_8_8_8", 10},     {"32_32", 11},
    {"16_16_16_16", 12}, {"32_32_32", 13}, {"32_32_32_32", 14}, {"RESERVED_15", 15}, {""},
};

const NamedRange buffer_number_names[] = {
    {"UNORM", 0}, {"SNORM", 1}, {"USCALED", 2}, {"SSCALED", 3}, {"UINT", 4}, {"SINT", 5}, {"RESERVED_6", 6},
    {"FLOAT", 7}, {""},
};

#define SHARED_HARDWARE_REGISTERS \
    {"HW_REG_MODE", 1},      {"HW_REG_STATUS", 2}, {"HW_REG_TRAPSTS", 3},       {"HW_REG_GPR_ALLOC", 5}, \
    {"HW_REG_LDS_ALLOC", 6}, {"HW_REG_IB_STS", 7}, {"HW_REG_SH_MEM_BASES", 15}

#define SHARED_MESSAGES \
    {"MSG_INTERRUPT", 1}, {"MSG_STALL_WAVE_GEN", 5}, {"MSG_HALT_WAVES", 6}, {"MSG_GS_ALLOC_REQ", 9}

/* ---- gfx9 ---- */

#define GFX9_HARDWARE_REGISTERS \
    SHARED_HARDWARE_REGISTERS, {"HW_REG_HW_ID", 4}, \
    {"HW_REG_TBA_LO", 16}, {"HW_REG_TBA_HI", 17}, {"HW_REG_TMA_LO", 18}, {"HW_REG_TMA_HI", 19}

static const NamedRange gfx900_hardware_registers[] = {GFX9_HARDWARE_REGISTERS, {""}};
static const NamedRange gfx942_hardware_registers[] = {GFX9_HARDWARE_REGISTERS, {"HW_REG_XCC_ID", 20}, {""}};

#define GFX9_MESSAGES \
    SHARED_MESSAGES, {"MSG_GS", 2}, {"MSG_GS_DONE", 3}, {"MSG_SAVEWAVE", 4}, {"MSG_ORDERED_PS_DONE", 7}, \
    {"MSG_EARLY_PRIM_DEALLOC", 8}, {"MSG_GET_DOORBELL", 10}, {"MSG_SYSMSG", 15}

static const NamedRange gfx9_messages[] = {GFX9_MESSAGES, {""}};

static const NamedRange gfx9_message_operations[] = {
    {"GS_OP_NOP", 0}, {"GS_OP_CUT", 1}, {"GS_OP_EMIT", 2}, {"GS_OP_EMIT_CUT", 3},
    {"SYSMSG_OP_REG_RD", 2}, {"SYSMSG_OP_TTRACE_PC", 4}, {""},
};

static const MnemonicAlias gfx9_aliases[] = {
    {"v_accvgpr_read", M_v_accvgpr_read_b32}, {"v_accvgpr_write", M_v_accvgpr_write_b32},
    {"v_mul_lo_i32", M_v_mul_lo_u32}, {""},
};

const AssemblyNames gfx900_names = {NULL, gfx9_aliases, gfx900_hardware_registers, gfx9_messages, gfx9_message_operations, NULL, true};
const AssemblyNames gfx942_names = {&family_gfx90a, gfx9_aliases, gfx942_hardware_registers, gfx9_messages, gfx9_message_operations, NULL, true};

/* ---- gfx10.3 ---- */

static const NamedRange gfx103_hardware_registers[] = {
    SHARED_HARDWARE_REGISTERS,    {"HW_REG_TBA_LO", 16},      {"HW_REG_TBA_HI", 17},      {"HW_REG_TMA_LO", 18},
    {"HW_REG_TMA_HI", 19},        {"HW_REG_FLAT_SCR_LO", 20}, {"HW_REG_FLAT_SCR_HI", 21}, {"HW_REG_HW_ID1", 23},
    {"HW_REG_HW_ID", 23},         {"HW_REG_HW_ID2", 24},      {"HW_REG_POPS_PACKER", 25},
    {"HW_REG_SHADER_CYCLES", 29}, {""},
};

static const NamedRange gfx103_messages[] = {GFX9_MESSAGES, {"MSG_GET_DDID", 11}, {""}};

static const MnemonicAlias gfx103_aliases[] = {{"v_mul_lo_i32", M_v_mul_lo_u32}, {""}};

enum { NORMALIZED = 0x03, SCALED = 0x0c, INTEGER = 0x30, FLOAT = 0x80, FIXED = NORMALIZED | SCALED | INTEGER };

static const uint8_t gfx103_buffer_formats[16] = {
    0,               FIXED,           FIXED | FLOAT,   FIXED,
    INTEGER | FLOAT, FIXED | FLOAT,   FIXED | FLOAT,   FIXED | FLOAT,
    FIXED,           FIXED,           FIXED,           INTEGER | FLOAT,
    FIXED | FLOAT,   INTEGER | FLOAT, INTEGER | FLOAT, 0,
};

const AssemblyNames gfx103_names = {NULL, gfx103_aliases, gfx103_hardware_registers, gfx103_messages, gfx9_message_operations, gfx103_buffer_formats, true};

/* ---- gfx11 ---- */

static const NamedRange gfx11_hardware_registers[] = {
    SHARED_HARDWARE_REGISTERS, {"HW_REG_FLAT_SCR_LO", 20}, {"HW_REG_FLAT_SCR_HI", 21}, {"HW_REG_HW_ID1", 23},
    {"HW_REG_HW_ID2", 24}, {"HW_REG_SHADER_CYCLES", 29}, {""},
};

static const NamedRange gfx11_messages[] = {
    SHARED_MESSAGES,            {"MSG_HS_TESSFACTOR", 2},   {"MSG_DEALLOC_VGPRS", 3},
    {"MSG_RTN_GET_DOORBELL", 128}, {"MSG_RTN_GET_DDID", 129},  {"MSG_RTN_GET_TMA", 130},
    {"MSG_RTN_GET_REALTIME", 131}, {"MSG_RTN_SAVE_WAVE", 132}, {"MSG_RTN_GET_TBA", 133},
    {"MSG_RTN_GET_TBA_TO_PC", 134}, {""},
};

/* gfx10's names, for instructions that gfx9 lacks or spells in a third way. */
static const MnemonicAlias gfx11_aliases[] = {
    {"s_inst_prefetch", M_s_set_inst_prefetch_distance}, {"v_dot2c_f32_f16", M_v_dot2acc_f32_f16},
    {"s_andn1_saveexec_b32", M_s_and_not0_saveexec_b32}, {"s_andn2_saveexec_b32", M_s_and_not1_saveexec_b32},
    {"s_orn1_saveexec_b32", M_s_or_not0_saveexec_b32},   {"s_orn2_saveexec_b32", M_s_or_not1_saveexec_b32},
    {""},
};

static const uint8_t gfx11_buffer_formats[16] = {
    0,                    FIXED,           FIXED | FLOAT,   FIXED,
    INTEGER | FLOAT,      FIXED | FLOAT,   FLOAT,           FLOAT,
    NORMALIZED | INTEGER, FIXED,           FIXED,           INTEGER | FLOAT,
    FIXED | FLOAT,        INTEGER | FLOAT, INTEGER | FLOAT, 0,
};

const AssemblyNames gfx11_names = {&family_gfx900, gfx11_aliases, gfx11_hardware_registers, gfx11_messages, NULL, gfx11_buffer_formats};

/* ---- gfx12 ---- */

/* Most may be written with or without WAVE_. */
#define OF_WAVE(name, number) {"HW_REG_WAVE_" name, number}, {"HW_REG_" name, number}

static const NamedRange gfx12_hardware_registers[] = {
    OF_WAVE("MODE", 1),             OF_WAVE("STATUS", 2),           OF_WAVE("STATE_PRIV", 4),
    OF_WAVE("GPR_ALLOC", 5),        OF_WAVE("LDS_ALLOC", 6),        OF_WAVE("EXCP_FLAG_PRIV", 17),
    OF_WAVE("EXCP_FLAG_USER", 18),  OF_WAVE("TRAP_CTRL", 19),       OF_WAVE("SCRATCH_BASE_LO", 20),
    OF_WAVE("SCRATCH_BASE_HI", 21), OF_WAVE("HW_ID1", 23),          OF_WAVE("HW_ID2", 24),
    {"HW_REG_IB_STS", 7}, {"HW_REG_WAVE_SCHED_MODE", 26}, {"HW_REG_SHADER_CYCLES_LO", 29},
    {"HW_REG_SHADER_CYCLES_HI", 30}, {""},
};

static const NamedRange gfx12_messages[] = {
    {"MSG_INTERRUPT", 1},          {"MSG_HS_TESSFACTOR", 2},      {"MSG_DEALLOC_VGPRS", 3},
    {"MSG_GS_ALLOC_REQ", 9},       {"MSG_RTN_GET_DOORBELL", 128}, {"MSG_RTN_GET_DDID", 129},
    {"MSG_RTN_GET_TMA", 130},      {"MSG_RTN_GET_REALTIME", 131}, {"MSG_RTN_SAVE_WAVE", 132},
    {"MSG_RTN_GET_TBA", 133},      {"MSG_RTN_GET_TBA_TO_PC", 134}, {"MSG_RTN_GET_SE_AID_ID", 135}, {""},
};

const AssemblyNames gfx12_names = {&family_gfx900, gfx11_aliases, gfx12_hardware_registers, gfx12_messages, NULL, gfx11_buffer_formats,
                                   .takes_row_names = true};
/* clang-format on */
