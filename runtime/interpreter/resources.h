/* The rules for the intrinsics that go through descriptors: those of buffers and of images. */
#pragma once

#include "runtime/interpreter/shadow.h"

/* buffers.c and images.c */
Rule rule_make_descriptor, rule_buffer, rule_buffer_atomic, rule_load_to_lds;
Rule rule_image, rule_image_prefetch, rule_image_atomic;

/* ---- resources.c ---- */

/* What is loaded or stored, without the status word that may follow it. */
const IrType *resource_data_type(const Step *step);
void resource_set_status(const Step *step, Scalar status, Scalar *out);
/* Its data as bytes: a store's own, or zeros for a load to fill. */
Byte *resource_data_bytes(Machine *m, const Step *step, const Scalar *const *in);
void resource_transfer(Machine *m, Place place, unsigned size, Byte *bytes, bool stores);
void resource_spread_bits(Uint128 bits, Doubt doubt, unsigned size, Byte *bytes);
/* How many of an atomic's operands are data: two for a compare-and-swap, and otherwise one. */
unsigned resource_atomic_operands(const Step *step);
/* Does what the atomic intrinsic says at that place, and gives the old value. */
void resource_update(Machine *m, const Step *step, Place place, const Scalar *const *in, Scalar *out);
