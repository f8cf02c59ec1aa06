/* What arithmetic instructions compute, as terms. Comparisons and common integer instructions have their
 * exact meaning. Any other is an unknown function of its inputs, which can make a proof fail but never wrong.
 */
#include "bench/mutation/symbolic.h"

#include "runtime/simulator/wave.h"

#include <stdio.h>

typedef struct {
    Opcode opcode;
    const char *value; /* in the notation of term_formula; `m` is the lane mask or SCC that it reads */
    const char *flag;  /* its carry or SCC, if that is known */
    bool is_bitwise;   /* a scalar instruction that treats each lane's bit alone */
} Meaning;

#define CARRY_OUT "a b + a < a b + m + m < |"
#define BORROW_OUT "a b < a b - m < |"

/* clang-format off */
static const Meaning meanings[] = {
    {M_s_mov_b32,       "a",       .is_bitwise = true},
    {M_s_not_b32,       "a ~",     .is_bitwise = true},
    {M_s_and_b32,       "a b &",   .is_bitwise = true},
    {M_s_or_b32,        "a b |",   .is_bitwise = true},
    {M_s_xor_b32,       "a b ^",   .is_bitwise = true},
    {M_s_nand_b32,      "a b & ~", .is_bitwise = true},
    {M_s_nor_b32,       "a b | ~", .is_bitwise = true},
    {M_s_xnor_b32,      "a b ^ ~", .is_bitwise = true},
    {M_s_and_not1_b32,  "a b ~ &", .is_bitwise = true},
    {M_s_or_not1_b32,   "a b ~ |", .is_bitwise = true},
    {M_s_cselect_b32,   "a b m ?", .is_bitwise = true},
    /* These give the new exec, and `b` is the old one. */
    {M_s_and_saveexec_b32,      "a b &",   .is_bitwise = true},
    {M_s_or_saveexec_b32,       "a b |",   .is_bitwise = true},
    {M_s_xor_saveexec_b32,      "a b ^",   .is_bitwise = true},
    {M_s_nand_saveexec_b32,     "a b & ~", .is_bitwise = true},
    {M_s_nor_saveexec_b32,      "a b | ~", .is_bitwise = true},
    {M_s_xnor_saveexec_b32,     "a b ^ ~", .is_bitwise = true},
    {M_s_or_not0_saveexec_b32,  "a ~ b |", .is_bitwise = true},
    {M_s_or_not1_saveexec_b32,  "a b ~ |", .is_bitwise = true},
    {M_s_and_not0_saveexec_b32, "a ~ b &", .is_bitwise = true},
    {M_s_and_not1_saveexec_b32, "a b ~ &", .is_bitwise = true},

    {M_s_mov_b64,       "a"},
    {M_s_movk_i32,      "a s16"},
    {M_s_add_i32,       "a b +"},
    {M_s_sub_i32,       "a b -"},
    {M_s_add_u32,       "a b +",     "a b + a <"},
    {M_s_sub_u32,       "a b -",     "a b <"},
    {M_s_addc_u32,      "a b + m +", CARRY_OUT},
    {M_s_subb_u32,      "a b - m -", BORROW_OUT},
    {M_s_mul_i32,       "a b *"},
    {M_s_lshl_b32,      "a b <<"},
    {M_s_lshr_b32,      "a b >>"},
    {M_s_ashr_i32,      "a b >>s"},
    {M_s_lshl_b64,      "a b <<"},
    {M_s_lshr_b64,      "a b >>"},
    {M_s_ashr_i64,      "a b >>s"},
    {M_s_min_u32,       "a b a b < ?"},
    {M_s_max_u32,       "b a a b < ?"},
    {M_s_min_i32,       "a b a b <s ?"},
    {M_s_max_i32,       "b a a b <s ?"},

    {M_v_mov_b32,       "a"},
    {M_v_mov_b16,       "a"},
    {M_v_cvt_u32_u16,   "a"},
    {M_v_cvt_i32_i16,   "a s16"},
    {M_v_cndmask_b32,   "b a m ?"},
    {M_v_cndmask_b16,   "b a m ?"},
    {M_v_not_b32,       "a ~"},
    {M_v_and_b32,       "a b &"},
    {M_v_and_b16,       "a b &"},
    {M_v_or_b32,        "a b |"},
    {M_v_or_b16,        "a b |"},
    {M_v_xor_b32,       "a b ^"},
    {M_v_xor_b16,       "a b ^"},
    {M_v_xnor_b32,      "a b ^ ~"},
    {M_v_or3_b32,       "a b | c |"},
    {M_v_xor3_b32,      "a b ^ c ^"},
    {M_v_and_or_b32,    "a b & c |"},
    {M_v_xad_u32,       "a b ^ c +"},
    {M_v_bfi_b32,       "a b & a ~ c & |"},
    {M_v_bfe_u32,       "a b >> 1 c << 1 - &"},
    {M_v_alignbit_b32,  "b c >> a 1 << c ~ << |"},
    {M_v_lshl_add_u32,  "a b << c +"},
    {M_v_lshl_or_b32,   "a b << c |"},
    {M_v_add_lshl_u32,  "a b + c <<"},
    {M_v_lshlrev_b16,   "b a <<"},
    {M_v_lshlrev_b32,   "b a <<"},
    {M_v_lshlrev_b64,   "b a <<"},
    {M_v_lshrrev_b16,   "b a >>"},
    {M_v_lshrrev_b32,   "b a >>"},
    {M_v_lshrrev_b64,   "b a >>"},
    {M_v_ashrrev_i16,   "b a >>s"},
    {M_v_ashrrev_i32,   "b a >>s"},
    {M_v_ashrrev_i64,   "b a >>s"},
    {M_v_min_u32,       "a b a b < ?"},
    {M_v_max_u32,       "b a a b < ?"},
    {M_v_min_i32,       "a b a b <s ?"},
    {M_v_max_i32,       "b a a b <s ?"},
    {M_v_add_nc_u16,    "a b +"},
    {M_v_add_nc_u32,    "a b +"},
    {M_v_add_nc_i32,    "a b +"},
    {M_v_add3_u32,      "a b + c +"},
    {M_v_sub_nc_u16,    "a b -"},
    {M_v_sub_nc_u32,    "a b -"},
    {M_v_sub_nc_i32,    "a b -"},
    {M_v_subrev_nc_u32, "b a -"},
    {M_v_add_co_u32,    "a b +",     "a b + a <"},
    {M_v_sub_co_u32,    "a b -",     "a b <"},
    {M_v_add_co_ci_u32, "a b + m +", CARRY_OUT},
    {M_v_sub_co_ci_u32, "a b - m -", BORROW_OUT},
    {M_v_mul_lo_u32,    "a b *"},
    {M_v_mul_u32_u24,   "a 0xffffff & b 0xffffff & *"},
    {M_v_mad_u32_u24,   "a 0xffffff & b 0xffffff & * c +"},
    {M_v_mul_i32_i24,   "a s24 b s24 *"},
    {M_v_mad_i32_i24,   "a s24 b s24 * c +"},
    {M_v_mad_u64_u32,   "a b * c +"},
    {M_v_mad_i64_i32,   "a s32 b s32 * c +"},
};
/* clang-format on */

/* NULL if it is not known. */
static const Meaning *find_meaning(const Instruction *instruction)
{
    for (size_t i = 0; i < COUNT_OF(meanings) && !instruction->modifiers; i++)
        if (meanings[i].opcode == instruction->opcode)
            return &meanings[i];
    return NULL;
}

bool symbolic_is_arithmetic(const Instruction *instruction)
{
    Format format = instruction_format(instruction);
    uint32_t effects = SIDE_EFFECTS | CONVERGENT | MATRIX | IGNORES_EXEC | BRANCHES | CALLS | ENDS_FLOW |
                       LOADS | STORES | READS_M0 | LISTED_ONLY;
    if (instruction_has(instruction, effects) || instruction->opcode == M_s_getpc_b64 ||
        instruction->opcode == M_s_getreg_b32)
        return false;
    if (format_is_scalar_arithmetic(format))
        return !instruction_has(instruction, WRITES_EXEC | READS_EXEC) || find_meaning(instruction);
    return format_is_valu(format) && !encoding_is_dpp(instruction->encoding);
}

/* ---- Registers ---- */

Value symbolic_scalar(const Terms *t, Term word)
{
    return (Value){word, term_resize(t, FORMULA(t, "a b >>", 32, word, t->lane), 1)};
}

/* The other lanes' bits are not at hand, so the word is an unknown that is named after the lane's bit. */
static Value lane_mask(const Terms *t, Term bit)
{
    return (Value){term_uniform(t, "mask", Z3_get_ast_id(t->z3, bit), 32), bit};
}

Value symbolic_unknown(const Terms *t, const char *name, uint32_t place, unsigned reg)
{
    uint64_t number = (uint64_t)place * REG_COUNT + reg;
    if (reg >= REG_VGPR0)
        return (Value){term_divergent(t, name, number, 32), t->no};
    if (reg == REG_SCC)
        return symbolic_scalar(t, term_resize(t, term_uniform(t, name, number, 1), 32));
    return symbolic_scalar(t, term_uniform(t, name, number, 32));
}

/* It is so if this lane's is set, or that of lane 0, which a kernel often singles out. */
Term symbolic_any_lane(const Terms *t, Term bit)
{
    Term first_lane = term_number(t, 0, term_width(t, t->lane));
    Term in_first_lane = Z3_substitute(t->z3, bit, 1, &t->lane, &first_lane);
    Term in_another = term_uniform(t, "any", Z3_get_ast_id(t->z3, bit), 1);
    return term_or(t, bit, term_or(t, in_first_lane, in_another));
}

Term symbolic_read(const Terms *t, const State *state, const Operand *operand, unsigned part, uint32_t place)
{
    if (operand->kind == OPERAND_IMMEDIATE && operand->flags & OPERAND_LITERAL && !operand->immediate)
        return term_uniform(t, "what the linker writes", 2 * (uint64_t)place + part, 32);
    if (operand->kind == OPERAND_IMMEDIATE)
        return term_number(t, (uint64_t)operand->immediate >> 32 * part, 32);
    if (operand->kind != OPERAND_PHYSICAL || operand->index == REG_NULL)
        return term_number(t, 0, 32);
    if (operand->index >= REG_SHARED_BASE && operand->index <= REG_PRIVATE_LIMIT)
        return term_uniform(t, "aperture", 2 * (uint64_t)operand->index + part, 32);
    return state->values[operand->index + part].word;
}

void symbolic_write(const Terms *t, State *state, unsigned reg, Term word)
{
    if (reg >= REG_VGPR0)
        state->values[reg].word = term_choose(t, symbolic_exec(state), word, state->values[reg].word);
    else if (reg != REG_NULL)
        state->values[reg] = symbolic_scalar(t, word);
}

/* ---- One instruction ---- */

typedef struct {
    const Terms *t;
    const State *before; /* both halves of a dual issue read before either writes */
    State *after;
    const Instruction *instruction;
    uint32_t place;
    Term inputs[FORMULA_INPUTS];
} Execution;

/* A packed instruction's operands count as whole registers, and their modifiers as part of the operation. */
static unsigned operand_bits(const Instruction *instruction, unsigned index)
{
    const InstructionInfo *info = instruction_info(instruction);
    if (instruction_operand_is_half(info, index))
        return 16;
    return data_is_64_bits(info->operands[index].data) ? 64 : 32;
}

static bool has_plain_modifiers(const Instruction *instruction, unsigned index)
{
    DataKind data = instruction_operand_data(instruction, index);
    bool is_packed = data == DATA_PACKED_B16 || data == DATA_PACKED_F16 || data == DATA_PACKED_BF16;
    return instruction_format(instruction) != FORMAT_VOP3P && !is_packed;
}

static Term read_lane_bit(const Execution *e, const Operand *operand)
{
    if (operand->kind == OPERAND_PHYSICAL && operand->index <= REG_EXEC_HI && operand->index != REG_NULL)
        return e->before->values[operand->index].bit;
    return symbolic_scalar(e->t, symbolic_read(e->t, e->before, operand, 0, e->place)).bit;
}

static Term read_operand(const Execution *e, unsigned index)
{
    const Terms *t = e->t;
    const Operand *operand = &e->instruction->operands[index];
    unsigned accepts = instruction_info(e->instruction)->operands[index].accepts;
    unsigned bits = operand_bits(e->instruction, index);
    unsigned flags = has_plain_modifiers(e->instruction, index) ? operand->flags : 0;
    Term value = symbolic_read(t, e->before, operand, 0, e->place);
    if (accepts & ACCEPTS_SIGNED)
        return FORMULA(t, "a s16", 32, value);
    if (accepts & ACCEPTS_FIELD)
        return FORMULA(t, "a 0xffff &", 32, value);
    if (bits == 64)
        value = Z3_mk_concat(t->z3, symbolic_read(t, e->before, operand, 1, e->place), value);
    if (bits == 16)
        value = term_field(t, value, flags & OPERAND_HIGH ? 16 : 0, 16);
    if (flags & OPERAND_ABS)
        value = term_with_field(t, value, bits - 1, t->no);
    if (flags & OPERAND_NEG)
        value = term_with_field(t, value, bits - 1, term_not(t, term_field(t, value, bits - 1, 1)));
    return value;
}

static void read_inputs(Execution *e)
{
    const InstructionInfo *info = instruction_info(e->instruction);
    for (unsigned i = info->result_count; i < info->operand_count; i++) {
        if (info->operands[i].data == DATA_MASK)
            e->inputs[FORMULA_MASK_INPUT] = read_lane_bit(e, &e->instruction->operands[i]);
        else
            e->inputs[i - info->result_count] = read_operand(e, i);
    }
    if (info->effects & READS_SCC)
        e->inputs[FORMULA_MASK_INPUT] = term_resize(e->t, e->before->values[REG_SCC].word, 1);
    if (info->effects & READS_VCC)
        e->inputs[FORMULA_MASK_INPUT] = e->before->values[REG_VCC_LO].bit;
}

/* The bits of MODE that the instruction may depend on. */
static uint32_t mode_bits_read(const Instruction *instruction)
{
    const char *mnemonic = instruction_info(instruction)->mnemonic;
    if (strstr(mnemonic, "f16") || strstr(mnemonic, "f64") || strstr(mnemonic, "mix"))
        return UINT32_MAX;
    return strstr(mnemonic, "f32") ? ~(uint32_t)(MODE_OTHER_DENORMALS_IN | MODE_OTHER_DENORMALS_OUT) : 0;
}

/* A function of everything that the instruction may read. The name tells its results apart. */
static Term unknown_result(const Execution *e, const char *result, unsigned width)
{
    const Instruction *instruction = e->instruction;
    const InstructionInfo *info = instruction_info(instruction);
    uint64_t modifiers = instruction->modifiers;
    for (unsigned i = 0; i < info->operand_count; i++)
        if (!has_plain_modifiers(instruction, i))
            modifiers ^= (uint64_t)(instruction->operands[i].flags & OPERAND_MODIFIERS) << (8 * i + 16);
    char name[96];
    (void)snprintf(name, sizeof name, "%s %s %llx", result, info->mnemonic, (unsigned long long)modifiers);

    Term arguments[FORMULA_INPUTS + 2];
    unsigned count = 0;
    for (unsigned i = 0; i < FORMULA_INPUTS; i++)
        if (e->inputs[i])
            arguments[count++] = e->inputs[i];
    if (info->effects & READS_RESULT || (info->effects & MIXED && info->operands->data != DATA_F32))
        arguments[count++] = read_operand(e, 0);
    if (mode_bits_read(instruction))
        arguments[count++] = FORMULA(e->t, "a b &", 32, e->before->values[STATE_MODE].word,
                                     term_number(e->t, mode_bits_read(instruction), 32));
    return term_apply(e->t, name, width, count, arguments);
}

/* Turns a float into a signed integer that compares in the same way, and says if it is a NaN. */
static Term float_order(const Execution *e, Term value, Term *is_nan)
{
    static const uint8_t fraction_bits[] = {10, 23, 52};
    const Terms *t = e->t;
    unsigned width = term_width(t, value);
    uint64_t smallest_normal = UINT64_C(1) << fraction_bits[width / 32];
    uint64_t infinity = (UINT64_C(1) << (width - 1)) - smallest_normal;
    unsigned keeping = width == 32 ? MODE_FLOAT_DENORMALS_IN : MODE_OTHER_DENORMALS_IN;
    Term keeps = term_field(t, e->before->values[STATE_MODE].word, bits_trailing_zeros(keeping), 1);
    Term size = term_with_field(t, value, width - 1, t->no);
    *is_nan = term_resize(t, FORMULA(t, "b a <", width, size, term_number(t, infinity, width)), 1);
    size = FORMULA(t, "0 a a b < c ~ & ?", width, size, term_number(t, smallest_normal, width), keeps);
    return FORMULA(t, "0 a - a b ?", width, size, term_field(t, value, width - 1, 1));
}

static bool is_comparison(const Instruction *instruction)
{
    return (mnemonic_has(instruction, "cmp") || mnemonic_has(instruction, "cmpx") ||
            mnemonic_has(instruction, "cmpk")) &&
           !mnemonic_has(instruction, "class");
}

static Term compare(const Execution *e)
{
    const Terms *t = e->t;
    char type = mnemonic_type(e->instruction).letter;
    unsigned relations = mnemonic_relations(e->instruction);
    Term a = e->inputs[0];
    Term b = e->inputs[1];
    Term a_is_nan = t->no;
    Term b_is_nan = t->no;
    if (type == 'f') {
        a = float_order(e, a, &a_is_nan);
        b = float_order(e, b, &b_is_nan);
    }
    Term is_less = term_resize(t, FORMULA(t, type == 'u' ? "a b <" : "a b <s", term_width(t, a), a, b), 1);
    Term result = term_number(t, (relations & GREATER) != 0, 1);
    result = term_choose(t, is_less, term_number(t, (relations & LESS) != 0, 1), result);
    result = term_choose(t, term_equal(t, a, b), term_number(t, (relations & EQUAL) != 0, 1), result);
    Term is_unordered = term_or(t, a_is_nan, b_is_nan);
    return term_choose(t, is_unordered, term_number(t, (relations & UNORDERED) != 0, 1), result);
}

/* The lane's bit of the mask that it writes, or else its SCC. `value` is its other result, or NULL. */
static Term compute_flag(const Execution *e, const Meaning *meaning, Term value)
{
    const Terms *t = e->t;
    if (is_comparison(e->instruction))
        return compare(e);
    if (meaning && meaning->flag)
        return term_resize(t, term_formula(t, meaning->flag, 32, e->inputs), 1);
    if (value && instruction_has(e->instruction, SCC_IF_NONZERO))
        return term_not(t, term_equal(t, value, term_number(t, 0, term_width(t, value))));
    return unknown_result(e, "flag", 1);
}

static void write_value(const Execution *e, Term value)
{
    const Operand *result = e->instruction->operands;
    if (result->index == REG_NULL)
        return;
    if (term_width(e->t, value) == 16)
        value = term_with_field(e->t, e->before->values[result->index].word,
                                result->flags & OPERAND_HIGH ? 16 : 0, value);
    for (unsigned part = 0; part < term_width(e->t, value) / 32; part++)
        symbolic_write(e->t, e->after, result->index + part, term_field(e->t, value, 32 * part, 32));
}

static void execute_bitwise(Execution *e, const Meaning *meaning)
{
    const Instruction *instruction = e->instruction;
    Value exec = e->before->values[REG_EXEC_LO];
    Term bits[FORMULA_INPUTS] = {NULL, exec.bit, NULL, e->inputs[FORMULA_MASK_INPUT]};
    for (unsigned i = 1; i < instruction->operand_count; i++)
        bits[i - 1] = read_lane_bit(e, &instruction->operands[i]);
    bool saves_exec = instruction_has(instruction, WRITES_EXEC);
    if (saves_exec)
        e->inputs[1] = exec.word;
    Value result = {term_formula(e->t, meaning->value, 32, e->inputs),
                    term_formula(e->t, meaning->value, 1, bits)};
    if (instruction_has(instruction, WRITES_SCC))
        symbolic_write(e->t, e->after, REG_SCC, FORMULA(e->t, "0 a <", 32, result.word));
    if (saves_exec)
        e->after->values[REG_EXEC_LO] = result;
    e->after->values[instruction->operands->index] = saves_exec ? exec : result;
}

static void execute_half(Execution *e)
{
    const Terms *t = e->t;
    const InstructionInfo *info = instruction_info(e->instruction);
    const Meaning *meaning = find_meaning(e->instruction);
    read_inputs(e);
    if (meaning && meaning->is_bitwise) {
        execute_bitwise(e, meaning);
        return;
    }
    Term value = NULL;
    if (info->result_count && info->operands->data != DATA_MASK) {
        unsigned width = operand_bits(e->instruction, 0);
        value =
            meaning ? term_formula(t, meaning->value, width, e->inputs) : unknown_result(e, "value", width);
        write_value(e, value);
    }
    if (info->effects & WRITES_SCC)
        symbolic_write(t, e->after, REG_SCC, term_resize(t, compute_flag(e, meaning, value), 32));

    unsigned mask = info->effects & WRITES_EXEC ? REG_EXEC_LO : REG_NULL;
    for (unsigned i = 0; i < info->result_count; i++)
        if (info->operands[i].data == DATA_MASK)
            mask = e->instruction->operands[i].index;
    if (mask != REG_NULL) {
        Term flag = compute_flag(e, meaning, value);
        e->after->values[mask] = lane_mask(t, term_and(t, symbolic_exec(e->before), flag));
    }
}

void symbolic_execute(const Terms *t, State *state, const Decoded *decoded, uint32_t place)
{
    State before = *state;
    for (unsigned i = 0; i < decoded_half_count(decoded); i++)
        execute_half(&(Execution){t, &before, state, &decoded->halves[i], place});
}
