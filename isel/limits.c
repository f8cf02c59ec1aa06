/* How many registers a function may use, by its work-group's size and its attributes. */
#include "isel/limits.h"

/* Of two wishes for a number of registers, each 0 if there is none. */
static uint32_t stricter(uint32_t a, uint32_t b)
{
    if (!a)
        return b;
    if (!b)
        return a;
    return MIN(a, b);
}

/* A *budget* is a number of registers that the IR's attributes ask for. The fewer registers a wave takes, the
 * more waves fit on the chip at once, so a wish for many waves is a budget too. */
static void set_budgets(MirFunction *machine, const IrFunction *function)
{
    const Target *target = machine->target;
    if (function->sgpr_limit > target_extra_sgprs(target))
        machine->sgpr_budget = function->sgpr_limit - target_extra_sgprs(target);
    machine->vgpr_budget = function->vgpr_limit;

    uint32_t waves = function->min_waves;
    if (waves > 1 && waves <= target->processor->max_waves) {
        machine->vgpr_budget = stricter(machine->vgpr_budget, target_vgprs_for_occupancy(target, waves));
        machine->sgpr_budget = stricter(machine->sgpr_budget, target_sgprs_for_occupancy(target, waves));
    }
}

/* VGPRs and AGPRs share one register file, and VGPRs can do more. So there are AGPRs only where the file has
 * room for more registers than can be VGPRs, or where the IR sets some aside. */
static void set_agpr_limit(MirFunction *machine, const IrFunction *function)
{
    enum { AGPR_BLOCK = 4, FEWEST_VGPRS = 48 };
    uint32_t total = target_vector_registers_for_group(machine->target, function->max_group_size);
    uint32_t spare = function->min_waves > 1 ? 0 : total - machine->vgpr_limit;
    if (function->vgpr_limit)
        spare = MIN(spare, function->vgpr_limit);
    uint32_t set_aside =
        (uint32_t)MIN(bits_align(function->min_agprs, AGPR_BLOCK), MIN(total - FEWEST_VGPRS, 256));
    machine->vector_limit = total;
    machine->vgpr_limit = MIN(machine->vgpr_limit, total - set_aside);
    /* All the functions of a kernel divide the file at one place, and the others may want more VGPRs. */
    bool is_alone = !mir_is_callable(machine) && !machine->has_calls;
    machine->agpr_limit = is_alone ? MAX(spare, set_aside) : spare;
    if (function->max_agprs.is_given)
        machine->agpr_limit =
            (uint32_t)MIN(machine->agpr_limit, bits_align(function->max_agprs.value, AGPR_BLOCK));
}

void isel_set_register_limits(MirFunction *machine, const IrFunction *function)
{
    /* All the waves of a work-group must fit at once. Graphics shaders have no work-groups. */
    if (!convention_is_shader(function->convention) || function->convention == CONVENTION_COMPUTE_SHADER)
        machine->vgpr_limit = target_vgprs_for_group(machine->target, function->max_group_size);
    /* Only an HSA kernel's descriptor can ask for AGPRs. */
    if (target_has(machine->target, FEATURE_ACCUMULATORS) && machine->target->system == SYSTEM_HSA &&
        !convention_is_shader(function->convention))
        set_agpr_limit(machine, function);
    set_budgets(machine, function);
}
