/* Steers invented inputs towards what has not run: blocks first, then the other outcome of each comparison
 * and select, and last the boundaries of comparisons. Each plan repeats an earlier run with a few inputs
 * pinned. */
#pragma once

#include "runtime/compare/solve.h"

typedef enum { URGENCY_BLOCK, URGENCY_OUTCOME, URGENCY_BOUNDARY, URGENCY_COUNT } Urgency;

typedef struct {
    unsigned attempt;              /* which gives the inputs that are not pinned */
    uint32_t first_pin, pin_count; /* a later pin overrides an earlier one */
    uint32_t outlier;              /* see Inputs, in invent.h */
    Goal *goal;                    /* NULL if it is not steered */
    bool is_tame;                  /* see Inputs too */
} Plan;

/* Zeroed, it is empty. It lives in the coverage's arena. */
typedef struct {
    PinArray pins;
    struct {
        ARRAY(Plan) plans;
        uint32_t next;
    } queues[URGENCY_COUNT];
} Steering;

void steer_reset(Steering *steering);

/* Makes plans for the open goals that the latest run, which followed `last`, came near. It keeps at most
 * `room` plans of each urgency waiting. `counted` is as for coverage_end_run, which must have been called. */
void steer_plan(Steering *steering, const Coverage *coverage, const Reach *reach, const Plan *last,
                bool counted, uint32_t room);

/* Takes the most urgent plan whose goal is still open, down to `least`. False if there is none. */
bool steer_next(Steering *steering, Urgency least, Plan *plan, Urgency *urgency);
