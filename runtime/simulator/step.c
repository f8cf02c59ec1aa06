/* Turns encoded words into a Step: the decoded instruction, the function that runs it and the registers that
 * it touches. This happens once, when a wave first reaches the instruction. */
#include "runtime/simulator/interpolation.h"
#include "runtime/simulator/mfma.h"

#include <stdlib.h>

/* ---- Mnemonics ---- */

bool mnemonic_has(const Instruction *instruction, const char *word)
{
    const char *mnemonic = instruction_info(instruction)->mnemonic;
    size_t length = strlen(word);
    for (const char *at = mnemonic; (at = strstr(at, word)); at++)
        if ((at == mnemonic || at[-1] == '_') && (at[length] == '_' || at[length] == '\0'))
            return true;
    return false;
}

NamedType mnemonic_type(const Instruction *instruction)
{
    NamedType type = {0};
    for (const char *at = instruction_info(instruction)->mnemonic; (at = strchr(at, '_')); at++)
        if (strchr("biuf", at[1]) && at[2] >= '1' && at[2] <= '9')
            type = (NamedType){at[1], (unsigned)strtoul(at + 2, NULL, 10)};
    return type;
}

unsigned mnemonic_relations(const Instruction *instruction)
{
    static const char names[16][4] = {"f", "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o",
                                      "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "t"};
    for (unsigned relations = 0; relations < COUNT_OF(names); relations++)
        if (mnemonic_has(instruction, names[relations]))
            return relations;
    return LESS | GREATER; /* "ne" */
}

/* ---- Uses ---- */

void step_add_use(Wave *wave, Step *step, const Operand *operand, Use use)
{
    if (operand->kind != OPERAND_PHYSICAL || operand->index == REG_NULL)
        return;
    unsigned first = operand->index, end = first + operand->width;
    bool is_read_only = first >= SCALAR_COUNT && first < REG_VGPR0;
    if (is_read_only && !use.writes)
        return;
    if (end > (first < REG_VGPR0 ? SCALAR_COUNT : REG_COUNT))
        wave_fault(wave, "names a register that does not exist or cannot be written");
    if (first >= REG_AGPR0)
        step->agpr_end = MAX(step->agpr_end, end - REG_AGPR0);
    else if (first >= REG_VGPR0)
        step->vgpr_end = MAX(step->vgpr_end, end - REG_VGPR0);
    else if (first < wave->group->target.processor->sgpr_count)
        step->sgpr_end = MAX(step->sgpr_end, end);
    use.first = (Register)first;
    use.count = operand->width;
    use.halves = use.halves ? use.halves : BOTH_HALVES;
    ARRAY_PUSH(wave->group->simulation->program->arena, step->uses, use);
}

bool step_touches(const Step *step, const Use *registers, bool writes)
{
    ARRAY_EACH (i, step->uses)
        if (step->uses.items[i].writes == writes && uses_overlap(&step->uses.items[i], registers))
            return true;
    return false;
}

static bool reads_old_result(const Instruction *instruction)
{
    static const char words[][12] = {"writelane", "permlane16", "permlanex16", "swmmac", "fmac",
                                     "addk",      "mulk",       "bitset0",     "bitset1"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (mnemonic_has(instruction, words[i]))
            return true;
    return instruction->opcode == M_v_interp_p2_lds_f32;
}

static void add_operand_uses(Wave *wave, Step *step)
{
    const Instruction *instruction = step->instruction;
    Opcode opcode = instruction->opcode;
    bool swaps = format_is_valu(step->format) && mnemonic_has(instruction, "swap");
    bool merges = reads_old_result(instruction);
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        Operand copy = instruction->operands[i], *operand = &copy;
        /* On gfx9 only an image's descriptor knows how many addresses follow the first. */
        if (step->format == FORMAT_MIMG && wave->hardware->has_gcn_descriptors &&
            instruction_info(instruction)->operands[i].slot == SLOT_ADDRESS)
            copy.width = 1;
        bool is_result = i < instruction_info(instruction)->result_count;
        uint8_t halves = opcode != M_v_swap_b16          ? BOTH_HALVES
                         : operand->flags & OPERAND_HIGH ? HIGH_HALF
                                                         : LOW_HALF;
        step_add_use(wave, step, operand, (Use){.halves = halves, .writes = is_result});
        if (is_result && (swaps || merges))
            step_add_use(wave, step, operand, (Use){.halves = halves});
    }
    Operand vcc = wave_mask_operand(wave, REG_VCC_LO), exec = wave_mask_operand(wave, REG_EXEC_LO);
    if (opcode == M_s_cbranch_vccz || opcode == M_s_cbranch_vccnz)
        step_add_use(wave, step, &vcc, (Use){0});
    Operand m0 = operand_physical(REG_M0, 1);
    if (format_is_vmem(step->format) && mnemonic_has(instruction, "lds"))
        step_add_use(wave, step, &m0, (Use){0});
    if (opcode == M_s_sendmsg || opcode == M_s_sendmsghalt || opcode == M_s_ttracedata)
        step_add_use(wave, step, &m0, (Use){0});
    if (step->format == FORMAT_SOP1 && strstr(instruction_info(instruction)->mnemonic, "exec"))
        step_add_use(wave, step, &exec, (Use){.writes = true});
}

/* ---- Decoding ---- */

static const Decoded *decode(Wave *wave)
{
    Program *program = wave->group->simulation->program;
    const Decoder **decoder = &program->decoders[wave->size > 32];
    if (!*decoder)
        *decoder = target_new_decoder(program->arena, &wave->group->target);
    uint64_t offset = wave->pc - wave->function->address;
    uint32_t words[MAX_INSTRUCTION_WORDS];
    size_t available = MIN(MAX_INSTRUCTION_WORDS, (wave->function->size - offset) / 4);
    memcpy(words, wave->function->bytes + offset, 4 * available);
    Decoded *decoded = ARENA_UNCLEARED(program->arena, Decoded, 1);
    if (!target_decode(*decoder, words, available, decoded))
        wave_stop(wave, wave->group->simulation->is_pedantic ? SIMULATION_FAULT : SIMULATION_UNSUPPORTED,
                  "cannot decode the instruction that starts with 0x%08x", words[0]);
    return decoded;
}

void step_prepare(Wave *wave, Step *step)
{
    step->format = instruction_info(step->instruction)->format;
    if (instruction_has(step->instruction, LISTED_ONLY) || step->instruction->modifiers & MODIFIER_GDS)
        return;
    wave_state_prepare(step);
    interpolation_prepare(wave, step);
    scalar_float_prepare(wave, step);
    if (step->execute)
        return;
    if (step->format <= FORMAT_SOPP) {
        control_prepare(step);
        if (!step->execute)
            scalar_prepare(step);
        return;
    }
    crosslane_prepare(step);
    if (!step->execute)
        mfma_prepare(wave, step);
    if (!step->execute)
        small_floats_prepare(wave, step);
    if (!step->execute && step->format == FORMAT_VOP3P)
        matrix_prepare(step);
    if (!step->execute && step->format == FORMAT_VOP3P)
        matrix_gfx12_prepare(wave, step);
    if (!step->execute)
        (format_is_valu(step->format) ? vector_prepare : access_prepare)(wave, step);
}

Step *step_decode(Wave *wave)
{
    Step *step = ARENA_NEW(wave->group->simulation->program->arena, Step);
    step->function = wave->function;
    step->address = wave->pc;
    wave->step = step;

    const Decoded *decoded = decode(wave);
    step->instruction = &decoded->halves[0];
    step->partner = decoded->halves[1].opcode == M_none ? NULL : &decoded->halves[1];
    step->end = step->address + UINT64_C(4) * decoded->word_count;
    step_prepare(wave, step);
    if (!step->execute)
        wave_stop(wave, SIMULATION_UNSUPPORTED, "the simulator lacks this instruction");
    if (!step->uses.count)
        add_operand_uses(wave, step);
    if (wave->hardware->prepare_hazards)
        wave->hardware->prepare_hazards(wave, step);
    return step;
}

void step_describe(Text *out, const Target *target, const Step *step)
{
    text_string(out, step->function->name);
    text_char(out, '+');
    text_hex(out, step->address - step->function->address);
    if (step->instruction) {
        text_put(out, ": ");
        target_print(out, target, step->instruction, step->partner, NULL);
    }
}
