/* Which LDS variables each owner can reach through its calls. */
#pragma once

#include "lower/module/plan.h"

typedef struct {
    const IrGlobal *variable;
    IndexArray owners;   /* the functions that must have room for it, in order */
    IndexArray users;    /* the functions that name it */
    bool is_in_callable; /* an owner calls one of those */
} LdsUsage;

typedef struct {
    LdsUsage *usages;      /* by variable */
    IndexArray *reachable; /* by function: an owner's variables */
    bool can_pass_id;      /* every call on the way to a variable can pass the LDS kernel id */
} LdsReach;

/* In the scratch arena. Sets `is_reached` in the plan, and puts a trap before each use that has no owner. */
LdsReach lds_find_reach(Context *c, const ModulePlan *plan, const IndexArray *callers);
