/* Decodes a function and finds its blocks. Branch distances become blocks again, and the literals that hold
 * addresses become symbols, so that the code still works when it moves. */
#include "mir/edges.h"
#include "mir/lift/lifter.h"
#include "support/bits.h"
#include "target/constant.h"

typedef struct {
    Lifter *lifter;
    const Piece *piece;
    MirFunction *function;
    uint32_t word_count;
    /* For each word, and for the end: the instruction that starts there, its length, and its block. */
    MirInstruction **instructions;
    uint8_t *sizes;
    uint32_t *blocks; /* at first just 1 where a block starts */
} Code;

static _Noreturn void refuse(const Code *code, uint32_t word, const char *problem)
{
    diag_fail(code->lifter->c, DIAG_UNSUPPORTED, NO_LOCATION, "at 0x%llx in '%.*s', %s",
              (unsigned long long)word * 4, STRING_ARGUMENTS(mir_symbol(code->function)->name), problem);
}

/* For what assembly can still give as plain numbers. */
static void refuse_in_mir(const Code *code, uint32_t word, const char *problem)
{
    if (!code->lifter->tolerant)
        refuse(code, word, problem);
}

static MirInstruction *copy_half(MirFunction *function, const Instruction *half)
{
    MirInstruction *instruction =
        mir_new_instruction(function, half->opcode, half->operands, half->operand_count);
    Operand *operands = instruction->machine.operands;
    instruction->machine = *half;
    instruction->machine.operands = operands;
    return instruction;
}

static void decode(Code *code, const uint8_t *bytes)
{
    uint32_t *words = ARENA_UNCLEARED(code->function->arena, uint32_t, code->word_count);
    memcpy(words, bytes, code->word_count * sizeof *words);
    Decoded decoded;
    for (uint32_t at = 0; at < code->word_count; at += MAX(code->sizes[at], 1U)) {
        if (!target_decode(code->lifter->decoder, words + at, code->word_count - at, &decoded)) {
            refuse_in_mir(code, at, "there is an instruction that minigcn does not know");
            at += MIN(target_unknown_word_count(&code->lifter->module->target, words[at]),
                      code->word_count - at) -
                  1;
            continue;
        }
        code->instructions[at] = copy_half(code->function, &decoded.halves[0]);
        code->sizes[at] = (uint8_t)decoded.word_count;
        if (decoded.halves[1].opcode != M_none)
            code->instructions[at]->next = copy_half(code->function, &decoded.halves[1]);
    }
}

/* ---- Addresses ---- */

/* An address can stand only in a 32-bit integer operand. */
static Operand *literal_of(const MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    Operand *found = NULL;
    for (unsigned i = 0; i < instruction_info(machine)->operand_count; i++) {
        if (!operand_is_literal(machine, i))
            continue;
        if (found || instruction_operand_data(machine, i) != DATA_B32 || instruction->next)
            return NULL;
        found = &machine->operands[i];
    }
    return found && found->kind == OPERAND_IMMEDIATE ? found : NULL;
}

static bool set_symbol(MirInstruction *instruction, Relocation relocation)
{
    Operand *literal = instruction ? literal_of(instruction) : NULL;
    if (!literal || relocation.symbol == UINT32_MAX || relocation.addend != (int32_t)relocation.addend ||
        relocation.kind == RELOCATION_ABS64 || relocation.kind == RELOCATION_REL64)
        return false;
    *literal = (Operand){.kind = OPERAND_SYMBOL, .part = relocation.kind, .index = relocation.symbol};
    instruction->machine.offset = (int32_t)relocation.addend;
    return true;
}

/* Waits and a sign extension may lie between s_getpc_b64 and its adds. 0 if there is none near. */
static uint32_t bytes_past_getpc(const Code *code, uint32_t word)
{
    enum { MOST_WORDS_BETWEEN = 12 };
    for (uint32_t between = 0; between < MIN(word, MOST_WORDS_BETWEEN); between++) {
        const MirInstruction *earlier = code->instructions[word - 1 - between];
        if (earlier && earlier->machine.opcode == M_s_getpc_b64)
            return 4 * between;
    }
    return 0;
}

static void lift_relocations(Code *code)
{
    const ObjectFile *object = code->lifter->object;
    for (uint32_t i = lift_first_relocation(code->lifter, piece_code_address(code->piece));
         i < object->relocations.count; i++) {
        uint64_t offset = object->relocations.items[i].address - piece_code_address(code->piece);
        if (offset / 4 >= code->word_count)
            break;
        uint32_t last = (uint32_t)(offset / 4), first = last;
        while (first && last - first < 2 && !code->instructions[first])
            first--;
        if (offset % 4 || first + code->sizes[first] != last + 1 ||
            !set_symbol(
                code->instructions[first],
                lift_relocation(code->lifter, &object->relocations.items[i], bytes_past_getpc(code, last))))
            refuse(code, last, "a relocation is not for a 32-bit literal");
    }
}

/* Makes the operand name the block at that word, if an instruction starts there or the code ends. */
static bool set_block(Code *code, Operand *operand, int64_t word, RelocationKind part)
{
    if (word < 0 || word > code->word_count || (word < code->word_count && !code->instructions[word]))
        return false;
    *operand = (Operand){.kind = OPERAND_BLOCK, .part = (uint8_t)part, .index = (uint32_t)word};
    code->blocks[word] = 1;
    return true;
}

/* The word where the next instruction with that opcode and register starts, or 0. A few may come between. */
static uint32_t find_user(const Code *code, uint32_t at, Opcode opcode, uint32_t reg)
{
    enum { MOST_BETWEEN = 4 };
    for (unsigned i = 0; i <= MOST_BETWEEN && code->instructions[at += code->sizes[at]]; i++) {
        const Instruction *machine = &code->instructions[at]->machine;
        if (machine->opcode == opcode && machine->operands[0].index == reg)
            return at;
        if (instruction_has(machine, BRANCHES | ENDS_FLOW | CALLS) || machine->opcode == M_s_getpc_b64)
            break;
    }
    return 0;
}

static void add_target(Code *code, MirInstruction *jump, Operand target)
{
    Operand *operands = ARENA_UNCLEARED(code->function->arena, Operand, 2);
    operands[0] = jump->machine.operands[0];
    operands[1] = mir_block_operand(target.index);
    jump->machine.operands = operands;
    jump->machine.operand_count = 2;
}

/* What a linker has resolved: a symbol, or its entry in the offset table. */
static void lift_linked_address(Code *code, uint32_t anchor, const uint32_t adds[2], uint64_t address)
{
    const ObjectFile *object = code->lifter->object;
    uint32_t slot = lift_first_relocation(code->lifter, address);
    const ObjectRelocation *entry =
        slot < object->relocations.count ? &object->relocations.items[slot] : NULL;
    bool by_table = entry && entry->address == address &&
                    string_equal(object->sections.items[entry->section].name, STRING(".got"));
    static const uint8_t table_kinds[] = {RELOCATION_GOTPCREL32_LO, RELOCATION_GOTPCREL32_HI};
    static const uint8_t direct_kinds[] = {RELOCATION_REL32_LO, RELOCATION_REL32_HI};
    for (unsigned half = 0; half < 2; half++) {
        Relocation relocation =
            by_table ? lift_relocation(code->lifter, entry, 0) : lift_address(code->lifter, address);
        relocation.kind = by_table ? table_kinds[half] : direct_kinds[half];
        relocation.addend = (int64_t)((uint64_t)relocation.addend + (uint64_t)(adds[half] + 1 - anchor) * 4);
        if (!set_symbol(code->instructions[adds[half]], relocation))
            refuse(code, adds[half], "an address lies outside the object");
    }
}

/* s_getpc_b64 and two adds of plain numbers: a long branch, or an address in a linked object. */
static void lift_computed_address(Code *code, uint32_t at)
{
    uint32_t reg = code->instructions[at]->machine.operands[0].index;
    uint32_t anchor = at + 1;
    uint32_t adds[2];
    adds[0] = find_user(code, at, M_s_add_u32, reg);
    if (!adds[0])
        return;
    adds[1] = find_user(code, adds[0], M_s_addc_u32, reg + 1);
    if (!adds[1])
        return;
    Operand *low = literal_of(code->instructions[adds[0]]);
    Operand *high = literal_of(code->instructions[adds[1]]);
    if (!low || !high)
        return;
    int64_t distance = (int64_t)((uint64_t)high->immediate << 32 | (uint32_t)low->immediate);
    uint32_t jump = find_user(code, adds[1], M_s_setpc_b64, reg);
    int64_t word = distance / 4 + anchor;
    if (jump && distance % 4 == 0 && word < code->word_count &&
        set_block(code, low, word, RELOCATION_REL32_LO)) {
        set_block(code, high, word, RELOCATION_REL32_HI);
        add_target(code, code->instructions[jump], *low);
    } else if (code->lifter->object->linked) {
        lift_linked_address(code, anchor, adds,
                            piece_code_address(code->piece) + (uint64_t)anchor * 4 + (uint64_t)distance);
    }
}

/* ---- Blocks ---- */

static bool is_return(const Instruction *machine)
{
    return machine->opcode == M_s_setpc_b64 && machine->operand_count == 1 &&
           machine->operands[0].index == REG_RETURN_ADDRESS;
}

/* Also settles what only the code can tell: whether it calls, and whether it returns. */
static void find_blocks(Code *code)
{
    Symbol *symbol = mir_symbol(code->function);
    code->blocks[0] = 1;
    for (uint32_t at = 0; at < code->word_count; at++) {
        if (!code->instructions[at])
            continue;
        Instruction *machine = &code->instructions[at]->machine;
        uint32_t next = at + code->sizes[at];
        if (machine->opcode == M_s_getpc_b64)
            lift_computed_address(code, at);
        if (instruction_has(machine, BRANCHES) && machine->operands[0].kind == OPERAND_IMMEDIATE &&
            !set_block(code, machine->operands, next + machine->operands[0].immediate, 0))
            refuse_in_mir(code, at, "a branch goes to no instruction of the function");
        if (instruction_has(machine, BRANCHES | ENDS_FLOW) && code->instructions[next])
            code->blocks[next] = 1;
        code->function->has_calls |= instruction_has(machine, CALLS);
        if (is_return(machine) && !symbol->kernel && convention_is_entry(symbol->convention))
            symbol->convention = CONVENTION_C;
    }
}

static void fill_blocks(Code *code)
{
    MirFunction *function = code->function;
    for (uint32_t at = 0; at <= code->word_count; at++)
        code->blocks[at] = code->blocks[at] ? mir_new_block(function) : function->blocks.count - 1;
    for (uint32_t at = 0; at < code->word_count; at++) {
        for (MirInstruction *half = code->instructions[at], *next = NULL; half; half = next) {
            next = half->next;
            mir_insert(&function->blocks.items[code->blocks[at]], NULL, half);
            MIR_EACH_OPERAND (operand, half) {
                if (operand->kind == OPERAND_BLOCK)
                    operand->index = code->blocks[operand->index];
                else if (operand->kind == OPERAND_SYMBOL && function->has_calls &&
                         function->module->symbols.items[operand->index].kind == SYMBOL_FUNCTION)
                    ARRAY_PUSH(&code->lifter->c->module, mir_symbol(function)->callees, operand->index);
            }
        }
    }
    if (convention_is_shader(mir_symbol(function)->convention) &&
        mir_falls_through(&ARRAY_LAST(function->blocks)))
        mir_insert(&ARRAY_LAST(function->blocks), NULL,
                   mir_new_instruction(function, M_SI_RETURN_TO_EPILOG, NULL, 0));
    mir_relink(function);
}

/* The hardware writes a shader's inputs whether or not the code reads them, so it keeps the registers that it
 * had. */
static void keep_input_registers(MirFunction *function)
{
    const Resources *had = &mir_symbol(function)->resources;
    if (had->sgpr_count)
        ARRAY_PUSH(function->arena, function->live_ins, operand_physical(REG_SGPR0 + had->sgpr_count - 1, 1));
    if (had->vgpr_count)
        ARRAY_PUSH(function->arena, function->live_ins, operand_physical(REG_VGPR0 + had->vgpr_count - 1, 1));
}

MirFunction *lift_function(Lifter *lifter, Arena *arena, const Piece *piece, const uint8_t **sizes)
{
    MirFunction *function = mir_new_function(arena, lifter->module, piece->symbol);
    const Symbol *symbol = mir_symbol(function);
    uint32_t count = (uint32_t)(symbol->size / 4);
    Code code = {lifter,
                 piece,
                 function,
                 count,
                 ARENA_ARRAY(arena, MirInstruction *, count + 1),
                 ARENA_ARRAY(arena, uint8_t, count + 1),
                 ARENA_ARRAY(arena, uint32_t, count + 1)};
    function->form = FORM_HARDWARE;
    function->untracked = true;
    function->frame_size = symbol->resources.stack_size;
    decode(&code, symbol->bytes);
    if (symbol->size % 4)
        refuse_in_mir(&code, count, "the code ends within a word");
    lift_relocations(&code);
    find_blocks(&code);
    fill_blocks(&code);
    if (convention_is_shader(symbol->convention))
        keep_input_registers(function);
    *sizes = code.sizes;
    return function;
}

MirFile *lift_object(Context *c, String file, String attributes)
{
    Lifter lifter = lift_symbols(c, file, attributes, false);
    MirFile *lifted = ARENA_NEW(&c->module, MirFile);
    lifted->module = lifter.module;
    ARRAY_EACH (i, lifter.pieces) {
        Symbol *symbol = &lifter.module->symbols.items[lifter.pieces.items[i].symbol];
        const uint8_t *sizes = NULL;
        if (symbol->kind != SYMBOL_FUNCTION)
            continue;
        MirFunction *function = lift_function(&lifter, &c->module, &lifter.pieces.items[i], &sizes);
        ARRAY_PUSH(&c->module, lifted->functions, function);
        symbol->bytes = NULL;
        symbol->size = 0;
    }
    return lifted;
}
