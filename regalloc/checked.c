/* Allocation under the eyes of the checker, for -verify-machineinstrs and for the explain page. */
#include "regalloc/allocator.h"
#include "regalloc/chart.h"
#include "regalloc/check.h"

/* IMPLICIT_DEFs are about to go, and the verifier must still know what may be read without a value. */
static const uint64_t *find_undefined_registers(const Allocator *a)
{
    uint64_t *undefined = bitset_new(a->function->arena, REG_COUNT);
    ARRAY_EACH (b, a->function->blocks) {
        MIR_EACH_INSTRUCTION (instruction, &a->function->blocks.items[b]) {
            if (instruction->machine.opcode != M_IMPLICIT_DEF)
                continue;
            const Operand *result = &instruction->machine.operands[0];
            for (unsigned i = 0; i < result->width; i++)
                bitset_add(undefined, regalloc_assigned(a, result) + i);
        }
    }
    return undefined;
}

void regalloc_allocate_checked(Context *c, MirFunction *function)
{
    Checker *checker = regalloc_record(c, function);
    Allocator a = regalloc_choose_registers(c, function);
    if (!function->untracked)
        function->undefined = find_undefined_registers(&a);
    regalloc_rewrite(&a);
    regalloc_check(checker);
}

RegallocChart regalloc_allocate_charted(Context *c, MirFunction *function)
{
    Checker *checker = regalloc_record(c, function);
    Allocator a = regalloc_choose_registers(c, function);
    RegallocChart chart = regalloc_draw_chart(&a);
    regalloc_rewrite(&a);
    regalloc_check(checker);
    return chart;
}
