/* Works back from a goal to the inputs, one instruction at a time, as concolic testing does but with no
 * constraint solver. To give a result some value, one operand is changed and the others are taken to stay as
 * they were in the latest run:
 *
 *     %sum = add i32 %x, %y          ; %y was 5, so %x is pinned to 95
 *     %is = icmp eq i32 %sum, 100    ; true is wanted, so %sum must be 100
 *
 * The answer is only a guess. Running it shows whether it was right. */
#include "runtime/compare/solve.h"

#include "ir/wide.h"
#include "runtime/model/memory.h"

#include <math.h>

enum { MAX_WISHES = 96 };

/* That a value should have those bits. */
typedef struct {
    Uint128 bits;
    const IrFunction *function;
    const IrValue *value;
    uint32_t leaf;
} Wish;

typedef struct {
    const Coverage *coverage;
    const Reach *reach;
    uint64_t random;
    PinArray *pins;
    Wish wishes[MAX_WISHES]; /* a queue; the search gives up when it is full */
    unsigned wish_count;
    Wish current;
    const Probe *probe; /* of the current value */
} Solver;

static bool toss(Solver *s)
{
    s->random = memory_hash(0, s->random);
    return s->random & 1;
}

static bool wish_for(Solver *s, const IrFunction *function, const IrValue *value, uint32_t leaf, Uint128 bits)
{
    if (ir_is_constant(value) || s->wish_count == MAX_WISHES)
        return false;
    if (value->type->kind <= IR_TYPE_VECTOR)
        bits &= wide_mask(ir_type_scalar(value->type)->bits);
    s->wishes[s->wish_count++] =
        (Wish){bits, function, value, value->type->scalar_count > 1 ? leaf : EVERY_LEAF};
    return true;
}

static bool wish_operand(Solver *s, unsigned index, Uint128 bits)
{
    return wish_for(s, s->current.function, s->current.value->operands[index], s->current.leaf, bits);
}

/* The same for one of the first two operands, unless it had those bits already. */
static bool need_operand(Solver *s, unsigned index, Uint128 bits)
{
    return s->probe->operands[index] == bits || wish_operand(s, index, bits);
}

/* Which of the first two operands to change. */
static unsigned choose_side(Solver *s)
{
    IrValue *const *operands = s->current.value->operands;
    if (ir_is_constant(operands[0]) || ir_is_constant(operands[1]))
        return ir_is_constant(operands[0]);
    return toss(s);
}

/* ---- Comparisons ---- */

static unsigned relation_of(const IrValue *compare, Uint128 a, Uint128 b)
{
    const IrType *type = ir_type_scalar(compare->operands[0]->type);
    if (compare->op == IR_FCMP) {
        double x = float_value(type->kind, a), y = float_value(type->kind, b);
        if (isnan(x) || isnan(y))
            return IR_UNORDERED;
        a = x > y;
        b = x < y;
    } else if (compare->detail >= IR_SGT) {
        a ^= (Uint128)1 << (type->bits - 1);
        b ^= (Uint128)1 << (type->bits - 1);
    }
    if (a == b)
        return IR_EQUAL;
    return a < b ? IR_LESS : IR_GREATER;
}

static bool holds(const IrValue *compare, Uint128 a, Uint128 b)
{
    static const uint8_t integer_relations[] = {
        [IR_EQ] = IR_EQUAL,    [IR_NE] = IR_LESS | IR_GREATER,
        [IR_UGT] = IR_GREATER, [IR_UGE] = IR_GREATER | IR_EQUAL,
        [IR_ULT] = IR_LESS,    [IR_ULE] = IR_LESS | IR_EQUAL,
        [IR_SGT] = IR_GREATER, [IR_SGE] = IR_GREATER | IR_EQUAL,
        [IR_SLT] = IR_LESS,    [IR_SLE] = IR_LESS | IR_EQUAL,
    };
    unsigned relations = compare->op == IR_FCMP ? compare->detail : integer_relations[compare->detail];
    return relations & relation_of(compare, a, b);
}

/* A float's neighbour may be within the error that the IR allows, so floats are tried further off first. */
static bool solve_comparison(Solver *s)
{
    const IrValue *compare = s->current.value;
    const IrType *type = ir_type_scalar(compare->operands[0]->type);
    unsigned side = choose_side(s);
    Uint128 other = s->probe->operands[!side];
    Uint128 candidates[] = {other + 1, other - 1, other, other};
    if (compare->op == IR_FCMP) {
        double value = float_value(type->kind, other), step = value ? fabs(value) / 4 : 1;
        candidates[0] = float_round(type->kind, isfinite(value) ? value + step : 1);
        candidates[1] = float_round(type->kind, value - step);
        candidates[3] = float_round(type->kind, NAN);
    }
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        Uint128 pair[2] = {other, other};
        pair[side] = candidates[i] & wide_mask(type->bits);
        if (holds(compare, pair[0], pair[1]) == (s->current.bits != 0))
            return wish_operand(s, side, pair[side]);
    }
    return false;
}

static bool solve_boundary(Solver *s, GoalKind goal)
{
    static const GoalKind mirrored[GOAL_COUNT] = {[GOAL_JUST_BELOW] = GOAL_JUST_ABOVE,
                                                  [GOAL_EQUAL] = GOAL_EQUAL,
                                                  [GOAL_JUST_ABOVE] = GOAL_JUST_BELOW,
                                                  [GOAL_UNORDERED] = GOAL_UNORDERED};
    const IrType *type = ir_type_scalar(s->current.value->operands[0]->type);
    unsigned side = choose_side(s);
    return wish_operand(s, side,
                        coverage_boundary(type, side ? mirrored[goal] : goal, s->probe->operands[!side]));
}

/* ---- Arithmetic ---- */

/* Modulo 2^128, by Newton's method, which doubles the number of right bits in each round. */
static Uint128 inverse_of_odd(Uint128 odd)
{
    Uint128 inverse = odd;
    for (unsigned right = 3; right < 128; right *= 2)
        inverse *= 2 - odd * inverse;
    return inverse;
}

static bool solve_product(Solver *s, unsigned side, Uint128 factor)
{
    Uint128 product = s->current.bits;
    if (!factor)
        return wish_operand(s, side, product) && wish_operand(s, !side, 1);
    if (product % factor == 0 || factor % 2 == 0 || toss(s))
        return wish_operand(s, side, product / factor + (product % factor && toss(s)));
    return wish_operand(s, side, product * inverse_of_odd(factor));
}

static bool solve_shift(Solver *s, unsigned side)
{
    const IrValue *shift = s->current.value;
    unsigned width = ir_type_scalar(shift->type)->bits;
    Uint128 wanted = s->current.bits, source = s->probe->operands[0];
    if (side == 1) {
        unsigned from = bits_length((uint64_t)source), to = bits_length((uint64_t)wanted);
        return wish_operand(s, 1, MAX(from, to) - MIN(from, to));
    }
    unsigned count = (unsigned)(s->probe->operands[1] % width);
    if (shift->op == IR_SHL)
        return wish_operand(s, 0, wanted >> count | (source & ~wide_mask(width - count)));
    return wish_operand(s, 0, wanted << count | (source & wide_mask(count)));
}

static bool solve_integers(Solver *s)
{
    unsigned side = choose_side(s);
    Uint128 wanted = s->current.bits, own = s->probe->operands[side], other = s->probe->operands[!side];
    switch (s->current.value->op) {
    case IR_ADD: return wish_operand(s, side, wanted - other);
    case IR_SUB: return wish_operand(s, side, side ? other - wanted : wanted + other);
    case IR_XOR: return wish_operand(s, side, wanted ^ other);
    case IR_MUL: return solve_product(s, side, other);
    case IR_AND:
        /* Both must have each bit that is wanted, and one must lack each of the others. */
        need_operand(s, !side, other | wanted);
        return need_operand(s, side, (own & ~other) | wanted);
    case IR_OR:
        need_operand(s, !side, other & wanted);
        return need_operand(s, side, (own & wanted) | (wanted & ~other));
    case IR_UDIV:
    case IR_SDIV: return wish_operand(s, 0, wanted * s->probe->operands[1]);
    case IR_UREM:
    case IR_SREM: return wish_operand(s, 0, wanted);
    default: return solve_shift(s, side);
    }
}

static bool solve_floats(Solver *s)
{
    IrTypeKind format = ir_type_scalar(s->current.value->type)->kind;
    unsigned side = choose_side(s);
    double wanted = float_value(format, s->current.bits),
           other = float_value(format, s->probe->operands[!side]);
    double own;
    switch (s->current.value->op) {
    case IR_FADD: own = wanted - other; break;
    case IR_FSUB: own = side ? other - wanted : wanted + other; break;
    case IR_FMUL: own = wanted / other; break;
    default: own = side ? other / wanted : wanted * other;
    }
    return wish_operand(s, side, float_round(format, own));
}

/* Gives the operand the number that the result should have, as nearly as its type allows. */
static bool solve_conversion(Solver *s)
{
    const IrValue *value = s->current.value;
    const IrType *to = ir_type_scalar(value->type), *from = ir_type_scalar(value->operands[0]->type);
    Uint128 wanted = s->current.bits;
    double number = (double)wanted;
    if (ir_type_is_float(to))
        number = float_value(to->kind, wanted);
    else if (value->op == IR_FPTOSI)
        number = (double)wide_signed(wanted, to->bits);
    if (value->op == IR_FNEG)
        number = -number;
    if (ir_type_is_float(from))
        return wish_operand(s, 0, float_round(from->kind, number));
    return fabs(number) < 0x1p126 && wish_operand(s, 0, (Uint128)(Int128)number);
}

static bool solve_select(Solver *s)
{
    const IrValue *select = s->current.value;
    unsigned arm = 1 + toss(s);
    for (unsigned tries = 0; tries < 2; tries++, arm = 3 - arm) {
        const IrValue *chosen = select->operands[arm];
        bool fits = chosen->op == IR_CONSTANT && chosen->bits == s->current.bits;
        if (fits || wish_operand(s, arm, s->current.bits))
            return need_operand(s, 0, arm == 1);
    }
    return false;
}

/* ---- Where values come from ---- */

static bool pin(Solver *s)
{
    ARRAY_PUSH(s->coverage->arena, *s->pins, (Pin){s->current.bits, s->current.value, s->current.leaf});
    return true;
}

static bool pass_on(Solver *s, const IrFunction *function, const IrValue *value)
{
    return wish_for(s, function, value, s->current.leaf, s->current.bits);
}

/* Unoptimised code keeps its values in allocas. A load is traced to a store of its function that last went to
 * the same address; with no such store, it is an input. */
static bool solve_load(Solver *s)
{
    const IrFunction *function = s->current.function;
    const IrValue *stored = NULL;
    ARRAY_EACH (i, function->blocks) {
        IR_EACH_VALUE (value, function->blocks.items[i]) {
            if (value == s->current.value)
                break; /* what the rest of its block stores is most likely computed from it */
            const Probe *probe = coverage_probe(s->coverage, function, value);
            if (value->op == IR_STORE && probe->run == s->coverage->run &&
                probe->operands[1] == s->probe->operands[0] &&
                value->operands[0]->type == s->current.value->type && (!stored || toss(s)))
                stored = value->operands[0];
        }
    }
    if (stored)
        pass_on(s, function, stored);
    return pin(s); /* the store may have come after it */
}

static bool solve_parameter(Solver *s)
{
    if (s->current.function == s->reach->root)
        return pin(s);
    const FunctionCoverage *own = &s->coverage->functions[s->current.function->symbol.index];
    return own->call && pass_on(s, own->caller, own->call->operands[s->current.value->id]);
}

static bool solve_call(Solver *s)
{
    const IrFunction *callee = s->current.value->callee;
    if (!callee->blocks.count)
        return pin(s);
    const IrValue *exit = s->coverage->functions[callee->symbol.index].exit;
    return exit && exit->operand_count && pass_on(s, callee, exit->operands[0]);
}

static bool solve_member(Solver *s)
{
    const IrValue *value = s->current.value, *whole = value->operands[0];
    uint64_t leaf = s->current.leaf == EVERY_LEAF ? 0 : s->current.leaf;
    if (value->op == IR_EXTRACTELEMENT)
        leaf = (uint64_t)(s->probe->operands[1] % whole->type->count);
    const IrType *type = whole->type;
    for (uint32_t i = 0; value->op == IR_EXTRACTVALUE && i < value->indices.count; i++) {
        leaf += leaves_before(type, value->indices.items[i]);
        type = ir_type_member(type, value->indices.items[i]);
    }
    return wish_for(s, s->current.function, whole, (uint32_t)leaf, s->current.bits);
}

static bool solve_intrinsic(Solver *s)
{
    const IrValue *call = s->current.value;
    Uint128 wanted = s->current.bits;
    switch (call->intrinsic) {
    case IR_ctpop: return wish_operand(s, 0, wide_mask((unsigned)MIN(wanted, 128)));
    case IR_cttz: return wish_operand(s, 0, ~wide_mask((unsigned)MIN(wanted, 128)));
    case IR_ctlz:
        return wanted < 128 && wish_operand(s, 0, wide_mask(ir_type_scalar(call->type)->bits) >> wanted);
    case IR_bswap:
        return call->type->bits <= 64 &&
               wish_operand(s, 0,
                            __builtin_bswap64((uint64_t)wanted) >> (64 - ir_type_scalar(call->type)->bits));
    case IR_amdgcn_ballot: return wish_operand(s, 0, wanted != 0);
    case IR_amdgcn_workitem_id_x:
    case IR_amdgcn_workitem_id_y:
    case IR_amdgcn_workitem_id_z:
    case IR_amdgcn_workgroup_id_x:
    case IR_amdgcn_workgroup_id_y:
    case IR_amdgcn_workgroup_id_z: return pin(s);
    default: break;
    }
    /* Many give back an operand as it is: a minimum, an absolute value, a rounding, readfirstlane. */
    bool is_pair = call->operand_count == 2 && call->operands[1]->type == call->type;
    return call->operand_count && call->operands[0]->type == call->type &&
           wish_operand(s, is_pair ? choose_side(s) : 0, wanted);
}

static bool solve_current(Solver *s)
{
    const IrValue *value = s->current.value;
    if (value->op == IR_ARGUMENT)
        return solve_parameter(s);
    if (s->probe->run != s->coverage->run)
        return false;
    if (value->type->is_wide && value->operand_count == 1 && value->operands[0]->type->is_wide)
        return wish_operand(s, 0, s->current.bits); /* most such operations keep each word in its place */
    bool only_passes_on = value->op == IR_LOAD || value->op == IR_PHI || value->op == IR_CALL;
    if (ir_computes_wide(value) && !only_passes_on)
        return false;
    if (value->op >= IR_ADD && value->op <= IR_XOR)
        return solve_integers(s);
    switch (value->op) {
    case IR_FADD:
    case IR_FSUB:
    case IR_FMUL:
    case IR_FDIV: return solve_floats(s);
    case IR_FNEG:
    case IR_FPTRUNC:
    case IR_FPEXT:
    case IR_FPTOUI:
    case IR_FPTOSI:
    case IR_UITOFP:
    case IR_SITOFP: return solve_conversion(s);
    case IR_TRUNC: {
        Uint128 dropped = s->probe->operands[0] & ~wide_mask(ir_type_scalar(value->type)->bits);
        return wish_operand(s, 0, dropped | s->current.bits);
    }
    case IR_ZEXT:
    case IR_SEXT:
    case IR_PTRTOINT:
    case IR_INTTOPTR:
    case IR_ADDRSPACECAST:
    case IR_BITCAST:
    case IR_SHUFFLEVECTOR:
    case IR_FREEZE: return wish_operand(s, 0, s->current.bits);
    case IR_INSERTELEMENT:
    case IR_INSERTVALUE: return wish_operand(s, choose_side(s), s->current.bits);
    case IR_EXTRACTELEMENT:
    case IR_EXTRACTVALUE: return solve_member(s);
    case IR_ICMP:
    case IR_FCMP: return solve_comparison(s);
    case IR_SELECT: return solve_select(s);
    case IR_PHI:
        return wish_operand(s, toss(s) ? s->probe->incoming : s->random / 2 % value->operand_count,
                            s->current.bits);
    case IR_LOAD: return solve_load(s);
    case IR_ATOMICRMW:
    case IR_CMPXCHG: return pin(s);
    case IR_CALL: return solve_call(s);
    case IR_INTRINSIC: return solve_intrinsic(s);
    default: return false;
    }
}

static void take_up(Solver *s, Wish wish)
{
    s->current = wish;
    s->probe = coverage_probe(s->coverage, wish.function, wish.value);
}

/* All that is tried for a wide integer is to make it equal to the literal that it is tested against. */
static void solve_wide(Solver *s, uint32_t goal)
{
    const IrValue *test = s->current.value;
    const IrValue *literal = test->operands[test->op == IR_SWITCH ? goal : 1];
    for (uint32_t i = 0; ir_is_literal(literal) && i < literal->type->scalar_count; i++)
        wish_for(s, s->current.function, test->operands[0], i, ir_literal_word(literal, i));
}

/* One more than the greatest case is seldom a case. */
static Uint128 value_for_successor(const IrValue *branch, uint32_t successor)
{
    if (branch->op == IR_BR)
        return successor == 0;
    if (successor)
        return branch->operands[successor]->bits;
    Uint128 greatest = 0;
    for (uint32_t i = 1; i < branch->operand_count; i++)
        greatest = MAX(greatest, branch->operands[i]->bits);
    return greatest + 1;
}

bool solve_goal(const Coverage *coverage, const Reach *reach, const IrFunction *function,
                const IrValue *instruction, uint32_t goal, uint64_t random, PinArray *pins)
{
    Solver s = {coverage, reach, random, pins};
    take_up(&s, (Wish){goal == GOAL_TRUE, function, instruction, EVERY_LEAF});
    if (instruction->operands[0]->type->is_wide)
        solve_wide(&s, goal);
    else if (instruction->op == IR_BR || instruction->op == IR_SWITCH)
        wish_operand(&s, 0, value_for_successor(instruction, goal));
    else if (instruction->op == IR_SELECT)
        wish_operand(&s, 0, goal == GOAL_TRUE);
    else if (goal <= GOAL_TRUE)
        solve_comparison(&s);
    else
        solve_boundary(&s, goal);

    uint32_t pins_before = pins->count;
    for (unsigned next = 0; next < s.wish_count; next++) {
        take_up(&s, s.wishes[next]);
        solve_current(&s);
    }
    return pins->count > pins_before;
}
