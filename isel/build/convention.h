/* What the two sides of a call share: both must hand out the same places to the same arguments. */
#pragma once

#include "isel/build/builder.h"

typedef ARRAY(DagNode *) NodeArray;

/* Where one register part of an argument travels. */
typedef struct {
    bool is_on_stack;
    Register reg;
    uint32_t offset; /* in bytes, among the arguments on the stack */
} Place;

/* The places that have been handed out so far. */
typedef struct {
    CallingConvention convention;
    uint64_t free_sgprs; /* a bit for each */
    unsigned vgprs_used;
    uint64_t stack_used; /* in bytes */
} Places;

/* ---- convention.c ---- */

Places build_first_places(const Builder *b, const IrFunction *function);
Place build_next_place(Builder *b, Places *places, bool inreg);
Place build_next_stack_place(Builder *b, Places *places, uint64_t size, uint32_t align);
/* For a register part of the parameter, which belongs to that member of its type. */
Place build_next_argument_place(Builder *b, Places *places, const IrParameter *parameter,
                                const IrType *member);
/* Whether it is an i1 that the convention puts on the stack, as 0 or 1. */
bool build_is_stack_bit(const Places *places, const IrType *member);
/* The place on the stack, counted from `base`. */
Access build_stack_access(Dag *dag, LiveOut *base, Place place);

/* Gives the parameter its value in the entry block. */
void build_define_argument(Builder *b, const IrParameter *parameter, DagNode **elements);

/* The register parts of an argument or a result that has those attributes. */
DagNode **build_outgoing_parts(Builder *b, const IrValue *value, uint32_t attributes);
/* Adds a node that writes the physical register, and appends it to `copies`. */
void build_copy_to_register(Builder *b, NodeArray *copies, Register reg, DagNode *part);
/* Whether its result is too large for registers. The caller then passes an address to store it at. */
bool build_returns_through_memory(const Builder *b, const IrFunction *function);
Access build_result_access(DagNode *address, const IrType *type);

/* ---- entry_arguments.c ---- */

void build_kernel_arguments(Builder *b);
/* Gives a bit for each input of a pixel shader, set if the hardware will leave it out. */
uint32_t build_choose_pixel_inputs(Builder *b, Places *places);
/* Takes the next argument's bits. If any is set, it passes over that argument's VGPRs and gives true. */
bool build_skip_pixel_inputs(Builder *b, Places *places, const IrType *type, uint32_t *left_out);

/* ---- byval.c ---- */

/* Whether it is a byval parameter whose bytes, not its pointer, lie among the arguments on the stack. */
bool build_is_copy_on_stack(Builder *b, CallingConvention convention, const IrParameter *parameter);
Place build_next_copy_place(Builder *b, Places *places, const IrParameter *parameter);
/* The caller's side of such a parameter. */
void build_pass_copy(Builder *b, Places *places, const IrParameter *parameter, const IrValue *pointer);
/* The caller's side of any other byval parameter. Gives the pointer to pass. */
DagNode *build_copy_argument(Builder *b, const IrParameter *parameter, const IrValue *pointer);
/* The callee's side, once all arguments have arrived and the frame may grow. */
void build_finish_byval_arguments(Builder *b);
