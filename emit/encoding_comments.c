/* Puts the bytes of each instruction in a comment, as llc and llvm-mc do. An A stands for a byte that is
 * filled in once an address is known:
 *
 *     s_cbranch_execz .LBB0_2 ; encoding: [A,A,0xa5,0xbf] */
#include "emit/encoding_comments.h"

#include "target/coding.h"

typedef struct {
    const Target *target;
    Annotator other;
    Annotator annotator;
} Comments;

typedef struct {
    unsigned first;
    unsigned end;
} ByteRange;

/* A branch's offset is the low half of its word. Any other address is a literal, which is the last word. */
static ByteRange address_bytes(const MirInstruction *instruction, unsigned size)
{
    const Instruction *machine = &instruction->machine;
    for (unsigned i = 0; i < instruction_info(machine)->operand_count; i++) {
        OperandKind kind = machine->operands[i].kind;
        if (kind == OPERAND_BLOCK && instruction_has(machine, BRANCHES))
            return (ByteRange){0, 2};
        if (kind == OPERAND_BLOCK || kind == OPERAND_SYMBOL)
            return (ByteRange){size - 4, size};
    }
    return (ByteRange){0, 0};
}

static void print_encoding(Text *out, const Target *target, const MirInstruction *instruction)
{
    const Instruction *second_half = NULL;
    if (instruction->machine.encoding == ENCODING_DUAL_X)
        second_half = &instruction->next->machine;
    uint32_t words[MAX_INSTRUCTION_WORDS];
    unsigned size = 4 * target_encode(target, &instruction->machine, second_half, words);
    ByteRange address = address_bytes(instruction, size);

    text_put(out, " ; encoding: [");
    for (unsigned i = 0; i < size; i++) {
        if (i > 0)
            text_char(out, ',');
        if (i >= address.first && i < address.end)
            text_char(out, 'A');
        else
            text_format(out, "0x%02x", words[i / 4] >> (8 * (i % 4)) & 0xff);
    }
    text_char(out, ']');
}

static void before_line(Text *out, const MirInstruction *instruction, void *state)
{
    const Comments *comments = state;
    if (comments->other.before)
        comments->other.before(out, instruction, comments->other.state);
}

static void after_line(Text *out, const MirInstruction *instruction, void *state)
{
    const Comments *comments = state;
    if (instruction->machine.encoding != ENCODING_DUAL_Y) /* it is encoded with its first half */
        print_encoding(out, comments->target, instruction);
    if (comments->other.after)
        comments->other.after(out, instruction, comments->other.state);
}

const Annotator *encoding_annotator(Arena *arena, const Target *target, const Annotator *other)
{
    Comments *comments = ARENA_NEW(arena, Comments);
    comments->target = target;
    if (other)
        comments->other = *other;
    comments->annotator = (Annotator){before_line, after_line, comments};
    return &comments->annotator;
}
