/* The interpreter's memory. Beside each byte it keeps the byte's doubt and who touched it last, from which
 * it learns which loads race with stores. */
#pragma once

#include "runtime/interpreter/machine.h"

/* One byte of a Scalar. A load gets the Scalar's doubt back if it takes exactly the bytes of one store. */
typedef struct {
    uint64_t detail;
    uint8_t bits, unknown;
    uint8_t doubt, format, alignment;
    uint8_t part, size; /* it is byte `part` of `size` */
} Byte;

/* bytes.c. A value takes its type's store size; padding is undef. */
void bytes_from_scalar(const Scalar *scalar, const IrType *type, Byte *bytes);
Scalar bytes_to_scalar(const Byte *bytes, unsigned size);
/* Whether they are the bytes of one stored scalar, in order. */
bool bytes_are_whole(const Byte *bytes, unsigned size);
void bytes_from_value(const IrType *type, const Scalar *leaves, Byte *bytes);
void bytes_to_value(const IrType *type, const Byte *bytes, Scalar *leaves);

static inline Byte byte_exact(uint8_t bits)
{
    return (Byte){.bits = bits, .size = 1};
}

static inline Byte byte_unknown(uint8_t bits, Doubt doubt)
{
    return (Byte){.bits = bits, .unknown = 0xff, .doubt = (uint8_t)doubt, .size = 1};
}

enum { ZONE_GLOBAL, ZONE_LDS, ZONE_PRIVATE /* plus the work-item's number */ };

/* An address that has been checked. The global zone is the trial's Memory and the module's variables. */
typedef struct {
    uint64_t address;
    uint32_t zone;
    uint32_t owner; /* the other zones are reused; a new owner finds them undef */
    const IrGlobal *global;
} Place;

static inline Place place_after(Place place, uint64_t offset)
{
    place.address += offset;
    return place;
}

/* Writes of one nonzero kind leave the same value in whatever order they run. */
enum { WRITE_PLAIN = 0 };

Shadow *shadow_new(Arena *arena);
/* Lets the run's `invent` choose the value that is about to be loaded, if the place is untouched. */
void shadow_invent(Machine *m, Place place, const IrType *type);
/* Gives whether another work-item's store may come before or after this load. */
bool shadow_read(Machine *m, Place place, uint64_t size, Byte *bytes);
/* The same, with every byte in doubt if so. */
void shadow_load(Machine *m, Place place, uint64_t size, Byte *bytes);
void shadow_write(Machine *m, Place place, uint64_t size, const Byte *bytes, uint8_t kind);
/* Sets a variable's first value. */
void shadow_initialize(Machine *m, Place place, uint64_t size, const Byte *bytes);
/* A byte, looked at without its counting as a load. */
uint8_t shadow_peek(Machine *m, Place place);
bool shadow_was_written(Machine *m, Place place);
/* Counts a term that is added atomically there; gives the terms so far times the sum of their sizes. */
double shadow_add_term(Machine *m, Place place, double sum, double term);
/* How memory has been used. Any access that is not a volatile load or store marks it as used plainly. */
typedef enum { USED_PLAINLY = 1, USED_VOLATILE = 2, USED_IN_CONTENTION = 4 } Usage;
void shadow_mark(Machine *m, Place place, uint64_t size, Usage usage);
/* Notes the cache policy of the current buffer intrinsic, which accesses that place. */
void shadow_note_policy(Machine *m, Place place, uint64_t size, bool stores, uint8_t policy);
/* Lists in the outcome what was written to the global zone, and the places that its marks single out. */
void shadow_report(Machine *m);

/* events.c: notes the current step's volatile load or store of those bytes. */
void events_add_access(Machine *m, const Scalar *pointer, Place place, const IrType *type, const Byte *bytes);

/* hidden_arguments.c: doubts those of the loaded bytes that no runtime gives the kernel. */
void hidden_arguments_doubt(Machine *m, Place place, uint64_t size, Byte *bytes);

/* host.c. The places are in the host's window. */
Host *machine_new_host(Machine *m);
void machine_before_host_access(Machine *m, Place place, uint64_t size);
void machine_after_host_store(Machine *m, Place place);
Rule rule_allocate_record;

/* printf.c */
Rule rule_printf;

/* access.c */
/* Updates the value of the step's type at that place, and gives the old one in `out`. */
void update_atomically(Machine *m, Place place, IrAtomicOperation which, const Scalar *operand, Scalar *out);
/* Gives the old value, and whether it was the expected one. */
void compare_and_swap(Machine *m, Place place, const Scalar *expected, const Scalar *desired, Scalar out[2]);
Place place_of(Machine *m, const Scalar *pointer, AddressSpace space, uint64_t size, uint32_t align);
