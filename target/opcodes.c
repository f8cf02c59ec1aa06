/* The tables behind the lookups of opcodes.h. An entry that is left out is M_none. */
#include "target/opcodes.h"

#include "support/array.h"

/* The entry at that index of a list, or M_none beyond its end. */
#define ENTRY(list, index) ((index) < COUNT_OF(list) ? (Opcode)(list)[index] : M_none)

/* ---- Compares ---- */

enum {
    LT = OUTCOME_LESS,
    EQ = OUTCOME_EQUAL,
    GT = OUTCOME_GREATER,
    UN = OUTCOME_UNORDERED,
    PREDICATE_COUNT = (LT | EQ | GT | UN) + 1,
};

/* clang-format off */
#define INTEGER_COMPARES(type)                                              \
    {[0]       = M_v_cmp_f_##type,   [LT | EQ | GT] = M_v_cmp_t_##type,     \
     [LT]      = M_v_cmp_lt_##type,  [GT | EQ]      = M_v_cmp_ge_##type,    \
     [EQ]      = M_v_cmp_eq_##type,  [LT | GT]      = M_v_cmp_ne_##type,    \
     [GT]      = M_v_cmp_gt_##type,  [LT | EQ]      = M_v_cmp_le_##type}
#define FLOAT_COMPARES(type)                                                       \
    {[0]            = M_v_cmp_f_##type,  [UN | LT | EQ | GT] = M_v_cmp_t_##type,   \
     [LT]           = M_v_cmp_lt_##type, [UN | GT | EQ]      = M_v_cmp_nlt_##type, \
     [EQ]           = M_v_cmp_eq_##type, [UN | LT | GT]      = M_v_cmp_neq_##type, \
     [GT]           = M_v_cmp_gt_##type, [UN | LT | EQ]      = M_v_cmp_ngt_##type, \
     [LT | EQ]      = M_v_cmp_le_##type, [UN | GT]           = M_v_cmp_nle_##type, \
     [GT | EQ]      = M_v_cmp_ge_##type, [UN | LT]           = M_v_cmp_nge_##type, \
     [LT | GT]      = M_v_cmp_lg_##type, [UN | EQ]           = M_v_cmp_nlg_##type, \
     [LT | EQ | GT] = M_v_cmp_o_##type,  [UN]                = M_v_cmp_u_##type}
#define SCALAR_COMPARES(type)                                 \
    {[LT] = M_s_cmp_lt_##type, [GT | EQ] = M_s_cmp_ge_##type, \
     [EQ] = M_s_cmp_eq_##type, [LT | GT] = M_s_cmp_lg_##type, \
     [GT] = M_s_cmp_gt_##type, [LT | EQ] = M_s_cmp_le_##type}
#define SCALAR_FLOAT_COMPARES(type)                                                \
    {[LT]           = M_s_cmp_lt_##type, [UN | GT | EQ]      = M_s_cmp_nlt_##type, \
     [EQ]           = M_s_cmp_eq_##type, [UN | LT | GT]      = M_s_cmp_neq_##type, \
     [GT]           = M_s_cmp_gt_##type, [UN | LT | EQ]      = M_s_cmp_ngt_##type, \
     [LT | EQ]      = M_s_cmp_le_##type, [UN | GT]           = M_s_cmp_nle_##type, \
     [GT | EQ]      = M_s_cmp_ge_##type, [UN | LT]           = M_s_cmp_nge_##type, \
     [LT | GT]      = M_s_cmp_lg_##type, [UN | EQ]           = M_s_cmp_nlg_##type, \
     [LT | EQ | GT] = M_s_cmp_o_##type,  [UN]                = M_s_cmp_u_##type}

static const uint16_t vector_compares[COMPARE_TYPE_COUNT][PREDICATE_COUNT] = {
    [COMPARE_I32] = INTEGER_COMPARES(i32),
    [COMPARE_U32] = INTEGER_COMPARES(u32),
    [COMPARE_I64] = INTEGER_COMPARES(i64),
    [COMPARE_U64] = INTEGER_COMPARES(u64),
    [COMPARE_F16] = FLOAT_COMPARES(f16),
    [COMPARE_F32] = FLOAT_COMPARES(f32),
    [COMPARE_F64] = FLOAT_COMPARES(f64),
};

static const uint16_t scalar_compares[COMPARE_TYPE_COUNT][PREDICATE_COUNT] = {
    [COMPARE_I32] = SCALAR_COMPARES(i32),
    [COMPARE_U32] = SCALAR_COMPARES(u32),
    [COMPARE_U64] = {[EQ] = M_s_cmp_eq_u64, [LT | GT] = M_s_cmp_lg_u64},
    [COMPARE_F16] = SCALAR_FLOAT_COMPARES(f16),
    [COMPARE_F32] = SCALAR_FLOAT_COMPARES(f32),
};

static const uint16_t class_tests[COMPARE_TYPE_COUNT] = {
    [COMPARE_F16] = M_v_cmp_class_f16,
    [COMPARE_F32] = M_v_cmp_class_f32,
    [COMPARE_F64] = M_v_cmp_class_f64,
};
/* clang-format on */

Opcode opcode_vector_compare(CompareType type, unsigned outcomes)
{
    return ENTRY(vector_compares[type], outcomes);
}

Opcode opcode_scalar_compare(CompareType type, unsigned outcomes)
{
    return ENTRY(scalar_compares[type], outcomes);
}

Opcode opcode_class_test(CompareType type)
{
    return class_tests[type];
}

/* ---- Loads and stores, by format and size in bytes ---- */

enum { MAX_ACCESS_BYTES = 64 };

/* clang-format off */
#define LOADS_OF(kind)                                                                    \
    {[1] = M_##kind##_load_u8,  [2]  = M_##kind##_load_u16, [4]  = M_##kind##_load_b32,   \
     [8] = M_##kind##_load_b64, [12] = M_##kind##_load_b96, [16] = M_##kind##_load_b128}
#define STORES_OF(kind)                                                                     \
    {[1] = M_##kind##_store_b8,  [2]  = M_##kind##_store_b16, [4]  = M_##kind##_store_b32,  \
     [8] = M_##kind##_store_b64, [12] = M_##kind##_store_b96, [16] = M_##kind##_store_b128}
#define SCALAR_LOADS_OF(kind)                                                               \
    {[1]  = M_##kind##_load_u8,   [2]  = M_##kind##_load_u16, [4]  = M_##kind##_load_b32,   \
     [8]  = M_##kind##_load_b64,  [12] = M_##kind##_load_b96, [16] = M_##kind##_load_b128,  \
     [32] = M_##kind##_load_b256, [64] = M_##kind##_load_b512}

static const uint16_t loads[FORMAT_COUNT][MAX_ACCESS_BYTES + 1] = {
    [FORMAT_SMEM]    = SCALAR_LOADS_OF(s),
    [FORMAT_DS]      = LOADS_OF(ds),
    [FORMAT_FLAT]    = LOADS_OF(flat),
    [FORMAT_GLOBAL]  = LOADS_OF(global),
    [FORMAT_SCRATCH] = LOADS_OF(scratch),
    [FORMAT_MUBUF]   = LOADS_OF(buffer),
};

static const uint16_t stores[FORMAT_COUNT][MAX_ACCESS_BYTES + 1] = {
    [FORMAT_DS]      = STORES_OF(ds),
    [FORMAT_FLAT]    = STORES_OF(flat),
    [FORMAT_GLOBAL]  = STORES_OF(global),
    [FORMAT_SCRATCH] = STORES_OF(scratch),
    [FORMAT_MUBUF]   = STORES_OF(buffer),
};

static const uint16_t scalar_buffer_loads[] = SCALAR_LOADS_OF(s_buffer);

static const uint16_t high_half_loads[FORMAT_COUNT][3] = {
    [FORMAT_DS]      = {[1] = M_ds_load_u8_d16_hi,      [2] = M_ds_load_u16_d16_hi},
    [FORMAT_FLAT]    = {[1] = M_flat_load_d16_hi_u8,    [2] = M_flat_load_d16_hi_b16},
    [FORMAT_GLOBAL]  = {[1] = M_global_load_d16_hi_u8,  [2] = M_global_load_d16_hi_b16},
    [FORMAT_SCRATCH] = {[1] = M_scratch_load_d16_hi_u8, [2] = M_scratch_load_d16_hi_b16},
    [FORMAT_MUBUF]   = {[1] = M_buffer_load_d16_hi_u8,  [2] = M_buffer_load_d16_hi_b16},
};

static const uint16_t high_half_stores[FORMAT_COUNT][3] = {
    [FORMAT_DS]      = {[1] = M_ds_store_b8_d16_hi,      [2] = M_ds_store_b16_d16_hi},
    [FORMAT_FLAT]    = {[1] = M_flat_store_d16_hi_b8,    [2] = M_flat_store_d16_hi_b16},
    [FORMAT_GLOBAL]  = {[1] = M_global_store_d16_hi_b8,  [2] = M_global_store_d16_hi_b16},
    [FORMAT_SCRATCH] = {[1] = M_scratch_store_d16_hi_b8, [2] = M_scratch_store_d16_hi_b16},
    [FORMAT_MUBUF]   = {[1] = M_buffer_store_d16_hi_b8,  [2] = M_buffer_store_d16_hi_b16},
};

static const uint16_t two_address_loads[]  = {[4] = M_ds_load_2addr_b32,  [8] = M_ds_load_2addr_b64};
static const uint16_t two_address_stores[] = {[4] = M_ds_store_2addr_b32, [8] = M_ds_store_2addr_b64};

/* By the number of components. */
#define COMPONENTS(kind) \
    {[1] = M_##kind##_format_x, [2] = M_##kind##_format_xy, [3] = M_##kind##_format_xyz, [4] = M_##kind##_format_xyzw}
static const uint16_t format_loads[]       = COMPONENTS(buffer_load);
static const uint16_t half_format_loads[]  = COMPONENTS(buffer_load_d16);
static const uint16_t format_stores[]      = COMPONENTS(buffer_store);
static const uint16_t half_format_stores[] = COMPONENTS(buffer_store_d16);
static const uint16_t typed_loads[]        = COMPONENTS(tbuffer_load);
static const uint16_t half_typed_loads[]   = COMPONENTS(tbuffer_load_d16);
static const uint16_t typed_stores[]       = COMPONENTS(tbuffer_store);
static const uint16_t half_typed_stores[]  = COMPONENTS(tbuffer_store_d16);
/* clang-format on */

Opcode opcode_load(Format format, unsigned bytes)
{
    return ENTRY(loads[format], bytes);
}

Opcode opcode_store(Format format, unsigned bytes)
{
    return ENTRY(stores[format], bytes);
}

Opcode opcode_scalar_buffer_load(unsigned bytes)
{
    return ENTRY(scalar_buffer_loads, bytes);
}

Opcode opcode_load_high_half(Format format, unsigned bytes)
{
    return ENTRY(high_half_loads[format], bytes);
}

Opcode opcode_store_high_half(Format format, unsigned bytes)
{
    return ENTRY(high_half_stores[format], bytes);
}

Opcode opcode_load_two(unsigned element_bytes)
{
    return ENTRY(two_address_loads, element_bytes);
}

Opcode opcode_store_two(unsigned element_bytes)
{
    return ENTRY(two_address_stores, element_bytes);
}

Opcode opcode_format_load(unsigned components, unsigned component_bits)
{
    if (component_bits == 16)
        return ENTRY(half_format_loads, components);
    return ENTRY(format_loads, components);
}

Opcode opcode_format_store(unsigned components, unsigned component_bits)
{
    if (component_bits == 16)
        return ENTRY(half_format_stores, components);
    return ENTRY(format_stores, components);
}

Opcode opcode_typed_load(unsigned components, unsigned component_bits)
{
    if (component_bits == 16)
        return ENTRY(half_typed_loads, components);
    return ENTRY(typed_loads, components);
}

Opcode opcode_typed_store(unsigned components, unsigned component_bits)
{
    if (component_bits == 16)
        return ENTRY(half_typed_stores, components);
    return ENTRY(typed_stores, components);
}

Opcode target_load_to_lds(const Target *target, Format format, unsigned bytes)
{
    static const uint16_t loads_to_lds[][17] = {
        {[1] = M_buffer_load_u8_lds,
         [2] = M_buffer_load_u16_lds,
         [4] = M_buffer_load_b32_lds,
         [12] = M_buffer_load_b96_lds,
         [16] = M_buffer_load_b128_lds},
        {[1] = M_global_load_u8_lds, [2] = M_global_load_u16_lds, [4] = M_global_load_b32_lds},
        {[1] = M_global_load_lds_u8,
         [2] = M_global_load_lds_u16,
         [4] = M_global_load_lds_b32,
         [12] = M_global_load_lds_b96,
         [16] = M_global_load_lds_b128},
    };
    for (size_t i = 0; i < COUNT_OF(loads_to_lds); i++) {
        Opcode opcode = ENTRY(loads_to_lds[i], bytes);
        if (instruction_table[opcode].format == format && target_has_opcode(target, opcode))
            return opcode;
    }
    return M_none;
}

/* ---- Atomics ---- */

typedef struct {
    uint16_t global;
    uint16_t flat;
    uint16_t buffer;
    uint16_t lds;
    uint16_t lds_returning;
} AtomicOpcodes;

enum { MAX_ATOMIC_WORDS = 2 };

/* clang-format off */
#define IN_MEMORY(name) \
    .global = M_global_atomic_##name, .flat = M_flat_atomic_##name, .buffer = M_buffer_atomic_##name
#define IN_LDS(name, type) .lds = M_ds_##name##_##type, .lds_returning = M_ds_##name##_rtn_##type
#define EVERYWHERE(name, type) {IN_MEMORY(name##_##type), IN_LDS(name, type)}

static const AtomicOpcodes atomics[ATOMIC_OPERATION_COUNT][MAX_ATOMIC_WORDS] = {
    /*               one word              two words */
    [ATOMIC_ADD]  = {EVERYWHERE(add, u32), EVERYWHERE(add, u64)},
    [ATOMIC_SUB]  = {EVERYWHERE(sub, u32), EVERYWHERE(sub, u64)},
    [ATOMIC_AND]  = {EVERYWHERE(and, b32), EVERYWHERE(and, b64)},
    [ATOMIC_OR]   = {EVERYWHERE(or, b32),  EVERYWHERE(or, b64)},
    [ATOMIC_XOR]  = {EVERYWHERE(xor, b32), EVERYWHERE(xor, b64)},
    [ATOMIC_SMAX] = {EVERYWHERE(max, i32), EVERYWHERE(max, i64)},
    [ATOMIC_SMIN] = {EVERYWHERE(min, i32), EVERYWHERE(min, i64)},
    [ATOMIC_UMAX] = {EVERYWHERE(max, u32), EVERYWHERE(max, u64)},
    [ATOMIC_UMIN] = {EVERYWHERE(min, u32), EVERYWHERE(min, u64)},
    [ATOMIC_INC]  = {EVERYWHERE(inc, u32), EVERYWHERE(inc, u64)},
    [ATOMIC_DEC]  = {EVERYWHERE(dec, u32), EVERYWHERE(dec, u64)},
    [ATOMIC_FADD] = {EVERYWHERE(add, f32), EVERYWHERE(add, f64)},
    [ATOMIC_FMAX] = {EVERYWHERE(max, f32), EVERYWHERE(max, f64)},
    [ATOMIC_FMIN] = {EVERYWHERE(min, f32), EVERYWHERE(min, f64)},
    [ATOMIC_USUB_SAT]    = {{IN_MEMORY(csub_u32), IN_LDS(sub_clamp, u32)}},
    [ATOMIC_USUB_COND]   = {EVERYWHERE(cond_sub, u32)},
    [ATOMIC_FADD_HALVES] = {EVERYWHERE(pk_add, f16)},
    [ATOMIC_FADD_BFLOATS] = {EVERYWHERE(pk_add, bf16)},
    /* LDS has no swap that returns nothing. */
    [ATOMIC_SWAP] = {{IN_MEMORY(swap_b32), .lds = M_ds_storexchg_rtn_b32, .lds_returning = M_ds_storexchg_rtn_b32},
                     {IN_MEMORY(swap_b64), .lds = M_ds_storexchg_rtn_b64, .lds_returning = M_ds_storexchg_rtn_b64}},
    [ATOMIC_COMPARE_AND_SWAP] = {{IN_MEMORY(cmpswap_b32), IN_LDS(cmpstore, b32)},
                                 {IN_MEMORY(cmpswap_b64), IN_LDS(cmpstore, b64)}},
};

static const AtomicOpcodes swaps_that_compare_first[MAX_ATOMIC_WORDS] = {{IN_LDS(cmpst, b32)}, {IN_LDS(cmpst, b64)}};
/* clang-format on */

static Opcode atomic_in_format(const AtomicOpcodes *opcodes, Format format, bool returns)
{
    switch (format) {
    case FORMAT_GLOBAL: return opcodes->global;
    case FORMAT_FLAT: return opcodes->flat;
    case FORMAT_MUBUF: return opcodes->buffer;
    case FORMAT_DS: return returns ? opcodes->lds_returning : opcodes->lds;
    default: return M_none;
    }
}

/* The processors that brought the clamping subtraction to LDS also let it return nothing. */
bool target_always_returns(const Target *target, Opcode atomic)
{
    bool clamps = atomic == M_buffer_atomic_csub_u32 || atomic == M_global_atomic_csub_u32;
    return clamps && !target_has_opcode(target, M_ds_sub_clamp_u32);
}

bool target_lds_swap_compares_first(const Target *target)
{
    return target_has_opcode(target, M_ds_cmpst_b32);
}

Opcode target_atomic_opcode(const Target *target, Format format, AtomicOperation operation, unsigned words,
                            bool returns)
{
    if (words == 0 || words > MAX_ATOMIC_WORDS)
        return M_none;
    const AtomicOpcodes *opcodes = &atomics[operation][words - 1];
    if (operation == ATOMIC_COMPARE_AND_SWAP && format == FORMAT_DS && target_lds_swap_compares_first(target))
        opcodes = &swaps_that_compare_first[words - 1];
    Opcode opcode = atomic_in_format(opcodes, format, returns);
    return target_has_opcode(target, opcode) ? opcode : M_none;
}

/* ---- Others ---- */

Opcode opcode_byte_to_float(unsigned byte)
{
    static const uint16_t conversions[] = {M_v_cvt_f32_ubyte0, M_v_cvt_f32_ubyte1, M_v_cvt_f32_ubyte2,
                                           M_v_cvt_f32_ubyte3};
    return ENTRY(conversions, byte);
}

Opcode opcode_named(String mnemonic)
{
    for (Opcode opcode = M_none + 1; opcode < M_COUNT; opcode++) {
        const InstructionInfo *info = &instruction_table[opcode];
        if (string_equal((String){info->mnemonic, info->mnemonic_length}, mnemonic))
            return opcode;
    }
    return M_none;
}
