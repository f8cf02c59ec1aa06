/* Values for arguments that are buffer fat pointers. */
#pragma once

#include "runtime/model/scalar.h"

/* Fills the leaves of one such pointer. Its index, if it has one, is 0. */
void fat_argument_make(const IrType *type, Uint128 descriptor, uint32_t offset, Scalar *leaves);
/* A pointer to the start of a buffer that has just those bytes, on any processor. */
void fat_argument_cover(const IrType *type, uint64_t address, uint64_t size, Scalar *leaves);
/* The descriptor's base plus the offset. */
uint64_t fat_argument_address(const IrType *type, const Scalar *leaves);
