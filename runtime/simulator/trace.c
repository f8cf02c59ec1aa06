/* One line of text for each instruction that runs, with the registers that it changed. */
#include "runtime/simulator/wave.h"

typedef struct Tracer {
    Text line;
    uint32_t sgprs[SCALAR_COUNT];
    uint32_t vgprs[VGPR_COUNT * MAX_WAVE_SIZE], agprs[VGPR_COUNT * MAX_WAVE_SIZE];
} Tracer;

static void print_name(Text *line, unsigned reg)
{
    text_char(line, ' ');
    register_print(line, (Register)reg, 1);
    text_char(line, '=');
}

/* As a CASE line spells them: one value if the lanes agree, else a list with _ for a lane left alone. */
static void print_lanes(Text *line, const uint32_t *lanes, uint64_t shown)
{
    uint32_t first = lanes[bits_trailing_zeros(shown)];
    bool all_equal = true;
    EACH_BIT (lane, shown)
        all_equal &= lanes[lane] == first;
    if (all_equal) {
        text_hex(line, first);
        return;
    }
    for (unsigned lane = 0; lane < bits_length(shown); lane++) {
        text_char(line, lane ? ',' : '[');
        if (shown >> lane & 1)
            text_hex(line, lanes[lane]);
        else
            text_char(line, '_');
    }
    text_char(line, ']');
}

static void print_scalar_changes(Tracer *tracer, const Wave *wave)
{
    for (unsigned reg = 0; reg < SCALAR_COUNT; reg++) {
        if (wave->sgprs[reg] != tracer->sgprs[reg]) {
            print_name(&tracer->line, reg);
            text_hex(&tracer->line, wave->sgprs[reg]);
        }
    }
}

/* Of the `count` registers from `first`, which held `old`. */
static void print_vector_changes(Text *line, const Wave *wave, unsigned first, unsigned count,
                                 const uint32_t *old, uint64_t exec)
{
    for (unsigned number = 0; number < count; number++) {
        const uint32_t *lanes = wave_lanes(wave, first + number);
        uint64_t changed = 0;
        for (unsigned lane = 0; lane < wave->size; lane++)
            changed |= (uint64_t)(lanes[lane] != old[number * wave->size + lane]) << lane;
        if (changed) {
            print_name(line, first + number);
            print_lanes(line, lanes, changed | exec);
        }
    }
}

void trace_execute(Wave *wave, const Step *step)
{
    Group *group = wave->group;
    if (!group->tracer) {
        group->tracer = ARENA_UNCLEARED(group->arena, Tracer, 1);
        group->tracer->line = (Text){.arena = group->arena};
    }
    Tracer *tracer = group->tracer;
    unsigned vgpr_count = wave->vgpr_ready;
    uint64_t exec = wave_exec(wave);
    bool scc = wave->scc;
    memcpy(tracer->sgprs, wave->sgprs, sizeof wave->sgprs);
    memcpy(tracer->vgprs, wave->vgprs, sizeof(uint32_t) * vgpr_count * wave->size);
    if (wave->agpr_ready)
        memcpy(tracer->agprs, wave->agprs, sizeof(uint32_t) * wave->agpr_ready * wave->size);

    step->execute(wave, step);

    Text *line = &tracer->line;
    line->length = 0;
    text_format(line, "wave %u exec %0*llx ", wave->number, (int)wave->size / 4, (unsigned long long)exec);
    step_describe(line, &group->target, step);
    text_put(line, " ;");
    size_t unchanged = line->length;
    print_scalar_changes(tracer, wave);
    print_vector_changes(line, wave, REG_VGPR0, vgpr_count, tracer->vgprs, exec);
    print_vector_changes(line, wave, REG_AGPR0, wave->agpr_ready, tracer->agprs, exec);
    if (wave->scc != scc)
        text_put(line, wave->scc ? " scc=1" : " scc=0");
    if (line->length == unchanged)
        line->length -= strlen(" ;");
    group->simulation->trace(group->simulation->trace_state, text_view(line));
}
