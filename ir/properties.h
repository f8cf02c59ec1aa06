/* What attributes and metadata say about functions and modules, in the form that the IR keeps. */
#pragma once

#include "support/array.h"
#include "support/bits.h"
#include "support/text.h"

/* A switch whose default depends on the calling convention. */
typedef enum { IR_UNSTATED, IR_OFF, IR_ON } IrSetting;

/* A number for which 0 is a value like any other. */
typedef struct {
    bool is_given;
    uint32_t value;
} IrOptional;

/* The "amdgpu-no-" attributes: inputs that neither a function nor its callees are said to need.
 * Optimised IR can decline an input that it reads, so what the code uses wins. */
typedef enum {
    IR_NO_WORKITEM_ID_X = 1 << 0,
    IR_NO_WORKITEM_ID_Y = 1 << 1,
    IR_NO_WORKITEM_ID_Z = 1 << 2,
    IR_NO_WORKGROUP_ID_X = 1 << 3,
    IR_NO_WORKGROUP_ID_Y = 1 << 4,
    IR_NO_WORKGROUP_ID_Z = 1 << 5,
    IR_NO_DISPATCH_PTR = 1 << 6,
    IR_NO_DISPATCH_ID = 1 << 7,
    IR_NO_QUEUE_PTR = 1 << 8,
    IR_NO_IMPLICITARG_PTR = 1 << 9,
    IR_NO_HOSTCALL_PTR = 1 << 10,
    IR_NO_HEAP_PTR = 1 << 11,
    IR_NO_MULTIGRID_SYNC_ARG = 1 << 12,
    IR_NO_DEFAULT_QUEUE = 1 << 13,
    IR_NO_COMPLETION_ACTION = 1 << 14,
    IR_NO_LDS_KERNEL_ID = 1 << 15,
    IR_NO_CLUSTER_ID_X = 1 << 16,
    IR_NO_CLUSTER_ID_Y = 1 << 17,
    IR_NO_CLUSTER_ID_Z = 1 << 18,
} IrDeclinedInput;

/* "device-init" and "device-fini": kernels that the runtime starts when it loads and unloads the code. */
typedef enum { IR_KERNEL_NORMAL, IR_KERNEL_INIT, IR_KERNEL_FINI } IrKernelKind;

/* A kernel's argument as OpenCL C declared it, from the !kernel_arg_ lists. A text is empty if not given. */
typedef struct {
    String name;
    String type;
    String base_type;
    String access;     /* "none", "read_only", "write_only" or "read_write" */
    String qualifiers; /* any of "const", "restrict", "volatile" and "pipe", with spaces between */
} IrSourceArgument;

/* What a graphics front end has written for the PAL driver. The back end adds its own part. */
typedef struct {
    Location location;    /* NO_LOCATION if there is none */
    String message_pack;  /* !amdgpu.pal.metadata.msgpack */
    IndexArray registers; /* the older !amdgpu.pal.metadata: a register's number, its value, and so on */
} IrPalMetadata;
