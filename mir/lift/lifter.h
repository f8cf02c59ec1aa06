/* What the steps of lifting share. The sections of code and data are first cut into pieces, one for each
 * symbol of the new module; then each piece of code is decoded. */
#pragma once

#include "mir/lift.h"
#include "object/reader.h"
#include "target/coding.h"

typedef struct {
    uint64_t address;
    uint32_t section;
    uint32_t symbol;              /* of the module */
    const ObjectSymbol *original; /* NULL if the object has no name for it */
    uint32_t code_offset;         /* a kernel's header comes before its code */
} Piece;

static inline uint64_t piece_code_address(const Piece *piece)
{
    return piece->address + piece->code_offset;
}

typedef struct {
    Context *c;
    const ObjectFile *object;
    MirModule *module;
    const Decoder *decoder;
    bool tolerant;       /* of what assembly can say and MIR cannot */
    ARRAY(Piece) pieces; /* in order of address, without descriptors */
    uint32_t *symbols;   /* for each of the object's, one more than the module's, or 0 */
} Lifter;

/* Reads the object, and makes a module with all its symbols. A function's `bytes` are still its code. */
Lifter lift_symbols(Context *c, String file, String attributes, bool tolerant);
/* Fills in conventions, and what descriptors and metadata say about entry points. */
void lift_entry_points(Lifter *lifter);

/* The first of the object's relocations that is not before the address. */
uint32_t lift_first_relocation(const Lifter *lifter, uint64_t address);
/* These two give a symbol of the module and an addend. The `symbol` is UINT32_MAX if nothing lies there. */
Relocation lift_address(const Lifter *lifter, uint64_t address);
/* `past_getpc` is how many bytes lie between the latest s_getpc_b64 and the place; 0 outside code. */
Relocation lift_relocation(Lifter *lifter, const ObjectRelocation *relocation, uint32_t past_getpc);

/* In the given arena. `sizes` gets, for each word, the length in words of the instruction that starts there,
 * or 0. Words that are part of no instruction are left out of the function. */
MirFunction *lift_function(Lifter *lifter, Arena *arena, const Piece *piece, const uint8_t **sizes);
