/* What the DAG builder does for pointers into address spaces 6 and 7. */
#pragma once

#include "isel/build/builder.h"

/* A 32-bit constant pointer as a 64-bit one. */
DagNode *build_widened_pointer(Builder *b, DagNode *pointer);
/* The same for the pointer that an access goes through. */
DagNode *build_widened_address(Builder *b, const IrValue *pointer);

/* The elements of a fat pointer, or of a vector of them, in the order of its registers, and back again. */
DagNode **build_fat_to_registers(Builder *b, const IrType *type, DagNode *const *elements);
void build_fat_from_registers(const IrType *type, DagNode *const *parts, DagNode **elements);
