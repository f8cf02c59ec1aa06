/* Operands of inline assembly that the allocator cannot put in place: those in the stack and frame pointers.
 * Each word of one gets a *carrier*, a virtual register, and the text gains a move from or to that.
 *
 *     asm "; use $0", "{s33}"(%x)   =>   s_mov_b32 $0, s33
 *                                        s_mov_b32 s33, $1
 *                                        ; use s33
 *                                        s_mov_b32 s33, $0 */
#include "isel/build/assembly_operands.h"

static bool covers(const Place *place, unsigned reg)
{
    Operand operand = place->operand;
    return operand.kind == OPERAND_PHYSICAL && reg >= operand.index && reg < operand.index + operand.width;
}

bool assembly_needs_moves(const Statement *s, const Place *place)
{
    bool covers_pointer = covers(place, REG_STACK_POINTER) || covers(place, REG_FRAME_POINTER);
    return covers_pointer && is_stack_register(s, REG_STACK_POINTER);
}

/* ---- Moves ---- */

typedef enum { INTO_REGISTER, INTO_CARRIER } Direction;

/* `carrier` is a place among the instruction's operands. */
static void put_move(LocatedBuilder *out, Direction direction, unsigned reg, uint32_t carrier,
                     Location location)
{
    Text move = {.arena = out->text.arena};
    if (direction == INTO_REGISTER)
        text_format(&move, "\ns_mov_b32 s%u, $%u\n", reg - REG_SGPR0, carrier);
    else
        text_format(&move, "\ns_mov_b32 $%u, s%u\n", carrier, reg - REG_SGPR0);
    located_put(out, text_view(&move), location);
}

static void carry(Statement *s, uint32_t index)
{
    const IrConstraint *constraint = &s->assembly->constraints.items[index];
    Place *place = &s->places[index];
    place->carriers = ARENA_UNCLEARED(s->b->dag->arena, Operand, place->operand.width);
    for (unsigned i = 0; i < place->operand.width; i++) {
        unsigned reg = place->operand.index + i;
        place->carriers[i] = mir_new_register(s->b->machine, BANK_SGPR, 1);
        if (constraint->role == IR_INPUT) {
            put_move(&s->before, INTO_REGISTER, reg, s->node->operands.count, constraint->location);
            add_operand(s, place->carriers[i]);
        } else {
            put_move(&s->after, INTO_CARRIER, reg, s->node->operands.count, constraint->location);
            add_operand(s, operand_with(place->carriers[i], OPERAND_DEF));
        }
    }
    if (constraint->role == IR_INPUT)
        assembly_take_input(s, index, BANK_SGPR);
}

/* ---- The stack and frame pointers ---- */

enum { NOT_SAVED = -1 };

/* If a constraint names it, saves it, and returns the place of its carrier. */
static int save_pointer(Statement *s, Register pointer)
{
    ARRAY_EACH (i, s->assembly->constraints) {
        if (!covers(&s->places[i], pointer) || !is_stack_register(s, pointer))
            continue;
        uint32_t carrier = s->node->operands.count;
        add_operand(s, operand_with(mir_new_register(s->b->machine, BANK_SGPR, 1), OPERAND_DEF));
        put_move(&s->before, INTO_CARRIER, pointer, carrier, s->call->location);
        return (int)carrier;
    }
    return NOT_SAVED;
}

static void restore_pointer(Statement *s, Register pointer, int carrier)
{
    if (carrier != NOT_SAVED)
        put_move(&s->after, INTO_REGISTER, pointer, (uint32_t)carrier, s->call->location);
}

/* ---- The statement ---- */

void assembly_add_moves(Statement *s)
{
    s->before.text.arena = s->b->machine->arena;
    s->after.text.arena = s->b->dag->arena;
    int stack_pointer = save_pointer(s, REG_STACK_POINTER);
    int frame_pointer = save_pointer(s, REG_FRAME_POINTER);
    for (uint32_t i = 0; i < s->assembly->output_count + s->assembly->input_count; i++)
        if (assembly_needs_moves(s, &s->places[i]))
            carry(s, i);
    restore_pointer(s, REG_STACK_POINTER, stack_pointer);
    restore_pointer(s, REG_FRAME_POINTER, frame_pointer);
}

LocatedText assembly_with_moves(Statement *s, LocatedText text)
{
    Location end = located_place(&text, text.text.bytes + text.text.length);
    LocatedText after = located_finish(&s->after, end);
    located_copy(&s->before, &text, text.text);
    located_copy(&s->before, &after, after.text);
    return located_finish(&s->before, end);
}
