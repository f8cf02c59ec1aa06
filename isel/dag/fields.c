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
    if (shift == 0)
        return first[0];
    return OP32(LSHR, first[0], WORD(shift));
}

DagNode *dag_extract_field(Dag *dag, DagNode *const *words, uint64_t position, DagType type)
{
    if (dag_bits(type) == 32 && position % 32 == 0)
        return words[position / 32];
    DagNode *parts[DAG_MAX_ACCESS / 4];
    unsigned bits = dag_bits(type);
    for (unsigned done = 0; done < bits; done += 32)
        parts[done / 32] = extract_word(dag, words, position + done, MIN(32, bits - done));
    return dag_from_words(dag, type, parts);
}

/* `width` bits of `word`, from bit `shift`, that belong at bit `position` of the result. */
typedef struct {
    DagNode *word;
    unsigned shift;
    unsigned width;
    unsigned position;
} Piece;

/* The pieces of one word of the result, from the lowest. */
typedef struct {
    Piece items[32];
    unsigned count;
} Pieces;

/* A piece that continues the last one, both where it comes from and where it goes, only widens that. */
static void add_piece(Dag *dag, Pieces *pieces, Piece piece)
{
    Piece *last = pieces->count ? &pieces->items[pieces->count - 1] : NULL;
    if (piece.word->op == DAG_UNDEF) {
        /* The junk above a half in a VGPR differs from lane to lane, and a uniform value may not. */
        bool follows_uniform_vgpr = last && last->word->in_vector_bank && !last->word->divergent;
        if (!follows_uniform_vgpr)
            return;
        piece.word = WORD(0);
    }
    const DagNode *word = piece.word;
    bool is_shifted = dag_is_by_constant(word, DAG_LSHR) && word->type == TYPE_I32;
    if (is_shifted && dag_right(word) + piece.shift + piece.width <= 32) {
        piece.shift += (unsigned)dag_right(word);
        piece.word = word->operands[0];
    }
    bool continues_last =
        last && last->word == piece.word && piece.shift - last->shift == piece.position - last->position;
    if (continues_last)
        last->width = piece.position + piece.width - last->position;
    else
        pieces->items[pieces->count++] = piece;
}

static DagNode *move_bits(Dag *dag, DagNode *word, unsigned from, unsigned to)
{
    if (from > to)
        return OP32(LSHR, word, WORD(from - to));
    return OP32(SHL, word, WORD(to - from));
}

/* Each byte of a v_perm_b32's selector picks a byte of the result: 0 to 3 from its second source, and 4 to 7
 * from its first. This is the part of a selector that places one piece. */
static uint32_t byte_selector(const Piece *piece, unsigned first_byte)
{
    uint32_t selector = 0;
    for (unsigned bit = 0; bit < piece->width; bit += 8) {
        uint32_t byte = first_byte + (piece->shift + bit) / 8;
        selector |= byte << (piece->position + bit);
    }
    return selector;
}

static DagNode *permute_bytes(Dag *dag, const Piece *pieces, unsigned count)
{
    const uint32_t bytes_in_place = 0x03020100;
    DagNode *result = pieces[0].word;
    uint32_t placed = byte_selector(&pieces[0], 0);
    for (unsigned i = 1; i < count; i++) {
        const Piece *piece = &pieces[i];
        result = MACHINE(M_v_perm_b32, TYPE_I32, piece->word, result, WORD(placed | byte_selector(piece, 4)));
        placed = bytes_in_place & (uint32_t)bits_low_mask(piece->position + piece->width);
    }
    return result;
}

static bool are_four_loaded_bytes(const Piece *pieces, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        const Piece *piece = &pieces[i];
        bool is_loaded_byte = piece->word->op == DAG_LOAD && piece->word->memory.size == 1;
        if (!is_loaded_byte || piece->position != 8 * i || piece->shift != 0)
            return false;
    }
    return count == 4;
}

static bool are_bytes_for_vector_unit(const Piece *pieces, unsigned count)
{
    bool in_vector_bank = false;
    for (unsigned i = 0; i < count; i++) {
        if (pieces[i].shift % 8 || pieces[i].width % 8 || pieces[i].position % 8)
            return false;
        in_vector_bank |= pieces[i].word->in_vector_bank;
    }
    return in_vector_bank;
}

static DagNode *shift_and_mask(Dag *dag, const Piece *pieces, unsigned count)
{
    DagNode *result = WORD(0);
    for (unsigned i = 0; i < count; i++) {
        DagNode *bits = move_bits(dag, pieces[i].word, pieces[i].shift, 0);
        if (i + 1 < count) /* junk may stay above the last piece */
            bits = OP32(AND, bits, WORD(bits_low_mask(pieces[i].width)));
        result = OP32(OR, result, move_bits(dag, bits, 0, pieces[i].position));
    }
    return result;
}

static DagNode *join_pieces(Dag *dag, const Piece *pieces, unsigned count)
{
    if (count == 0)
        return dag_undef(dag, TYPE_I32);
    if (count == 1)
        return move_bits(dag, pieces[0].word, pieces[0].shift, pieces[0].position);
    if (count == 2 && pieces[0].position == 0 && pieces[1].position == 16) {
        DagNode *low = move_bits(dag, pieces[0].word, pieces[0].shift, 0);
        DagNode *high = move_bits(dag, pieces[1].word, pieces[1].shift, 0);
        return OP32(PACK, low, high);
    }
    /* Loads can fill either half of a register, so four loaded bytes need only one instruction more. */
    if (are_four_loaded_bytes(pieces, count)) {
        DagNode *even = OP32(PACK, pieces[0].word, pieces[2].word);
        DagNode *odd = OP32(PACK, pieces[1].word, pieces[3].word);
        return OP32(OR, even, OP32(SHL, odd, WORD(8)));
    }
    if (are_bytes_for_vector_unit(pieces, count))
        return permute_bytes(dag, pieces, count);
    return shift_and_mask(dag, pieces, count);
}

static uint64_t end_of(const DagField *field)
{
    return field->position + dag_bits(field->type);
}

/* Adds what the field has in the word of the result that begins at bit `start`. That is two pieces if it
 * comes from two words of the field. */
static void add_field(Dag *dag, Pieces *pieces, const DagField *field, uint64_t start)
{
    uint64_t end = MIN(end_of(field), start + 32);
    uint64_t at = MAX(field->position, start);
    while (at < end) {
        unsigned offset = (unsigned)(at - field->position);
        Piece piece = {
            .word = dag_word(dag, field->type, field->value, offset / 32),
            .shift = offset % 32,
            .width = (unsigned)MIN(end - at, 32 - offset % 32),
            .position = (unsigned)(at - start),
        };
        add_piece(dag, pieces, piece);
        at += piece.width;
    }
}

DagNode **dag_pack_fields(Dag *dag, const DagField *fields, size_t count, size_t word_count)
{
    DagNode **words = ARENA_UNCLEARED(dag->arena, DagNode *, word_count);
    size_t first = 0;
    for (size_t word = 0; word < word_count; word++) {
        uint64_t start = 32 * (uint64_t)word;
        while (first < count && end_of(&fields[first]) <= start)
            first++;
        Pieces pieces;
        pieces.count = 0;
        for (size_t i = first; i < count && fields[i].position < start + 32; i++)
            add_field(dag, &pieces, &fields[i], start);
        words[word] = join_pieces(dag, pieces.items, pieces.count);
    }
    return words;
}
