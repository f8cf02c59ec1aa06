/* Bit strings: taking fields out of words and packing them back.
 * Loads, stores, bitcasts and the registers between blocks all go through here. Fields that come back in the
 * order in which they were taken cost nothing. */
#include "isel/dag/algebra.h"

/* `width` bits, of at most 32, at the bottom of a word whose other bits are junk. */
static DagNode *extract_word(Dag *dag, DagNode *const *words, uint64_t position, unsigned width)
{
    DagNode *const *first = &words[position / 32];
    unsigned shift = position % 32;
    if (shift + width > 32)
        return OP32(FSHR, first[1], first[0], WORD(shift));
    return shift ? OP32(LSHR, first[0], WORD(shift)) : first[0];
}

DagNode *dag_extract_field(Dag *dag, DagNode *const *words, uint64_t position, DagType type)
{
    if (dag_bits(type) == 32 && position % 32 == 0)
        return words[position / 32];
    DagNode *parts[DAG_MAX_ACCESS / 4];
    for (unsigned done = 0, bits = dag_bits(type); done < bits; done += 32)
        parts[done / 32] = extract_word(dag, words, position + done, MIN(32, bits - done));
    return dag_from_words(dag, type, parts);
}

/* `width` bits of `word`, from bit `shift`, that belong at bit `position` of the result. */
typedef struct {
    DagNode *word;
    unsigned shift, width, position;
} Piece;

typedef struct {
    Piece items[32];
    unsigned count;
} Pieces;

static void add_piece(Dag *dag, Pieces *pieces, Piece piece)
{
    DagNode *word = piece.word;
    Piece *last = pieces->count ? &pieces->items[pieces->count - 1] : NULL;
    if (word->op == DAG_UNDEF) {
        /* The junk above a half in a VGPR differs from lane to lane, and a uniform value may not. */
        if (!last || !last->word->facts.per_lane || last->word->facts.divergent)
            return;
        word = piece.word = WORD(0);
    }
    if (dag_is_by_constant(word, DAG_LSHR) && word->type == TYPE_I32 &&
        dag_right(word) + piece.shift + piece.width <= 32) {
        piece.shift += (unsigned)dag_right(word);
        piece.word = word->operands[0];
    }
    if (last && last->word == piece.word && piece.shift - last->shift == piece.position - last->position)
        last->width = piece.position + piece.width - last->position;
    else
        pieces->items[pieces->count++] = piece;
}

static DagNode *move_bits(Dag *dag, DagNode *word, unsigned from, unsigned to)
{
    return from > to ? OP32(LSHR, word, WORD(from - to)) : OP32(SHL, word, WORD(to - from));
}

/* v_perm_b32 picks each byte of its result from two words. */
static DagNode *permute_bytes(Dag *dag, const Piece *pieces, unsigned count)
{
    DagNode *result = pieces[0].word;
    uint32_t selector = 0;
    for (unsigned i = 0; i < count; i++) {
        const Piece *piece = &pieces[i];
        for (unsigned bit = 0; bit < piece->width; bit += 8)
            selector |= ((piece->shift + bit) / 8 + (i ? 4 : 0)) << (piece->position + bit);
        if (i) {
            result = MACHINE(M_v_perm_b32, TYPE_I32, piece->word, result, WORD(selector));
            selector = 0x03020100 & (uint32_t)bits_low_mask(piece->position + piece->width);
        }
    }
    return result;
}

static DagNode *join_pieces(Dag *dag, const Pieces *pieces)
{
    const Piece *items = pieces->items;
    if (pieces->count <= 1)
        return pieces->count ? move_bits(dag, items[0].word, items[0].shift, items[0].position)
                             : dag_undef(dag, TYPE_I32);
    if (pieces->count == 2 && items[0].position == 0 && items[1].position == 16)
        return OP32(PACK, move_bits(dag, items[0].word, items[0].shift, 0),
                    move_bits(dag, items[1].word, items[1].shift, 0));

    /* Loads can fill either half of a register, so four loaded bytes need only one instruction more. */
    bool loaded_bytes = pieces->count == 4;
    for (unsigned i = 0; i < pieces->count; i++)
        loaded_bytes &= items[i].word->op == DAG_LOAD && items[i].word->memory.size == 1 &&
                        items[i].position == 8 * i && !items[i].shift;
    if (loaded_bytes) {
        DagNode *even = OP32(PACK, items[0].word, items[2].word);
        return OP32(OR, even, OP32(SHL, OP32(PACK, items[1].word, items[3].word), WORD(8)));
    }

    bool whole_bytes = true, per_lane = false;
    for (unsigned i = 0; i < pieces->count; i++) {
        whole_bytes &= (items[i].shift | items[i].width | items[i].position) % 8 == 0;
        per_lane |= items[i].word->facts.per_lane;
    }
    if (whole_bytes && per_lane)
        return permute_bytes(dag, items, pieces->count);

    DagNode *result = WORD(0);
    for (unsigned i = 0; i < pieces->count; i++) {
        DagNode *bits = move_bits(dag, items[i].word, items[i].shift, 0);
        if (i + 1 < pieces->count)
            bits = OP32(AND, bits, WORD(bits_low_mask(items[i].width)));
        result = OP32(OR, result, move_bits(dag, bits, 0, items[i].position));
    }
    return result;
}

DagNode **dag_pack_fields(Dag *dag, const DagField *fields, size_t count, size_t word_count)
{
    DagNode **words = ARENA_UNCLEARED(dag->arena, DagNode *, word_count);
    size_t first = 0;
    for (size_t word = 0; word < word_count; word++) {
        uint64_t start = 32 * (uint64_t)word;
        Pieces pieces;
        pieces.count = 0;
        while (first < count && fields[first].position + dag_bits(fields[first].type) <= start)
            first++;
        for (const DagField *field = fields + first; field < fields + count && field->position < start + 32;
             field++) {
            uint64_t end = MIN(field->position + dag_bits(field->type), start + 32);
            for (uint64_t at = MAX(field->position, start); at < end;) {
                unsigned offset = (unsigned)(at - field->position);
                unsigned width = (unsigned)MIN(end - at, 32 - offset % 32);
                add_piece(dag, &pieces,
                          (Piece){dag_word(dag, field->type, field->value, offset / 32), offset % 32, width,
                                  (unsigned)(at - start)});
                at += width;
            }
        }
        words[word] = join_pieces(dag, &pieces);
    }
    return words;
}
