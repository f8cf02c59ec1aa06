/* Queues of plans, one for each urgency. A goal has one plan at a time, and is given up after a few. */
#include "runtime/compare/steer.h"

#include "runtime/model/memory.h"

/* A search that finds no input costs one unit of effort. */
enum { EFFORT_OF_A_RUN = 6, MAX_EFFORT = 36, SEARCHES_A_RUN = 3, MAX_INHERITED_PINS = 64 };

typedef struct {
    Steering *steering;
    const Coverage *coverage;
    const Reach *reach;
    const Plan *last;
    unsigned max_effort;
    uint32_t room;
} Planner;

void steer_reset(Steering *steering)
{
    steering->pins.count = 0;
    for (Urgency urgency = 0; urgency < URGENCY_COUNT; urgency++)
        steering->queues[urgency].plans.count = steering->queues[urgency].next = 0;
}

static Urgency urgency_of(const IrValue *instruction, uint32_t goal)
{
    if (instruction->op == IR_BR || instruction->op == IR_SWITCH)
        return URGENCY_BLOCK;
    return goal <= GOAL_TRUE ? URGENCY_OUTCOME : URGENCY_BOUNDARY;
}

/* Nothing can be compared there. */
static bool leads_nowhere(const IrValue *instruction, uint32_t goal)
{
    return urgency_of(instruction, goal) == URGENCY_BLOCK &&
           instruction->blocks[goal]->first->op == IR_UNREACHABLE;
}

static void plan_goal(const Planner *p, const IrFunction *function, const IrValue *instruction,
                      uint32_t index)
{
    Steering *steering = p->steering;
    Arena *arena = p->coverage->arena;
    Goal *goal = &coverage_probe(p->coverage, function, instruction)->goals[index];
    Urgency urgency = urgency_of(instruction, index);
    uint32_t waiting = steering->queues[urgency].plans.count - steering->queues[urgency].next;
    if (goal->is_met || goal->is_planned || goal->effort >= p->max_effort || waiting >= p->room ||
        leads_nowhere(instruction, index))
        return;

    /* The last run's pins brought it this far. */
    Plan plan = *p->last;
    plan.first_pin = steering->pins.count;
    plan.goal = goal;
    for (uint32_t i = 0; i < p->last->pin_count; i++) {
        Pin inherited = steering->pins.items[p->last->first_pin + i];
        ARRAY_PUSH(arena, steering->pins, inherited);
    }
    for (unsigned search = 0; search < SEARCHES_A_RUN && !goal->is_planned; search++) {
        uint64_t random =
            memory_hash(instruction->id, (uint64_t)index << 16 | goal->effort << 8 | plan.attempt % 256);
        goal->is_planned =
            solve_goal(p->coverage, p->reach, function, instruction, index, random, &steering->pins);
        goal->effort += goal->is_planned ? EFFORT_OF_A_RUN : 1;
    }
    plan.pin_count = steering->pins.count - plan.first_pin;
    if (goal->is_planned)
        ARRAY_PUSH(arena, steering->queues[urgency].plans, plan);
    else
        steering->pins.count = plan.first_pin;
}

static void plan_function(const Planner *p, const IrFunction *function)
{
    ARRAY_EACH (i, function->blocks) {
        IR_EACH_VALUE (value, function->blocks.items[i]) {
            const Probe *probe = coverage_probe(p->coverage, function, value);
            if (probe->run != p->coverage->run)
                break;
            for (uint32_t goal = 0; goal < probe->goal_count; goal++)
                plan_goal(p, function, value, goal);
        }
    }
}

/* A run that did not count is a poor start, so most of a goal's effort is kept for better ones. */
void steer_plan(Steering *steering, const Coverage *coverage, const Reach *reach, const Plan *last,
                bool counted, uint32_t room)
{
    Planner p = {steering, coverage, reach, last, counted ? MAX_EFFORT : MAX_EFFORT / 4, room};
    for (uint32_t i = 0; last->pin_count <= MAX_INHERITED_PINS && i < reach->functions.count; i++)
        plan_function(&p, reach->functions.items[i]);
}

bool steer_next(Steering *steering, Urgency least, Plan *plan, Urgency *urgency)
{
    for (*urgency = 0; *urgency <= least; ++*urgency) {
        uint32_t *next = &steering->queues[*urgency].next;
        while (*next < steering->queues[*urgency].plans.count) {
            *plan = steering->queues[*urgency].plans.items[(*next)++];
            plan->goal->is_planned = false;
            if (!plan->goal->is_met)
                return true;
        }
    }
    return false;
}
