/* The host's side of a launch, as ROCm's runtime plays it: printf, assert and malloc.
 *
 * The interpreter and the simulator each have a Host for a run, and tell it of every access to its window.
 * It trusts nothing that it reads there. */
#pragma once

#include "runtime/model/host/printed.h"
#include "runtime/model/host/window.h"

typedef enum {
    HOST_MISUSED, /* the code has broken the protocol */
    HOST_REFUSES, /* it asks for a service that is not modelled, or for more than a limit */
} HostFailure;

/* How the host reaches the machine that runs the code. */
typedef struct {
    void *state;
    /* At most 8 bytes of the window. */
    Scalar (*read)(void *state, uint64_t address, unsigned size);
    void (*write)(void *state, uint64_t address, unsigned size, Scalar value);
    /* Ends the run. */
    __attribute__((noreturn)) void (*fail)(void *state, HostFailure failure, const char *message);
} HostPort;

/* A printf whose words arrive in several hostcalls. */
typedef struct {
    ARRAY(Scalar) words;
    bool is_open;
} HostMessage;

/* Starts as `(Host){arena, port, formats, format_count}`. */
typedef struct Host {
    Arena *arena;
    HostPort port;
    const String *formats; /* of buffered printf, as amdhsa.printf spells them */
    uint32_t format_count;

    PrintedArray printed; /* in the order in which the host prints it */
    const char *guess;    /* if set, why another order of the waves, say, could give another outcome */

    uint64_t printed_bytes;
    uint64_t call_count, call_bytes; /* of printf_call, and the most that their records could take */
    Memory writers; /* for each word that can start a message, the work-item that stored it */
    bool doorbell_has_rung, has_been_polled, has_records;
    ARRAY(HostMessage) messages;
    IndexArray free_messages;
    uint32_t grid_meetings;
} Host;

/* Call it before the code reads or writes in the window. It fails if there is no such memory. */
void host_before_access(Host *host, uint64_t address, uint64_t size);
/* Call it after the code has written there. Gives whether that has opened the grid's barrier. */
bool host_after_store(Host *host, uint64_t address, uint64_t item);
/* The launch has ended well: prints what is in the printf buffer. */
void host_finish(Host *host);

/* The device library's function that makes room for a record in the printf buffer. The host plays it for code
 * that was not linked with that library. It gives 0 if the buffer is full. */
#define PRINTF_ALLOCATOR "__printf_alloc"
uint64_t host_allocate_record(Host *host, uint32_t size);

typedef struct {
    const Scalar *elements;
    unsigned width; /* of an element */
    String string;  /* for %s */
} PrintfArgument;

/* Prints a call of OpenCL's printf that no compiler has made into a record. Each argument suits its
 * conversion. */
void printf_call(Host *host, uint64_t item, String format, const PrintfArgument *arguments, uint32_t count);

/* ---- For the host's own files ---- */

__attribute__((format(printf, 3, 4))) _Noreturn void host_fail(Host *host, HostFailure failure,
                                                               const char *format, ...);
static inline Scalar host_read(Host *host, uint64_t address, unsigned size)
{
    return host->port.read(host->port.state, address, size);
}

static inline void host_write(Host *host, uint64_t address, unsigned size, uint64_t bits)
{
    host->port.write(host->port.state, address, size, scalar_exact(bits));
}

/* These two give bits that steer the host, so any doubt in them makes the outcome a guess. */
uint64_t host_decide(Host *host, Scalar value);
uint64_t host_read_number(Host *host, uint64_t address, unsigned size);
uint64_t host_writer(Host *host, uint64_t address);

/* hostcall.c: answers every packet that is ready. */
void hostcall_serve(Host *host);

/* heap.c. A block's address is 0 if there is no room. */
uint64_t heap_allocate(Host *host, uint64_t size);
void heap_free(Host *host, uint64_t address);
bool heap_has_block(Host *host, uint64_t address, uint64_t size);

/* printf.c. The first prints a hostcall's message, and gives what printf returns. */
Scalar printf_message(Host *host, uint64_t item, const Scalar *words, uint32_t count);
void printf_buffer(Host *host);
