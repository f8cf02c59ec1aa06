/* The scheduler keeps every dependence, issues loads early, and keeps register pressure down. */
#include "mir/text.h"
#include "optimize/schedule.h"
#include "regalloc/regalloc.h"
#include "tests/random_mir.h"

#include <stdarg.h>

#include <cmocka.h>

static int set_up(void **state)
{
    *state = context_new();
    return 0;
}

static int tear_down(void **state)
{
    context_free(*state);
    return 0;
}

static bool shares_register(const Operand *x, const Operand *y)
{
    if (x->kind != y->kind || !operand_is_register(x) ||
        (x->kind == OPERAND_PHYSICAL && x->index == REG_NULL))
        return false;
    return x->kind == OPERAND_VIRTUAL ? x->index == y->index
                                      : x->index < y->index + y->width && y->index < x->index + x->width;
}

static bool writes(const MirInstruction *instruction, const Operand *operand)
{
    if (operand->kind == OPERAND_PHYSICAL && operand->index == REG_SCC)
        return instruction_has(&instruction->machine, WRITES_SCC);
    MIR_EACH_OPERAND (own, instruction)
        if (own->flags & OPERAND_DEF && shares_register(own, operand))
            return true;
    return false;
}

/* The origin of a physical register's last writer in the block, or of a virtual one's next; 0 if none. */
static uint64_t writer_of(const MirInstruction *reader, Operand operand)
{
    bool forwards = operand.kind == OPERAND_VIRTUAL;
    for (const MirInstruction *at = reader; (at = forwards ? at->next : at->previous);)
        if (writes(at, &operand))
            return at->origin;
    return 0;
}

static bool conflict(const MirInstruction *x, const MirInstruction *y)
{
    const InstructionInfo *a = instruction_info(&x->machine), *b = instruction_info(&y->machine);
    if (!(a->effects & (LOADS | STORES | CALLS)) || !(b->effects & (LOADS | STORES | CALLS)))
        return false;
    bool may_overlap = (a->format == FORMAT_DS) == (b->format == FORMAT_DS) &&
                       (!x->memory.object || !y->memory.object || x->memory.object == y->memory.object);
    return (a->effects | b->effects) & CALLS || (may_overlap && (a->effects | b->effects) & STORES);
}

/* A sum over what each instruction depends on, which any sound order leaves as it is. */
static uint64_t dependences(const MirFunction *function)
{
    uint64_t sum = 0;
    ARRAY_EACH (b, function->blocks) {
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b]) {
            uint64_t own = 1;
            MIR_EACH_OPERAND (operand, instruction)
                if (!(operand->flags & OPERAND_DEF) && instruction->machine.opcode != M_PHI)
                    own = own * 31 + writer_of(instruction, *operand);
            if (instruction_has(&instruction->machine, READS_SCC))
                own += writer_of(instruction, operand_physical(REG_SCC, 1));
            if (instruction_has(&instruction->machine, READS_VCC))
                own += writer_of(instruction, operand_physical(REG_VCC_LO, 1));
            for (const MirInstruction *earlier = instruction->previous; earlier; earlier = earlier->previous)
                own += conflict(earlier, instruction) ? earlier->origin : 0;
            sum += own * own * instruction->origin;
        }
    }
    return sum;
}

static void random_code_keeps_its_dependences(void **state)
{
    Context *c = *state;
    unsigned moved = 0;
    for (unsigned seed = 0; seed < 2000; seed++) {
        arena_reset(&c->function);
        arena_reset(&c->scratch);
        MirFunction *function = random_function(c, target_choose(c, STRING("gfx1100"), STRING("")), seed);
        function->vgpr_limit = seed % 2 ? 256 : 32;
        Location count = 0;
        ARRAY_EACH (b, function->blocks)
            MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
                instruction->origin = ++count;
        uint64_t before = dependences(function);
        optimize_sink_uses(c, function);
        optimize_schedule(c, function);
        if (dependences(function) != before)
            fail_msg("seed %u", seed);
        ARRAY_EACH (b, function->blocks)
            MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
                moved += instruction->next && instruction->next->origin < instruction->origin;
    }
    assert_true(moved > 10000);
}

/* Sums that many loads: all loaded first, or each just before it is added. */
static MirFunction *sum_of_loads(Context *c, unsigned count, bool loads_first)
{
    MirModule *module = ARENA_NEW(&c->function, MirModule);
    *module = (MirModule){c, target_choose(c, STRING("gfx1100"), STRING(""))};
    ARRAY_PUSH(&c->function, module->symbols, (Symbol){STRING("f"), .convention = CONVENTION_KERNEL});
    Generator g = {mir_new_function(&c->function, module, 0)};
    mir_new_block(g.function);
    Operand address = fresh(&g, BANK_VGPR, 2), sum = fresh(&g, BANK_VGPR, 1), off = {.kind = OPERAND_NONE};
    PUT(&g, M_COPY, address, operand_physical(REG_VGPR0, 2));
    PUT(&g, M_v_mov_b32, sum, operand_immediate(0));
    for (unsigned added = 0; added < count; added++) {
        while (g.values.count < (loads_first ? count : added + 1))
            PUT(&g, M_global_load_b32, keep(&g, fresh(&g, BANK_VGPR, 1)), address, off);
        Operand next = fresh(&g, BANK_VGPR, 1);
        PUT(&g, M_v_add_f32, next, sum, g.values.items[added]);
        sum = next;
    }
    PUT(&g, M_global_store_b32, address, sum, off);
    return g.function;
}

static unsigned loads_before_first_add(const MirFunction *function)
{
    unsigned count = 0;
    for (const MirInstruction *at = function->blocks.items[0].first; at->machine.opcode != M_v_add_f32;
         at = at->next)
        count += instruction_has(&at->machine, LOADS);
    return count;
}

static void loads_are_issued_before_any_is_awaited(void **state)
{
    MirFunction *function = sum_of_loads(*state, 40, false);
    optimize_schedule(*state, function);
    assert_int_equal(loads_before_first_add(function), 40);
}

static void many_loads_keep_full_occupancy(void **state)
{
    for (unsigned loads_first = 0; loads_first < 2; loads_first++) {
        MirFunction *function = sum_of_loads(*state, 600, loads_first);
        optimize_schedule(*state, function);
        regalloc_allocate_checked(*state, function);
        assert_true(loads_before_first_add(function) >= 48);
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[0])
            if (instruction->machine.operands[0].index >= REG_VGPR0)
                assert_true(instruction->machine.operands[0].index < REG_VGPR0 + 96);
    }
}

static void a_use_waits_until_the_next_guarded_load_is_issued(void **state)
{
    String source = STRING("---\nname: f\nbody: |\n"
                           "  bb.0:\n"
                           "    liveins: $vgpr0_vgpr1\n"
                           "    %0:vreg_64 = COPY $vgpr0_vgpr1\n"
                           "    %1:vgpr_32 = GLOBAL_LOAD_DWORD %0, 0\n"
                           "    %2:vgpr_32 = V_XOR_B32_e64 1, %1\n"
                           "    %3:vgpr_32 = V_OR_B32_e64 2, %1\n"
                           "    S_CBRANCH_EXECZ %bb.2\n"
                           "  bb.1:\n"
                           "    %4:vgpr_32 = GLOBAL_LOAD_DWORD %0, 4\n"
                           "  bb.2:\n"
                           "    %5:vgpr_32 = PHI %3, %bb.0, %4, %bb.1\n"
                           "    %6:vgpr_32 = V_AND_B32_e64 %2, %5\n"
                           "    GLOBAL_STORE_DWORD %0, %6, 0\n"
                           "    SI_RETURN\n...\n");
    MirFunction *function = mir_parse(*state, source, STRING("gfx1100"), STRING(""))->functions.items[0];
    optimize_sink_uses(*state, function);
    assert_int_equal(function->blocks.items[2].first->next->machine.opcode, M_v_xor_b32);
    assert_int_equal(function->blocks.items[0].last->previous->machine.opcode,
                     M_v_or_b32); /* the PHI needs it */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(random_code_keeps_its_dependences, set_up, tear_down),
        cmocka_unit_test_setup_teardown(loads_are_issued_before_any_is_awaited, set_up, tear_down),
        cmocka_unit_test_setup_teardown(many_loads_keep_full_occupancy, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_use_waits_until_the_next_guarded_load_is_issued, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
