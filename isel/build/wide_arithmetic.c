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

/* ---- Sums and compares. The hardware does both on two words at once, and such a piece is a *limb*. ---- */

static DagType limb_type(Words value, unsigned first)
{
    return first + 1 < value.count ? TYPE_I64 : TYPE_I32;
}

static DagNode *limb(Dag *dag, Words value, unsigned first)
{
    return dag_from_words(dag, limb_type(value, first), value.at + first);
}

/* A sum has wrapped if it is below its first term. With a carry in, it has also wrapped if it equals it. A
 * difference is the mirror image. */
static DagNode *carry_out(Dag *dag, DagOp op, DagNode *first, DagNode *result, DagNode *carry_in)
{
    DagNode *went_back = ICMP(op == DAG_ADD ? IR_ULT : IR_UGT, TYPE_I64, result, first);
    DagNode *stayed = ICMP(IR_EQ, TYPE_I64, result, first);
    return OP(OR, TYPE_I1, went_back, OP(AND, TYPE_I1, carry_in, stayed));
}

Words words_sum(Dag *dag, DagOp op, Words a, Words b)
{
    Words result = new_words(dag, a.bits);
    DagNode *carry = INT(TYPE_I1, 0);
    for (unsigned i = 0; i < a.count; i += 2) {
        DagType type = limb_type(a, i);
        DagNode *first = limb(dag, a, i);
        DagNode *sum = APPLY(op, type, first, limb(dag, b, i));
        sum = APPLY(op, type, sum, CONVERT(ZEXT, type, TYPE_I1, carry));
        for (unsigned k = 0; k < dag_word_count(type); k++)
            result.at[i + k] = dag_word(dag, type, sum, k);
        if (i + 2 < a.count)
            carry = carry_out(dag, op, first, sum, carry);
    }
    return result;
}

static DagNode *differing_bits(Dag *dag, Words a, Words b)
{
    DagNode *any = WORD(0);
    for (unsigned i = 0; i < a.count; i++)
        any = OP32(OR, any, OP32(XOR, a.at[i], b.at[i]));
    return any;
}

/* Each limb overrules those below it, unless it is the same on both sides. Only the highest has a sign. */
DagNode *words_compare(Dag *dag, IrIntegerPredicate predicate, Words a, Words b)
{
    DagOp extension = dag_predicates[predicate].is_signed ? DAG_SEXT : DAG_ZEXT;
    a = words_fill(dag, extension, a);
    b = words_fill(dag, extension, b);
    if (dag_is_equality(predicate))
        return ICMP(predicate, TYPE_I32, differing_bits(dag, a, b), WORD(0));
    DagNode *result = NULL;
    for (unsigned i = 0; i < a.count; i += 2) {
        DagType type = limb_type(a, i);
        DagNode *left = limb(dag, a, i);
        DagNode *right = limb(dag, b, i);
        bool is_highest = i + 2 >= a.count;
        DagNode *here =
            ICMP(is_highest ? predicate : dag_predicates[predicate].as_unsigned, type, left, right);
        result = result ? SELECT(TYPE_I1, ICMP(IR_EQ, type, left, right), result, here) : here;
    }
    return result;
}

/* ---- Products ---- */

static DagNode *widen(Dag *dag, DagNode *word)
{
    return CONVERT(ZEXT, TYPE_I64, TYPE_I32, word);
}

/* Adds a * factor to the `count` words of `sum`. A product of two words plus two more always fits an i64. */
static void add_row(Dag *dag, DagNode **sum, unsigned count, DagNode *const *a, DagNode *factor)
{
    DagNode *carry = WORD(0);
    DagNode *wide_factor = widen(dag, factor);
    unsigned last = count - 1;
    for (unsigned i = 0; i < last; i++) {
        DagNode *total = OP(MUL, TYPE_I64, widen(dag, a[i]), wide_factor);
        total = OP(ADD, TYPE_I64, total, widen(dag, sum[i]));
        total = OP(ADD, TYPE_I64, total, widen(dag, carry));
        sum[i] = dag_word(dag, TYPE_I64, total, 0);
        carry = dag_word(dag, TYPE_I64, total, 1);
    }
    DagNode *top = OP32(ADD, OP32(MUL, a[last], factor), sum[last]);
    sum[last] = OP32(ADD, top, carry);
}

/* A word of `b` that is known to be zero costs nothing, so a product with one word is linear. */
Words words_multiply(Dag *dag, Words a, Words b)
{
    Words result = new_words(dag, a.bits);
    for (unsigned i = 0; i < a.count; i++)
        result.at[i] = WORD(0);
    for (unsigned i = 0; i < b.count; i++)
        if (!dag_is_value(b.at[i], 0))
            add_row(dag, result.at + i, a.count - i, a.at, b.at[i]);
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
    for (unsigned step = 1; step < count; step *= 2) {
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
