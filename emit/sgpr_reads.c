/* Waits for SGPRs that the VALU has read before. On gfx12, once it has read either SGPR of an aligned pair,
 * the hardware no longer makes a reader of that pair wait for a new value. This lasts however long ago the
 * first read was.
 * Needs:  hardware instructions, in their final order.
 * Leaves: an s_wait_alu between each such write and its next reader, on every path.
 *
 *     v_add_f32 v0, s4, v0           v_add_f32 v0, s4, v0
 *     s_mov_b32 s5, 1          =>    s_mov_b32 s5, 1
 *     s_lshl_b32 s6, s5, 2           s_wait_alu depctr_sa_sdst(0)
 *                                    s_lshl_b32 s6, s5, 2
 *
 * This is a forward dataflow analysis over sets of SGPRs. They only grow, and a wait only ever helps, so
 * waits are added as they are found. The rules are those of LLVM's amdgpu-wait-sgpr-hazards. */
#include "emit/sgpr_reads.h"

#include "mir/cursor.h"
#include "mir/registers.h"

typedef struct {
    ScalarSet exposed; /* the VALU has read their pair */
    /* The exposed SGPRs whose new value may not have arrived yet. */
    ScalarSet from_salu;
    ScalarSet from_valu;
} State;

typedef struct {
    MirFunction *function;
    State now;
    int32_t added_bytes; /* of waits, since the latest s_getpc_b64 */
} Walk;

/* m0, exec and SCC are always waited for. */
static ScalarSet affected_sgprs(void)
{
    return ((ScalarSet)1 << REG_M0) - 1;
}

static ScalarSet vcc(void)
{
    return scalar_set(REG_VCC_LO, 2);
}

static ScalarSet whole_pairs(ScalarSet set)
{
    ScalarSet even = ~(ScalarSet)0 / 3; /* every other bit */
    ScalarSet firsts = (set | set >> 1) & even;
    return firsts | firsts << 1;
}

/* What an instruction names, or what both halves of a dual issue do. */
static ScalarAccess access_of(const Target *target, const MirInstruction *instruction)
{
    Instruction encoded = instruction->machine;
    encoded.operand_count = instruction_info(&encoded)->operand_count;
    ScalarAccess access = mir_scalar_access(target, &encoded);
    if (encoded.encoding == ENCODING_DUAL_X)
        access.reads |= access_of(target, instruction->next).reads;
    return (ScalarAccess){access.reads & affected_sgprs(), access.writes & affected_sgprs()};
}

/* The SGPRs that a write puts at risk. vcc counts as one register. */
static ScalarSet endangered(const State *state, ScalarSet writes)
{
    return (writes | whole_pairs(writes & vcc())) & state->exposed;
}

static void apply_wait(State *state, unsigned bits)
{
    if ((bits & WAIT_FOR_SALU_SGPRS) == (bits & WAIT_FOR_NO_RESULT))
        state->from_salu = 0;
    if ((bits & WAIT_FOR_VALU_VCC) == (bits & WAIT_FOR_NO_RESULT))
        state->from_valu &= ~vcc();
    if ((bits & WAIT_FOR_VALU_SGPRS) == (bits & WAIT_FOR_NO_RESULT))
        state->from_valu &= vcc();
}

static void wait_before(Walk *w, MirBlock *block, MirInstruction *reader, ScalarSet reads)
{
    unsigned bits = WAIT_FOR_NO_RESULT;
    if (reads & w->now.from_salu)
        bits &= WAIT_FOR_SALU_SGPRS;
    if (reads & w->now.from_valu & vcc())
        bits &= WAIT_FOR_VALU_VCC;
    if (reads & w->now.from_valu & ~vcc())
        bits &= WAIT_FOR_VALU_SGPRS;
    if (bits == WAIT_FOR_NO_RESULT)
        return;
    apply_wait(&w->now, bits);
    /* Nothing may come between a block's branches. */
    if (instruction_has(&reader->machine, BRANCHES))
        reader = mir_first_terminator(block);
    if (reader->previous && reader->previous->machine.opcode == M_s_waitcnt_depctr) {
        reader->previous->machine.operands[0].immediate &= bits;
        return;
    }
    Cursor at = {w->function, block, reader,
                 "The vector unit once read this SGPR, so its new value could be missed."};
    CURSOR_ADD(&at, M_s_waitcnt_depctr, operand_immediate(bits));
    w->added_bytes += 4;
}

/* The code on the far side of a call or return does not know what has just been written. */
static bool leaves_function(const Instruction *machine)
{
    return instruction_has(machine, CALLS) || machine->opcode == M_s_setpc_b64 ||
           machine->opcode == M_SI_RETURN_TO_EPILOG;
}

static void follow_valu(Walk *w, MirBlock *block, MirInstruction *instruction)
{
    ScalarAccess access = access_of(w->function->target, instruction);
    wait_before(w, block, instruction, access.reads);
    w->now.exposed |= whole_pairs(access.reads);
    w->now.from_salu &= ~(access.writes & vcc());
    w->now.from_valu |= endangered(&w->now, access.writes);
}

static void follow_salu(Walk *w, MirBlock *block, MirInstruction *instruction)
{
    Instruction *machine = &instruction->machine;
    ScalarAccess access = access_of(w->function->target, instruction);
    if (leaves_function(machine)) {
        wait_before(w, block, instruction, affected_sgprs());
    } else {
        /* The SALU does wait for the VALU, and then for all its results of that kind. */
        if (access.reads & w->now.exposed & vcc())
            apply_wait(&w->now, WAIT_FOR_VALU_VCC);
        if (access.reads & w->now.exposed & ~vcc())
            apply_wait(&w->now, WAIT_FOR_VALU_SGPRS);
        wait_before(w, block, instruction, access.reads);
    }
    if (instruction_has(machine, CALLS))
        w->now.exposed = affected_sgprs();
    w->now.from_valu &= ~(access.writes & vcc());
    w->now.from_salu |= endangered(&w->now, access.writes);

    /* A symbol's literal must make up for how far it lies from the address that s_getpc_b64 gives. */
    if (machine->opcode == M_s_getpc_b64)
        w->added_bytes = 0;
    else if (mir_names_symbol(machine) && machine->operands[2].part <= RELOCATION_GOTPCREL32_HI)
        machine->offset += w->added_bytes;
}

static void walk_block(Walk *w, MirBlock *block)
{
    MIR_EACH_INSTRUCTION (instruction, block) {
        const Instruction *machine = &instruction->machine;
        Format format = instruction_format(machine);
        if (machine->opcode == M_s_waitcnt_depctr) {
            apply_wait(&w->now, (unsigned)machine->operands[0].immediate);
        } else if (format_is_salu(format) || leaves_function(machine)) {
            follow_salu(w, block, instruction);
        } else if (format_is_valu(format) && machine->encoding != ENCODING_DUAL_Y) {
            follow_valu(w, block, instruction);
        } else if (format == FORMAT_SMEM || format == FORMAT_MUBUF || format == FORMAT_MIMG) {
            /* These wait for every write of an SGPR. */
            w->now = (State){w->now.exposed};
        }
    }
}

/* Returns whether `into` changed. */
static bool merge(State *into, const State *from)
{
    bool has_news = from->exposed & ~into->exposed || from->from_salu & ~into->from_salu ||
                    from->from_valu & ~into->from_valu;
    into->exposed |= from->exposed;
    into->from_salu |= from->from_salu;
    into->from_valu |= from->from_valu;
    return has_news;
}

void emit_guard_sgpr_reads(Context *c, MirFunction *function)
{
    State *entering = ARENA_ARRAY(&c->scratch, State, function->blocks.count);
    bool *is_current = ARENA_ARRAY(&c->scratch, bool, function->blocks.count);
    if (mir_is_callable(function))
        entering[0].exposed = affected_sgprs();
    for (bool again = true; again;) {
        again = false;
        ARRAY_EACH (b, function->blocks) {
            MirBlock *block = &function->blocks.items[b];
            if (is_current[b])
                continue;
            is_current[b] = true;
            Walk w = {function, entering[b]};
            walk_block(&w, block);
            ARRAY_EACH (i, block->successors) {
                uint32_t successor = block->successors.items[i];
                if (merge(&entering[successor], &w.now)) {
                    is_current[successor] = false;
                    again |= successor <= b;
                }
            }
        }
    }
}
