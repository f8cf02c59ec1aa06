/* Arithmetic on wide integers, word by word, as on digits at school. None of it needs a loop at run time.
 * A product takes a node for each pair of words, a variable shift n log n, and the rest are linear. */
#include "isel/build/wide.h"

static Words new_words(Dag *dag, unsigned bits)
{
    unsigned count = (bits + 31) / 32;
    return (Words){ARENA_UNCLEARED(dag->arena, DagNode *, count), count, bits};
}

static unsigned junk_bits(Words value)
{
    return 32 * value.count - value.bits;
}

/* ---- Changes of width ---- */

/* What an extension puts in the words above one that has no junk. */
static DagNode *filler(Dag *dag, DagOp extension, DagNode *last)
{
    return extension == DAG_SEXT ? OP32(ASHR, last, WORD(31)) : WORD(0);
}

Words words_resize(Dag *dag, DagOp extension, Words value, unsigned bits)
{
    if (bits <= value.bits)
        return (Words){value.at, (bits + 31) / 32, bits};
    Words result = new_words(dag, bits);
    unsigned last = value.count - 1;
    memcpy(result.at, value.at, last * sizeof(DagNode *));
    DagType last_type = (DagType)(32 - junk_bits(value));
    DagNode *own_bits = dag_resize(dag, DAG_TRUNC, last_type, TYPE_I32, value.at[last]);
    result.at[last] = dag_resize(dag, extension, TYPE_I32, last_type, own_bits);
    for (unsigned i = value.count; i < result.count; i++)
        result.at[i] = filler(dag, extension, result.at[last]);
    return result;
}

Words words_fill(Dag *dag, DagOp extension, Words value)
{
    return words_resize(dag, extension, value, 32 * value.count);
}

/* ---- Words that do not meet ---- */

Words words_bitwise(Dag *dag, DagOp op, Words a, Words b)
{
    Words result = new_words(dag, a.bits);
    for (unsigned i = 0; i < a.count; i++)
        result.at[i] = APPLY(op, TYPE_I32, a.at[i], b.at[i]);
    return result;
}

Words words_select(Dag *dag, DagNode *condition, Words a, Words b)
{
    Words result = new_words(dag, a.bits);
    for (unsigned i = 0; i < a.count; i++)
        result.at[i] = SELECT(TYPE_I32, condition, a.at[i], b.at[i]);
    return result;
}

/* ---- Sums and compares. Only the vector unit can keep a carry, which it does in a lane mask. ---- */

/* One word of a sum or a difference. `*carry` is an i1 that comes in, and is replaced by the one that goes
 * out. */
static DagNode *add_words(Dag *dag, DagOp op, DagNode *a, DagNode *b, DagNode **carry)
{
    bool adds = op == DAG_ADD;
    if (dag_is_constant(a) && dag_is_constant(b) && dag_is_constant(*carry)) {
        uint64_t second = b->immediate + (*carry)->immediate;
        uint64_t exact = adds ? a->immediate + second : a->immediate - second;
        *carry = INT(TYPE_I1, exact >> 32);
        return WORD(exact);
    }
    bool has_carry = !dag_is_value(*carry, 0);
    if (!has_carry && dag_is_value(b, 0))
        return a;
    if (!has_carry && adds && dag_is_value(a, 0))
        return b;
    DagNode *word;
    if (has_carry)
        word = MACHINE(adds ? M_v_add_co_ci_u32 : M_v_sub_co_ci_u32, TYPE_I32, a, b, *carry);
    else
        word = MACHINE(adds ? M_v_add_co_u32 : M_v_sub_co_u32, TYPE_I32, a, b);
    *carry = OP(FLAG, TYPE_I1, word);
    return word;
}

Words words_sum(Dag *dag, DagOp op, Words a, Words b)
{
    Words result = new_words(dag, a.bits);
    DagNode *carry = INT(TYPE_I1, 0);
    for (unsigned i = 0; i < a.count; i++)
        result.at[i] = add_words(dag, op, a.at[i], b.at[i], &carry);
    return result;
}

static DagNode *differing_bits(Dag *dag, Words a, Words b)
{
    DagNode *any = WORD(0);
    for (unsigned i = 0; i < a.count; i++)
        any = OP32(OR, any, OP32(XOR, a.at[i], b.at[i]));
    return any;
}

/* a is less if a - b borrows. Flipping the sign bits turns the signed order into the unsigned one. */
static DagNode *is_less(Dag *dag, Words a, Words b, bool is_signed)
{
    DagNode *borrow = INT(TYPE_I1, 0);
    for (unsigned i = 0; i < a.count; i++) {
        DagNode *flip = WORD(is_signed && i + 1 == a.count ? INT32_MIN : 0);
        DagNode *left = OP32(XOR, a.at[i], flip);
        add_words(dag, DAG_SUB, left, OP32(XOR, b.at[i], flip), &borrow);
    }
    return borrow;
}

DagNode *words_compare(Dag *dag, IrIntegerPredicate predicate, Words a, Words b)
{
    const DagPredicate *asked = &dag_predicates[predicate];
    a = words_fill(dag, asked->is_signed ? DAG_SEXT : DAG_ZEXT, a);
    b = words_fill(dag, asked->is_signed ? DAG_SEXT : DAG_ZEXT, b);
    switch (asked->relations) {
    case IR_LESS: return is_less(dag, a, b, asked->is_signed);
    case IR_GREATER: return is_less(dag, b, a, asked->is_signed);
    case IR_GREATER | IR_EQUAL: return NOT(TYPE_I1, is_less(dag, a, b, asked->is_signed));
    case IR_LESS | IR_EQUAL: return NOT(TYPE_I1, is_less(dag, b, a, asked->is_signed));
    default: return ICMP(predicate, TYPE_I32, differing_bits(dag, a, b), WORD(0));
    }
}

/* ---- Products, column by column (Comba's method) ---- */

/* The sum of one column's products, and of what the column before it has left over. */
typedef struct {
    DagNode *low;  /* an i64 */
    DagNode *high; /* how often that has wrapped */
} Column;

static void add_product(Dag *dag, Column *column, DagNode *a, DagNode *b)
{
    bool may_wrap = column->low->known.max > UINT32_MAX; /* a product leaves room for one word */
    column->low = MACHINE(M_v_mad_u64_u32, TYPE_I64, a, b, column->low);
    if (may_wrap) {
        DagNode *wraps = OP(FLAG, TYPE_I1, column->low);
        column->high = add_words(dag, DAG_ADD, column->high, WORD(0), &wraps);
    }
}

/* A word that is known to be zero costs nothing, so a product with a short `b` is linear. */
Words words_multiply(Dag *dag, Words a, Words b)
{
    Words result = new_words(dag, a.bits);
    while (b.count > 0 && dag_is_value(b.at[b.count - 1], 0))
        b.count--;
    Column column = {INT(TYPE_I64, 0), WORD(0)};
    for (unsigned place = 0; place < a.count; place++) {
        DagNode *top = WORD(0); /* the last column needs only the low words of its products */
        for (unsigned j = 0; j <= place && j < b.count; j++) {
            DagNode *factor = a.at[place - j];
            if (place + 1 == a.count)
                top = OP32(ADD, top, OP32(MUL, factor, b.at[j]));
            else if (!dag_is_value(factor, 0) && !dag_is_value(b.at[j], 0))
                add_product(dag, &column, factor, b.at[j]);
        }
        result.at[place] = OP32(ADD, top, dag_word(dag, TYPE_I64, column.low, 0));
        DagNode *left_over = OP(PAIR, TYPE_I64, dag_word(dag, TYPE_I64, column.low, 1), column.high);
        column = (Column){left_over, WORD(0)};
    }
    return result;
}

/* ---- Shifts ---- */

typedef enum { TOWARDS_LOW = 1, TOWARDS_HIGH = -1 } Direction;

/* Registers cannot be indexed, so this is a barrel shifter: each bit of `distance` moves all words or none.
 * The result has one word more, for the shift within words to draw on. */
static DagNode **move_words(Dag *dag, Words value, Direction direction, DagNode *distance, DagNode *fill)
{
    unsigned count = value.count + 1;
    DagNode **words = ARENA_UNCLEARED(dag->arena, DagNode *, count);
    memcpy(words, value.at, value.count * sizeof(DagNode *));
    words[value.count] = fill;
    unsigned farthest = direction == TOWARDS_HIGH ? value.count : value.count - 1;
    for (unsigned step = 1; step <= farthest; step *= 2) {
        DagNode *moves = ICMP(IR_NE, TYPE_I32, OP32(AND, distance, WORD(step)), WORD(0));
        if (dag_is_value(moves, 0))
            continue;
        DagNode **moved = ARENA_UNCLEARED(dag->arena, DagNode *, count);
        for (unsigned i = 0; i < count; i++) {
            int from = (int)i + direction * (int)step;
            DagNode *arriving = from >= 0 && from < (int)count ? words[from] : fill;
            moved[i] = SELECT(TYPE_I32, moves, arriving, words[i]);
        }
        words = moved;
    }
    return words;
}

/* Shifts right by the low five bits of `count`. */
static Words shift_within_words(Dag *dag, DagNode *const *words, unsigned bits, DagNode *count)
{
    Words result = new_words(dag, bits);
    count = OP32(AND, count, WORD(31));
    for (unsigned i = 0; i < result.count; i++)
        result.at[i] = dag_is_value(count, 0) ? words[i] : OP32(FSHR, words[i + 1], words[i], count);
    return result;
}

Words words_shift_right(Dag *dag, DagOp extension, Words value, DagNode *count)
{
    Words whole = words_fill(dag, extension, value);
    DagNode *fill = filler(dag, extension, whole.at[whole.count - 1]);
    DagNode **moved = move_words(dag, whole, TOWARDS_LOW, OP32(LSHR, count, WORD(5)), fill);
    return shift_within_words(dag, moved, value.bits, count);
}

/* The funnel shift only goes right. So this goes too far by whole words, and comes back. */
Words words_shift_left(Dag *dag, Words value, DagNode *count)
{
    DagNode *distance = OP32(LSHR, OP32(ADD, count, WORD(31)), WORD(5));
    DagNode **moved = move_words(dag, value, TOWARDS_HIGH, distance, WORD(0));
    return shift_within_words(dag, moved, value.bits, OP32(SUB, WORD(0), count));
}

/* The junk lands at the bottom, from where it is shifted out. */
Words words_reverse(Dag *dag, DagOp op, Words value)
{
    Words reversed = new_words(dag, 32 * (value.count + 1));
    for (unsigned i = 0; i < value.count; i++)
        reversed.at[i] = APPLY(op, TYPE_I32, value.at[value.count - 1 - i]);
    reversed.at[value.count] = WORD(0);
    return shift_within_words(dag, reversed.at, value.bits, WORD(junk_bits(value)));
}

/* ---- Counts. For a word of zeros the hardware finds -1, which loses to any real count. ---- */

DagNode *words_leading_zeros(Dag *dag, Words value)
{
    Words whole = words_fill(dag, DAG_ZEXT, value);
    DagNode *least = WORD(whole.bits);
    for (unsigned i = 0; i < whole.count; i++) {
        DagNode *found = OP32(FIND_HIGH, whole.at[whole.count - 1 - i]);
        least = OP32(UMIN, least, OP32(OR, found, WORD(32 * i)));
    }
    return OP32(SUB, least, WORD(junk_bits(value)));
}

DagNode *words_trailing_zeros(Dag *dag, Words value)
{
    DagNode *least = WORD(value.bits); /* a one among the junk is past this */
    for (unsigned i = 0; i < value.count; i++)
        least = OP32(UMIN, least, OP32(OR, OP32(FIND_LOW, value.at[i]), WORD(32 * i)));
    return least;
}

DagNode *words_population(Dag *dag, Words value)
{
    Words whole = words_fill(dag, DAG_ZEXT, value);
    DagNode *total = WORD(0);
    for (unsigned i = 0; i < whole.count; i++)
        total = OP32(ADD, total, CONVERT(CTPOP, TYPE_I32, TYPE_I32, whole.at[i]));
    return total;
}
