/* Walks every row, encoding, register and class, so that a new one is tested without being named here.
 * Its arguments are a processor and attributes. Given a count too, it prints that many samples of each form
 * instead, for check_encodings.py. */
#include "mir/text.h"
#include "support/array.h"
#include "support/bits.h"
#include "target/coding.h"
#include "target/constant.h"
#include "target/counters.h"
#include "target/hazards.h"
#include "target/legality.h"
#include "target/mfma.h"
#include "target/opcodes.h"
#include "target/parse/parse.h"
#include "target/timing.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include <cmocka.h>

static Context *context;
static Target target;
static uint64_t seed = 1;

static unsigned below(unsigned limit)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)((seed >> 33) % limit);
}

#define PICK(list) (list)[below(COUNT_OF(list))]

static int64_t sample_constant(DataKind data)
{
    static const int64_t edges[] = {65,         -17,        0x3c00,     0x3f80,     0x3f800000, 0x3c003c00,
                                    0x8000,     0xffff,     0xfff0,     0x10001,    0x7fffffff, 0x80000000,
                                    0xffffffff, 0xfffffff0, 0x3ff00000, 0x3e22f983, 0x3118,     5};
    int64_t bits = 0;
    if (below(2) && constant_from_number(NUMBER_ZERO + below(81), data, &bits))
        return bits;
    if (!below(3) && constant_from_number(NUMBER_FIRST_FLOAT + below(9), data, &bits))
        return bits;
    bits = below(3) ? PICK(edges) : below(INT32_MAX);
    return data == DATA_F64 ? (int64_t)((uint64_t)bits << 32) : bits;
}

static Operand sample_operand(const Instruction *instruction, unsigned index)
{
    static const Register named[] = {REG_VCC_LO,  REG_VCC_HI, REG_M0,          REG_NULL, REG_EXEC_LO,
                                     REG_EXEC_HI, REG_TTMP0,  REG_SHARED_BASE, REG_SCC,  REG_FLAT_SCRATCH_LO};
    static const int64_t fields[] = {0, 1, 3, 64, 128, 0x3f7, 0xfc07, 0xf9f, 0x91, 0x489, -1, -5};
    const OperandInfo *info = &instruction_info(instruction)->operands[index];
    unsigned layout = layout_of(instruction), accepts = info->accepts;
    if (accepts & ACCEPTS_AGPR && target_has(&target, FEATURE_ACCUMULATORS) && !below(3))
        return operand_physical(REG_AGPR0 + below(256), 0);
    if (accepts & ACCEPTS_FIELD)
        return operand_immediate(below(2) ? PICK(fields) : below(0x10000));
    if (info->data == DATA_MASK && layout_is_short(layout) && below(8))
        return operand_physical(REG_VCC_LO, 0);
    if (accepts & ACCEPTS_NONE && !below(3))
        return (Operand){0};
    if (accepts & ACCEPTS_VGPR && (below(2) || !(accepts & ACCEPTS_INLINE)))
        return operand_physical(REG_VGPR0 + below(below(2) ? 256 : 128), 0);
    if (accepts & (ACCEPTS_INLINE | ACCEPTS_LITERAL) && (below(2) || !(accepts & ACCEPTS_SGPR)))
        return operand_immediate(sample_constant(instruction_operand_data(instruction, index)));
    return operand_physical(below(3) ? below(106) & (below(2) ? ~3U : ~0U) : PICK(named), 0);
}

static uint32_t sample_control(const Instruction *instruction)
{
    if (encoding_is_dpp16(instruction->encoding))
        return below(0x170) | below(256) << 16;
    if (encoding_is_dpp(instruction->encoding))
        return below(1 << 24);
    Format format = instruction_info(instruction)->format;
    if (opcode_is_mfma(instruction->opcode))
        return below(1 << 14) & (below(2) ? 0x3f87 : 0x3ff) & (below(2) ? ~0U : ~0x380U) &
               (below(2) ? ~0U : 0x3ff);
    if (instruction_is_bitop3(instruction))
        return below(256);
    if (instruction_info(instruction)->op_sel)
        return below(16);
    if (instruction_info(instruction)->layout)
        return below(1U << layout_get(&target, layout_of(instruction))->control[0].width) &
               (below(2) ? ~0U : ~0xffU);
    if (instruction->encoding == ENCODING_SDWA)
        return (format == FORMAT_VOPC ? 0 : below(24)) | below(7) << 8 |
               (format == FORMAT_VOP1 ? 0 : below(7) << 16);
    if (format == FORMAT_MIMG &&
        layout_get(&target, format)->is_array.width) /* the dimensions that decoding guesses */
        return below(16) | (below(2) ? 0x10 : 0x50);
    if (format == FORMAT_MIMG)
        return below(128);
    return format == FORMAT_EXP ? below(64) : 0;
}

/* Often illegal: target_why_illegal chooses, and so it is tested too. */
static void guess(Instruction *instruction, Operand *operands, Opcode opcode, Encoding encoding)
{
    const InstructionInfo *info = &instruction_table[opcode];
    *instruction =
        (Instruction){(uint16_t)opcode, (uint8_t)encoding, info->operand_count, .operands = operands};
    instruction->control = sample_control(instruction);
    const Layout *layout = layout_get(&target, layout_of(instruction));
    for (unsigned i = 0; i < MAX_MODIFIER_BITS; i++)
        instruction->modifiers |= below(4) ? 0 : layout->modifiers[i].flag;
    instruction->modifiers |= below(4) ? 0 : below(4) * MODIFIER_BOUND_CTRL;
    instruction->modifiers |= encoding == ENCODING_SDWA && !below(3) ? below(8) : 0;
    if (layout->offset.width && below(3))
        instruction->offset = (int32_t)below(3U << layout->offset.width) - (1 << layout->offset.width);
    for (unsigned i = 0; i < info->operand_count; i++) {
        operands[i].flags = (uint16_t)(below(4) ? 0 : OPERAND_NEG * (1 << below(4) | below(2) << below(4)));
        operands[i].flags |= encoding == ENCODING_SDWA && !below(6) ? OPERAND_SEXT : 0;
        operands[i] = operand_with(sample_operand(instruction, i), operands[i].flags);
    }
    /* So many wide operands would too seldom be legal together. */
    for (unsigned i = 0; opcode_is_mfma(opcode) && i < info->operand_count; i++) {
        operands[i].flags = 0;
        if (operands[i].kind == OPERAND_PHYSICAL && info->operands[i].width != 1)
            operands[i].index &= ~1U;
    }
    if (info->operands[0].slot == SLOT_ECHO)
        operands[0].index = operands[1].index;
    for (unsigned i = 0; i < info->operand_count; i++)
        if (operands[i].kind == OPERAND_PHYSICAL)
            operands[i].width = (uint8_t)instruction_operand_width(&target, instruction, i);
    for (unsigned i = 1; encoding == ENCODING_NSA && i < layout_nsa_count(&target, instruction); i++)
        operands[instruction->operand_count++] =
            operand_physical(REG_VGPR0 + below(256), layout_nsa_width(&target, instruction, i));
}

static bool guess_legal(Instruction *instruction, Operand *operands, Opcode opcode, Encoding encoding)
{
    for (unsigned tries = 0; tries < 3000; tries++) {
        guess(instruction, operands, opcode, encoding);
        if (layout_why_no_encoding(&target, instruction))
            return false;
        if (!target_why_illegal(&target, instruction))
            return true;
    }
    return false;
}

/* The encoder takes the second half, or NULL. */
static const Instruction *second_of(const Decoded *sample)
{
    return sample->halves[1].opcode == M_none ? NULL : &sample->halves[1];
}

static bool draw(Decoded *sample, Opcode opcode, Encoding encoding)
{
    unsigned half = encoding == ENCODING_DUAL_Y;
    sample->halves[1].opcode = M_none;
    for (;;) {
        if (!guess_legal(&sample->halves[half], sample->operands, opcode, encoding))
            return false;
        if (!encoding_is_dual(encoding))
            return true;
        while (!guess_legal(&sample->halves[!half], sample->operands + MAX_ROW_OPERANDS,
                            1 + below(M_COUNT - 1), half ? ENCODING_DUAL_X : ENCODING_DUAL_Y))
            continue;
        if (!target_why_illegal_pair(&target, &sample->halves[0], &sample->halves[1]))
            return true;
    }
}

static const char *text_of(const Decoded *sample)
{
    Text text = {.arena = &context->scratch};
    target_print(&text, &target, &sample->halves[0], second_of(sample), NULL);
    return text_terminated(&text);
}

static void walk(unsigned rounds, void (*visit)(const Decoded *sample))
{
    Decoded sample;
    for (Opcode opcode = M_none + 1; opcode < M_COUNT; opcode++) {
        const InstructionInfo *info = &instruction_table[opcode];
        bool found = false;
        for (Encoding encoding = 0; encoding <= ENCODING_SDWA && info->format != FORMAT_PSEUDO; encoding++) {
            unsigned round = 0;
            for (; round < rounds && draw(&sample, opcode, encoding); round++)
                visit(&sample);
            found |= round;
        }
        if (info->format != FORMAT_PSEUDO && !found == target_has_opcode(&target, opcode))
            fail_msg("%s has %s legal form", info->mnemonic, found ? "a" : "no");
        arena_reset(&context->scratch);
    }
}

static void print_sample(const Decoded *sample)
{
    uint32_t words[MAX_INSTRUCTION_WORDS];
    unsigned count = target_encode(&target, &sample->halves[0], second_of(sample), words);
    printf("%s ;", text_of(sample));
    for (unsigned i = 0; i < count; i++)
        printf(" %08x", words[i]);
    printf("\n");
}

static const Decoder *decoder;

static void check_round_trip(const Decoded *sample)
{
    uint32_t words[MAX_INSTRUCTION_WORDS];
    Decoded decoded;
    unsigned count = target_encode(&target, &sample->halves[0], second_of(sample), words);
    assert_int_equal(count, target_word_count(&target, &sample->halves[0], second_of(sample)));
    assert_false(target_decode(decoder, words, count - 1, &decoded));
    if (!target_decode(decoder, words, count, &decoded))
        fail_msg("%s does not decode", text_of(sample));
    assert_string_equal(text_of(&decoded), text_of(sample));
    /* So the decoded instruction has every property of the compiler's own. */
    assert_int_equal(decoded.halves[0].opcode, sample->halves[0].opcode);
    assert_int_equal(decoded.halves[1].opcode, sample->halves[1].opcode);
}

static void every_row_decodes_to_itself_in_every_encoding(void **state)
{
    (void)state;
    walk(4, check_round_trip);
}

static NameTable *mnemonics;

static void check_parsing(const Decoded *sample)
{
    const char *text = text_of(sample);
    AsmScanner scanner = {context, &context->module, &target, .mnemonics = mnemonics};
    AsmInstruction parsed;
    if (setjmp(context->diagnostic.unwind))
        fail_msg("%s: %s", text, context->diagnostic.message);
    asm_start_text(&scanner, (LocatedText){string_from(text)});
    asm_parse_instruction(&scanner, &parsed);
    mnemonics = scanner.mnemonics;

    uint32_t words[2][MAX_INSTRUCTION_WORDS];
    unsigned count = target_encode(&target, &sample->halves[0], second_of(sample), words[0]);
    target_encode(&target, &parsed.decoded.halves[0], second_of(&parsed.decoded), words[1]);
    if (parsed.decoded.word_count != count || memcmp(words[0], words[1], count * sizeof **words) != 0)
        fail_msg("%s is read as %s", text, text_of(&parsed.decoded));
}

static void every_row_reads_back_from_assembly_in_every_encoding(void **state)
{
    (void)state;
    walk(8, check_parsing);
}

static MirFunction *collected;

static void collect(const Decoded *sample)
{
    for (unsigned half = 0; half < 2 && sample->halves[half].opcode != M_none; half++) {
        Instruction machine = sample->halves[half];
        MirInstruction *copy =
            mir_new_instruction(collected, machine.opcode, machine.operands, machine.operand_count);
        machine.operands = copy->machine.operands;
        copy->machine = machine;
        mir_insert(collected->blocks.items, NULL, copy);
    }
}

static void every_row_reads_back_from_mir_in_every_encoding(void **state)
{
    (void)state;
    MirModule module = {context, target};
    ARRAY_PUSH(&context->module, module.symbols, (Symbol){STRING("f")});
    collected = mir_new_function(&context->module, &module, 0);
    mir_new_block(collected);
    walk(4, collect);
    Text text = {.arena = &context->module};
    mir_print_header(&text, &(MirFile){&module});
    mir_print_function(&text, collected);
    if (setjmp(context->diagnostic.unwind))
        fail_msg("%s: %.*s", context->diagnostic.message,
                 STRING_ARGUMENTS(diag_place(text_view(&text), context->diagnostic.location).text));
    const MirInstruction *read =
        mir_parse(context, text_view(&text), STRING(""), STRING(""))->functions.items[0]->blocks.items->first;
    for (const MirInstruction *written = collected->blocks.items->first; written;
         written = written->next, read = read->next) {
        const MirInstruction *second = written->machine.encoding == ENCODING_DUAL_X ? written->next : NULL;
        if (written->machine.encoding != ENCODING_DUAL_Y)
            assert_string_equal(
                text_of(&(Decoded){{read->machine, second ? read->next->machine : (Instruction){0}}}),
                text_of(&(Decoded){{written->machine, second ? second->machine : (Instruction){0}}}));
    }
}

static void random_words_decode_to_something_printable_or_to_nothing(void **state)
{
    (void)state;
    unsigned decoded_count = 0;
    for (unsigned round = 0; round < 200000; round++) {
        uint32_t words[3];
        for (unsigned i = 0; i < 3; i++)
            words[i] = below(1 << 16) << 16 | below(1 << 16);
        Decoded decoded;
        if (target_decode(decoder, words, 3, &decoded)) {
            decoded_count++;
            check_round_trip(&decoded);
        }
        arena_reset(&context->scratch);
    }
    assert_in_range(decoded_count, 20000, 180000);
}

static void every_row_gives_its_operands_a_class(void **state)
{
    (void)state;
    for (Opcode opcode = M_none + 1; opcode < M_COUNT; opcode++) {
        const InstructionInfo *info = &instruction_table[opcode];
        assert_int_equal(strlen(info->mnemonic), info->mnemonic_length);
        for (const OperandInfo *operand = info->operands; operand < info->operands + info->operand_count;
             operand++) {
            if (operand->width)
                assert_int_equal(register_classes[register_class_for(BANK_SGPR, operand->width)].width,
                                 operand->width);
            if (operand->slot == SLOT_BASE)
                assert_false(operand->accepts & ACCEPTS_NULL);
            if (operand->slot == SLOT_BASE && operand->width >= 4)
                assert_int_equal(operand->policy, DIVERGENT_WATERFALL);
        }
    }
}

/* With two rows of one name, their order would decide which a lookup finds. */
static void no_two_rows_share_a_name(void **state)
{
    (void)state;
    for (Opcode opcode = M_none + 1; opcode < M_COUNT; opcode++) {
        const InstructionInfo *info = &instruction_table[opcode];
        assert_int_equal(opcode_named(string_from(info->mnemonic)), opcode);
        for (Opcode other = M_none + 1; info->mir_name[0] && other < M_COUNT; other++) {
            const InstructionInfo *theirs = &instruction_table[other];
            const char *name = theirs->mir_name[0] ? theirs->mir_name : theirs->mnemonic;
            if (other != opcode && strcasecmp(info->mir_name, name) == 0)
                fail_msg("%s and %s are both %s in MIR", info->mnemonic, theirs->mnemonic, info->mir_name);
        }
    }
}

/* A relation is absent, or leads to the mnemonic with `old` replaced. */
static void assert_renames(Opcode opcode, Opcode related, const char *old, const char *new)
{
    if (related == M_none)
        return;
    const char *mnemonic = instruction_table[opcode].mnemonic;
    const char *at = strstr(mnemonic, old);
    char expected[64];
    assert_non_null(at);
    snprintf(expected, sizeof expected, "%.*s%s%s", (int)(at - mnemonic), mnemonic, new, at + strlen(old));
    assert_string_equal(instruction_table[related].mnemonic, expected);
}

static void related_rows_agree(void **state)
{
    (void)state;
    for (Opcode opcode = M_none + 1; opcode < M_COUNT; opcode++) {
        const InstructionInfo *info = &instruction_table[opcode];
        if (info->negated != M_none)
            assert_true(info->negated != opcode && instruction_table[info->negated].negated == opcode);
        if (info->swapped != M_none)
            assert_int_equal(instruction_table[info->swapped].swapped, opcode);
        if (info->format == FORMAT_SOPP && info->effects & BRANCHES && !(info->effects & ENDS_FLOW))
            assert_int_not_equal(info->negated, M_none);
        if (strstr(info->mnemonic, "_b32"))
            assert_renames(opcode, info->wide, "_b32", "_b64");
        else
            assert_renames(opcode, info->wide, "_u32", "_u64");
        assert_renames(opcode, info->cmpx, "v_cmp_", "v_cmpx_");
        assert_renames(opcode, info->sign_extending, "_load_u", "_load_i");
        assert_renames(opcode, info->stride64, "2addr", "2addr_stride64");
    }
}

static void assert_compares_follow_their_outcomes(Opcode (*find)(CompareType, unsigned), CompareType type)
{
    enum { ORDERED = OUTCOME_LESS | OUTCOME_EQUAL | OUTCOME_GREATER };
    unsigned all = opcode_class_test(type) == M_none ? ORDERED : ORDERED | OUTCOME_UNORDERED;
    for (unsigned outcomes = 0; outcomes <= all; outcomes++) {
        Opcode opcode = find(type, outcomes);
        if (opcode == M_none)
            continue;
        unsigned mirrored = outcomes;
        if (bits_count(outcomes & (OUTCOME_LESS | OUTCOME_GREATER)) == 1)
            mirrored ^= OUTCOME_LESS | OUTCOME_GREATER;
        assert_int_equal(instruction_table[opcode].negated, find(type, all ^ outcomes));
        assert_int_equal(opcode_with_sources_swapped(opcode), find(type, mirrored));
    }
}

static void negating_or_swapping_a_compare_does_the_same_to_its_outcomes(void **state)
{
    (void)state;
    assert_int_equal(opcode_vector_compare(COMPARE_F32, OUTCOME_UNORDERED | OUTCOME_LESS), M_v_cmp_nge_f32);
    assert_int_equal(opcode_scalar_compare(COMPARE_I32, OUTCOME_LESS), M_s_cmp_lt_i32);
    for (CompareType type = COMPARE_I32; type < COMPARE_TYPE_COUNT; type++) {
        assert_compares_follow_their_outcomes(opcode_vector_compare, type);
        assert_compares_follow_their_outcomes(opcode_scalar_compare, type);
    }
}

static void assert_moves(Opcode opcode, Format format, Effect effect, unsigned bytes)
{
    const InstructionInfo *info = &instruction_table[opcode];
    char bits[16];
    snprintf(bits, sizeof bits, "%u", 8 * bytes);
    assert_true(info->format == format && info->effects & effect);
    assert_string_equal(strpbrk(info->mnemonic, "123456789"), bits);
}

static void memory_lookups_give_the_size_that_was_asked_for(void **state)
{
    (void)state;
    unsigned found = 0;
    for (Format format = FORMAT_NONE; format < FORMAT_COUNT; format++) {
        for (unsigned bytes = 0; bytes < 100; bytes++) {
            if (opcode_load(format, bytes) != M_none) {
                assert_moves(opcode_load(format, bytes), format, LOADS, bytes);
                found++;
            }
            if (opcode_store(format, bytes) != M_none)
                assert_moves(opcode_store(format, bytes), format, STORES, bytes);
        }
        for (AtomicOperation operation = ATOMIC_NONE; operation < ATOMIC_OPERATION_COUNT; operation++) {
            for (unsigned words = 0; words < 4; words++) {
                Opcode atomic = target_atomic_opcode(&target, format, operation, words, true);
                bool is_packed = operation == ATOMIC_FADD_HALVES || operation == ATOMIC_FADD_BFLOATS;
                if (atomic != M_none)
                    assert_moves(atomic, format, STORES, is_packed ? 2 : 4 * words);
            }
        }
    }
    assert_int_equal(found, 38);
    assert_int_equal(target_atomic_opcode(&target, FORMAT_MUBUF, ATOMIC_ADD, 1, false),
                     M_buffer_atomic_add_u32);
}

/* Each of these would otherwise be a zero that the compiler takes at its word. */
static void the_family_leaves_nothing_out(void **state)
{
    (void)state;
    const struct Family *family = target_family(&target);
    assert_false(target_has_opcode(&target, M_none));
    for (Opcode opcode = M_none + 1; opcode < M_COUNT; opcode++) {
        const InstructionInfo *info = &instruction_table[opcode];
        unsigned layout = family->opcodes[opcode].layout;
        bool lacks_short_form = layout == FORMAT_VOP3 && format_has_short_form(info->format);
        if (layout != FORMAT_NONE && !lacks_short_form)
            assert_int_equal(layout, layout_native(info));
        assert_int_not_equal(family->timing[info->timing].latency, 0);
    }

    unsigned waited_for = 0;
    for (unsigned i = 0; i < family->counters->wait_count; i++) {
        const WaitInstruction *wait = &family->counters->waits[i];
        assert_true(target_has_opcode(&target, wait->opcode));
        for (unsigned field = 0; field < wait->field_count; field++)
            waited_for |= 1U << wait->fields[field].counter;
    }
    for (CountedOperation operation = OPERATION_NONE + 1; operation < OPERATION_COUNT; operation++) {
        unsigned counters = target_counting(&target, operation).counters;
        assert_true(counters && !(counters & ~waited_for));
    }

    assert_in_range(family->hazard_count, 1, MAX_HAZARDS);
    assert_true(family->memory_model && family->bus_limit && family->vop1_in_vop3);
    assert_true(family->scratch_unit && family->pixel_lds_unit && family->code_padding.alignment);
}

static void every_class_has_the_width_in_its_name(void **state)
{
    (void)state;
    for (unsigned i = 0; i < register_class_count; i++) {
        const RegisterClassInfo *info = &register_classes[i];
        RegisterClass found = 0;
        assert_int_equal(info->width * 32, strtol(strchr(info->name, '_') + 1, NULL, 10));
        assert_true(register_class_named(string_from(info->name), &found));
        assert_int_equal(found, i);
        const RegisterClassInfo *plain = &register_classes[register_class_for(info->exact_bank, info->width)];
        assert_true(plain->bank == info->bank && plain->width == info->width);
    }
}

static void every_register_reads_back_from_its_name_and_number(void **state)
{
    (void)state;
    for (unsigned reg = 0; reg < REG_COUNT; reg++) {
        for (unsigned width = 1; width <= 2 && register_tuple_exists(reg, width); width++) {
            Text name = {.arena = &context->scratch};
            Register found = 0;
            unsigned found_width = 0;
            register_print_mir(&name, reg, width);
            assert_true(register_parse_mir(text_view(&name), &found, &found_width));
            assert_true(found == reg && found_width == width);
            if (!register_is_present(&target, reg, width) || register_is_agpr(reg))
                continue;
            assert_true(register_from_number(&target, register_number(&target, reg), &found));
            assert_int_equal(found, reg);
        }
    }
}

static void assert_refused(Opcode opcode, const char *reason, Operand *operands)
{
    Instruction instruction = {(uint16_t)opcode, .operand_count = instruction_table[opcode].operand_count,
                               .operands = operands};
    const char *why = target_why_illegal(&target, &instruction);
    assert_non_null(why);
    assert_non_null(strstr(why, reason));
}

/* llvm-mc takes all but the last of these in silence. */
static void what_would_encode_as_something_else_is_refused(void **state)
{
    (void)state;
    Operand pair = operand_physical(0, 2), vgpr = operand_physical(REG_VGPR0, 1);
    assert_refused(M_s_mov_b64, "read-only", (Operand[]){operand_physical(REG_SHARED_BASE, 2), pair});
    assert_refused(M_s_mov_b32, "read-only", (Operand[]){operand_physical(REG_SCC, 1), operand_immediate(0)});
    assert_refused(M_s_mov_b64, "64-bit constant", (Operand[]){pair, operand_immediate(-17)});
    assert_false(target_offset_fits(&target, FORMAT_MUBUF,
                                    target_has(&target, FEATURE_TEMPORAL_HINTS) ? 1 << 23 : 4096));
    assert_refused(M_buffer_load_b32, "null",
                   (Operand[]){vgpr, {0}, operand_physical(REG_NULL, 4), operand_immediate(0)});
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_decodes_to_itself_in_every_encoding),
        cmocka_unit_test(every_row_reads_back_from_assembly_in_every_encoding),
        cmocka_unit_test(every_row_reads_back_from_mir_in_every_encoding),
        cmocka_unit_test(random_words_decode_to_something_printable_or_to_nothing),
        cmocka_unit_test(every_row_gives_its_operands_a_class),
        cmocka_unit_test(no_two_rows_share_a_name),
        cmocka_unit_test(related_rows_agree),
        cmocka_unit_test(negating_or_swapping_a_compare_does_the_same_to_its_outcomes),
        cmocka_unit_test(memory_lookups_give_the_size_that_was_asked_for),
        cmocka_unit_test(the_family_leaves_nothing_out),
        cmocka_unit_test(every_class_has_the_width_in_its_name),
        cmocka_unit_test(every_register_reads_back_from_its_name_and_number),
        cmocka_unit_test(what_would_encode_as_something_else_is_refused),
    };
    int failed = 0;
    context = context_new();
    target = target_choose(context, string_from(count > 1 ? arguments[1] : ""),
                           string_from(count > 2 ? arguments[2] : ""));
    decoder = target_new_decoder(&context->module, &target);
    if (count > 3)
        walk((unsigned)strtoul(arguments[3], NULL, 10), print_sample);
    else
        failed = cmocka_run_group_tests(tests, NULL, NULL);
    context_free(context);
    return failed;
}
