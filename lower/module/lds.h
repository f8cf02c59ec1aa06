/* Where LDS variables lie. Each owner of LDS has a layout of its own, of the variables that it can reach. An
 * owner is a kernel or a shader, or a function that a PAL driver calls. */
#pragma once

#include "support/array.h"

#include <stdbool.h>

/* How a callable function finds a variable. */
typedef enum {
    LDS_UNREACHED, /* no owner has it */
    LDS_FIXED,     /* every owner has it at `address` */
    LDS_BY_TABLE,  /* the table's word number `table_index` plus the LDS kernel id holds its address */
    LDS_BY_LOADER, /* it is a symbol that the driver's linker places; entry points find it so too */
} LdsMethod;

typedef struct {
    LdsMethod method;
    uint32_t address;
    int32_t table_index;
} LdsVariable;

typedef struct {
    uint32_t variable, address;
} LdsPlace;

typedef struct {
    bool is_reached; /* by an owner. If not, it traps before it uses a variable */

    /* Owners */
    ARRAY(LdsPlace) places; /* in order of variable */
    uint32_t kernel_id;
    bool has_dynamic_lds;
} LdsFunction;

typedef struct {
    LdsVariable *variables;
    LdsFunction *functions;
    uint32_t table_symbol;
} LdsPlan;

/* The owner must reach the variable. */
uint32_t lds_address_in(const LdsFunction *owner, uint32_t variable);
