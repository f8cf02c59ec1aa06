/* What a family needs so that waves see each other's stores in the order that atomics and fences promise.
 * emit/memory_model.c applies it. */
#pragma once

#include "support/memory_model.h"
#include "target/counters.h"

/* What it takes to be coherent with the other waves of one scope. */
typedef struct {
    /* The Modifiers of an atomic load, store and read-modify-write. Cache operations take a store's. */
    uint32_t load_bits;
    uint32_t store_bits;
    uint32_t update_bits;
    uint8_t counters;        /* whose accesses others in the scope might not see in order */
    Opcode write_back;       /* before a release; M_none if no cache holds stores back */
    Opcode invalidations[2]; /* after an acquire */
} Coherence;

/* The Modifiers of accesses that are not atomic. */
typedef struct {
    uint32_t load;
    uint32_t store;
} CacheBits;

typedef struct MemoryModel {
    Coherence compute_unit; /* a work-group with FEATURE_CU_MODE */
    Coherence workgroup;    /* and without */
    Coherence agent;
    Coherence system;
    CacheBits volatile_bits;
    CacheBits nontemporal_bits;
    uint8_t before_system_store; /* counters to drain before a store of system scope that is no atomic */
} MemoryModel;

/* NULL for a scope no wider than the wave, whose own accesses are always in order. */
static inline const Coherence *target_coherence(const Target *target, Scope scope)
{
    const MemoryModel *model = target_family(target)->memory_model;
    if (scope == SCOPE_SYSTEM)
        return &model->system;
    if (scope == SCOPE_AGENT)
        return &model->agent;
    if (scope != SCOPE_WORKGROUP)
        return NULL;
    return target_has(target, FEATURE_CU_MODE) ? &model->compute_unit : &model->workgroup;
}
