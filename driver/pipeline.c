/* Works out from the options which passes run, and where the code is printed.
 * Needs:  options that make sense, and the context's `optimize` settled.
 * Leaves: a Pipeline, which does not change afterwards, so threads can share it. */
#include "driver/pipeline.h"

/* Where selection ends. MIR that does not say where it stands is taken to stand here. */
static unsigned end_of_selection(void)
{
    return pass_group(pass_first_on_mir()).end;
}

/* The first pass that does not run. */
static unsigned stop_of(const Options *options)
{
    if (options->stop)
        return options->stop;
    if (!options->has_run_pass)
        return pass_count;
    unsigned stop = PASS_PARSE + 1;
    for (unsigned i = 0; i < options->run_pass_count; i++)
        stop = MAX(stop, options->run_passes[i].end);
    return stop;
}

static void add_pass(Context *c, const Options *options, Pipeline *pipeline, unsigned pass)
{
    if (bitset_has(options->disabled.bits, pass))
        return;
    if (passes[pass].on_mir)
        ARRAY_PUSH(&c->module, pipeline->machine, pass);
    else if (passes[pass].on_selection || passes[pass].on_dag)
        ARRAY_PUSH(&c->module, pipeline->selection, pass);
    else
        ARRAY_PUSH(&c->module, pipeline->module, pass);
}

/* ---- Dumps ---- */

/* A group's dump comes before the first of its passes that runs, or after the last. */
static bool is_edge_of_group(IndexArray order, uint32_t at, Moment moment)
{
    const Pass *group = pass_group(order.items[at]).named;
    if (moment == BEFORE)
        return at == 0 || pass_group(order.items[at - 1]).named != group;
    return at + 1 == order.count || pass_group(order.items[at + 1]).named != group;
}

static void append(Context *c, IndexArray *list, IndexArray more)
{
    ARRAY_EACH (i, more)
        ARRAY_PUSH(&c->module, *list, more.items[i]);
}

static void place_dumps(Context *c, const Options *options, Pipeline *pipeline, Moment moment)
{
    const DumpChoice *choice = &options->dumps[moment];
    if (!choice->names_any && !choice->all)
        return;
    IndexArray order = {0};
    append(c, &order, pipeline->module);
    append(c, &order, pipeline->selection);
    append(c, &order, pipeline->machine);
    ARRAY_EACH (i, order) {
        unsigned pass = order.items[i];
        const Pass *heading = NULL;
        if (bitset_has(choice->in_groups.bits, pass) && is_edge_of_group(order, i, moment))
            heading = pass_group(pass).named;
        else if (choice->all || bitset_has(choice->alone.bits, pass))
            heading = &passes[pass];
        pipeline->dumps[moment][pass] = heading;
        pipeline->has_dumps |= heading != NULL;
    }
}

/* ---- Where MIR output says that it stands ---- */

/* The name of the place just in front of pass `next`. The end of a group goes by the group's name. */
static const char *name_of_place(unsigned next, unsigned stop)
{
    PassRange group = pass_group(next - 1);
    PassRange rest = {.first = next, .end = group.end};
    if (group.end <= stop && pass_is_optional(rest))
        return group.named->name;
    return passes[next - 1].name;
}

/* -run-pass can run any passes in any order. The code has only moved on in the table as far as no pass that
 * it needs was left out. */
static void note_last_pass(Pipeline *pipeline, unsigned next, unsigned stop)
{
    unsigned reached = 0;
    ARRAY_EACH (i, pipeline->machine) {
        unsigned pass = pipeline->machine.items[i];
        while (next < pass && passes[next].when == OPTIMIZES)
            next++;
        if (next == pass) {
            next++;
            reached = next;
        }
    }
    if (reached)
        pipeline->last_pass = name_of_place(reached, stop);
}

/* ---- IR ---- */

/* IR always goes through the passes in the table's order. So -run-pass means: run up to the last pass that
 * it names, but leave out the other optimisations of that pass's group. */
static bool wants_optimization(const Context *c, const Options *options, unsigned pass, unsigned stop)
{
    if (!options->has_run_pass)
        return c->optimize;
    for (unsigned i = 0; i < options->run_pass_count; i++) {
        PassRange range = options->run_passes[i];
        if (range.named == &passes[pass])
            return true;
        if (pass >= range.first && pass < range.end && c->optimize)
            return true;
    }
    return c->optimize && pass < pass_group(stop - 1).first;
}

const Pipeline *pipeline_for_ir(Context *c, const Options *options)
{
    unsigned stop = stop_of(options);
    unsigned first_on_mir = pass_first_on_mir();
    if (options->start >= first_on_mir || (options->has_run_pass && stop > end_of_selection()))
        return NULL;

    Pipeline *pipeline = ARENA_NEW(&c->module, Pipeline);
    for (unsigned pass = 0; pass < stop; pass++)
        if (passes[pass].when == ALWAYS || wants_optimization(c, options, pass, stop))
            add_pass(c, options, pipeline, pass);
    pipeline->ends_in_ir = stop < first_on_mir;
    pipeline->last_pass = passes[first_on_mir - 1].name;
    note_last_pass(pipeline, first_on_mir, stop);
    place_dumps(c, options, pipeline, BEFORE);
    place_dumps(c, options, pipeline, AFTER);
    return pipeline;
}

/* ---- MIR ---- */

static void add_named_passes(Context *c, const Options *options, Pipeline *pipeline)
{
    for (unsigned i = 0; i < options->run_pass_count; i++) {
        PassRange range = options->run_passes[i];
        if (!passes[range.first].on_mir) /* MIR has been through it already */
            continue;
        for (unsigned pass = range.first; pass < range.end; pass++)
            add_pass(c, options, pipeline, pass);
    }
}

const Pipeline *pipeline_for_mir(Context *c, const Options *options, unsigned next)
{
    unsigned start = options->start ? options->start : next;
    if (start < pass_first_on_mir())
        start = end_of_selection();
    unsigned stop = stop_of(options);

    Pipeline *pipeline = ARENA_NEW(&c->module, Pipeline);
    pipeline->entry = start - 1;
    if (options->has_run_pass) {
        add_named_passes(c, options, pipeline);
    } else {
        for (unsigned pass = start; pass < stop; pass++)
            if (passes[pass].when == ALWAYS || c->optimize)
                add_pass(c, options, pipeline, pass);
    }
    note_last_pass(pipeline, start, stop);
    place_dumps(c, options, pipeline, BEFORE);
    place_dumps(c, options, pipeline, AFTER);
    return pipeline;
}
