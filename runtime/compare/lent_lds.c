/* A function that runs with no kernel is lent all of LDS, with contents that the IR leaves open.
 *
 * An object does not say where its LDS variables are. So each variable starts with every aligned address as a
 * candidate, and each run strikes out those at which the code has not left what the IR stored. The code is
 * wrong when none remains. */
#include "runtime/compare/lent_lds.h"

/* Code that has a table of LDS addresses indexes it with a number that only a kernel can give. */
static bool has_offset_table(const ObjectFile *object)
{
    ARRAY_EACH (i, object->symbols)
        if (subject_mentions(object->symbols.items[i].name, "lds.offset.table"))
            return true;
    return false;
}

bool lent_lds_serves(const Subject *subject, const IrFunction *function)
{
    const Reach *reach = subject_reach(subject, function);
    if (convention_is_entry(function->convention) || !reach->uses.lds || reach->uses.dynamic_lds)
        return false;
    const ObjectFile *object = subject->object_file;
    return object && subject->target.system == SYSTEM_HSA && !has_offset_table(object);
}

static IndexArray *candidates_of(Subject *subject, const IrGlobal *variable)
{
    Arena *arena = &subject->context->module;
    if (!subject->lds_candidates)
        subject->lds_candidates = ARENA_ARRAY(arena, IndexArray, subject->module->globals.count);
    IndexArray *candidates = &subject->lds_candidates[variable->symbol.index];
    if (candidates->count)
        return candidates;
    for (uint64_t at = 0; at + variable->type->size <= target_lds_limit(&subject->target);
         at += MAX(variable->align, 1))
        if (!variable->absolute_address.is_given || at == variable->absolute_address.value)
            ARRAY_PUSH(arena, *candidates, (uint32_t)at);
    return candidates;
}

static bool holds(const uint8_t *place, const LdsStores *stores)
{
    ARRAY_EACH (i, stores->bytes) {
        const LdsByte *byte = &stores->bytes.items[i];
        if ((place[byte->offset] ^ byte->bits) & ~byte->unknown)
            return false;
    }
    return true;
}

/* False if no candidate would remain. Then none is struck out. */
static bool narrow(IndexArray *candidates, const uint8_t *lds, const LdsStores *stores)
{
    uint32_t kept = 0;
    ARRAY_EACH (i, *candidates)
        if (holds(lds + candidates->items[i], stores))
            candidates->items[kept++] = candidates->items[i];
    if (kept)
        candidates->count = kept;
    return kept;
}

const char *lent_lds_difference(Subject *subject, const Outcome *expected, const Outcome *got)
{
    /* After a guess the code may rightly have stored other things. */
    if (!got->lds || expected->guess)
        return NULL;
    uint32_t stored = 0;
    ARRAY_EACH (i, expected->lds_stores) {
        const LdsStores *stores = &expected->lds_stores.items[i];
        stored += stores->bytes.count;
        if (narrow(candidates_of(subject, stores->variable), got->lds, stores))
            continue;
        Text message = {.arena = got->rest->arena};
        text_format(&message, "no one place in LDS holds what the IR stores to @%.*s",
                    STRING_ARGUMENTS(stores->variable->symbol.name));
        return text_terminated(&message);
    }
    return got->lds_changes > stored ? "the code changes more of LDS than the IR stores to" : NULL;
}
