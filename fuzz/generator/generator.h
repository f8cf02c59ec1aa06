/* What the parts of the generator share.
 *
 * A function's graph is planned first (graph.c). Its blocks are then filled in order (body.c) with statements
 * that take their operands from a pool of the values so far (pool.c). Last, each value that nothing has used
 * is stored or mixed into a checksum (observe.c).
 *
 * C leaves the order of a call's arguments open, so at most one of them may make a random choice. */
#pragma once

#include "fuzz/generate.h"

/* What is known of a value. A result inherits its operands' traits. */
typedef enum {
    DIVERGENT = 1 << 0, /* meant to differ between lanes */
    JOINED = 1 << 1,    /* comes from a phi, so it may differ between lanes all the same */
    OPEN_NAN = 1 << 2,  /* a float whose bits are open if it is a NaN or a zero */
    LOOSE = 1 << 3, /* may be approximate, undef or poison: it must not steer, and only a store shows it */
    READ_ONLY = 1 << 4,  /* a pointer */
    MAY_CHANGE = 1 << 5, /* a pointer that, even if read-only, may lead to a window that others write */
} Trait;

/* Every pointer in the pool is a window: it leads to this many initialized bytes with this alignment, which
 * belong to one work-item unless they are read-only. */
enum { WINDOW_SIZE = 64, WINDOW_ALIGNMENT = 16 };

enum { MAX_BLOCKS = 64, MAX_SUCCESSORS = 6, MAX_ITEMS = 96, SHARED_BYTES = 64 };

typedef struct {
    uint8_t traits;
    bool is_used;
    bool lives_long; /* it is observed as late as possible */
} Facts;

typedef struct {
    uint8_t header, last;
    bool is_counted; /* its trips are a constant, as in most real loops */
    const IrType *counter_type;
    uint64_t start, step;
} Loop;

typedef struct {
    uint8_t successors[MAX_SUCCESSORS], successor_count;
    const Loop *guard; /* if set, the first successor is taken only while this loop has trips left */
    enum { ENDS_PLAINLY, ENDS_IN_SWITCH, ENDS_UNREACHABLE, ENDS_IN_TRAP } ending;
    uint64_t predecessors, dominators; /* bit sets */
} Node;

/* Blocks are numbered so that a loop is a range of them, and only edges to a loop's header go back. */
typedef struct {
    Node nodes[MAX_BLOCKS];
    Loop loops[MAX_BLOCKS];
    unsigned node_count, loop_count;
    unsigned exit; /* the last block on the main path */
    bool is_irreducible;
} Graph;

/* A function's call of itself. */
typedef struct {
    IrValue *depth;  /* its parameter; NULL if it is not recursive */
    IrValue *left;   /* how many more times it is to call itself */
    IrValue *call;   /* NULL so far */
    IrValue *stride; /* from its place for results to that of the next activation */
} Recursion;

/* The function that is being written. */
typedef struct {
    IrFunction *function;
    Graph graph;
    IrBlock *block;  /* where new instructions go: */
    IrValue *before; /* before this one, or at the end */
    ARRAY(Facts) facts;
    IrValueArray pool;
    bool may_converge;  /* the set of active lanes is well defined */
    bool is_convergent; /* it depends on that set */

    IrValue *item;                  /* the work-item's number in its group, or the lane's in its wave */
    IrValue *global_item;           /* unique in the launch */
    IrValue *data, *table, *shared; /* the pointer arguments, if it has them */
    IrValue *output; /* this work-item's place for results, of which `output_size` bytes are taken */
    uint32_t output_size;
    IrValueArray variables; /* allocas that hold one value each, as in unoptimised code */
    IrGlobal *lds;          /* the shared variable that it has opened last */
    uint32_t shared_lds;    /* a bit for each that it or a callee uses */
    Recursion recursion;
    unsigned lasting_allocas;             /* how often its dynamic allocas may run without being given back */
    IrValue *saved_stack, *scoped_window; /* of the scope that stack.c has open, if the first is set */
} Body;

typedef ARRAY(const IrType *) TypeArray;

/* Its parameters are windows, values, and the two below if it has them. */
typedef struct {
    IrFunction *function;
    const IrValue *output, *depth; /* its place for results, and the depth of its recursion */
    uint32_t output_size, shared_lds;
    bool is_convergent;
    TypeArray variable_arguments;
} Callee;

typedef struct {
    Genome genome;
    uint64_t draws;
    const Target *target;
    IrModule *module;
    Arena *arena;

    /* The mix. */
    IngredientSet ingredients;
    TypeArray scalars;
    IndexArray lengths, recipes;
    unsigned constant_percent, uniform_percent, store_percent;

    CallingConvention convention; /* of @f */
    uint32_t group_size[3];
    OperatingSystem system;
    FloatMode float_mode; /* the one that holds while the program runs */
    ARRAY(IrGlobal *) shared_lds;
    ARRAY(Callee) callees;
    IrGlobal *constructed; /* the variable that constructors change */

    Body *body;
    unsigned forbidden; /* the Traits that picked operands must lack */
} Generator;

static inline bool has(const Generator *g, Ingredient ingredient)
{
    return g->ingredients >> ingredient & 1;
}

static inline bool is_graphics(const Generator *g)
{
    return convention_is_shader(g->convention) || g->convention == CONVENTION_GFX;
}

/* ---- choice.c ---- */

uint32_t below(Generator *g, uint32_t bound);
bool chance(Generator *g, unsigned percent);
#define ONE_OF(g, Type, ...) (((Type[]){__VA_ARGS__})[below(g, COUNT_OF(((Type[]){__VA_ARGS__})))])
#define ANY_ITEM(g, array) ((array).items[below(g, (array).count)])

void choose_palette(Generator *g);
const IrType *any_scalar_type(Generator *g);
const IrType *any_type(Generator *g);
/* A vector of that many elements, or the scalar itself for a length of 0. */
const IrType *shaped(Generator *g, const IrType *scalar, uint32_t length);

static inline uint32_t length_of(const IrType *type)
{
    return type->kind == IR_TYPE_VECTOR ? type->count : 0;
}

/* ---- constant.c ---- */

/* The same bits in every element. */
IrValue *splat(Generator *g, const IrType *type, Uint128 bits);
IrValue *int32(Generator *g, uint32_t value);
/* Of any type. */
IrValue *zero_of(Generator *g, const IrType *type);
IrValue *any_constant(Generator *g, const IrType *type);
/* What follows the # in a recipe. */
IrValue *constant_of_kind(Generator *g, const IrType *type, String kind);

/* ---- pool.c ---- */

Facts *facts_of(Generator *g, const IrValue *value);
unsigned traits_of(Generator *g, const IrValue *value);
IrValue *with_traits(Generator *g, IrValue *value, unsigned traits);
IrValue *emit(Generator *g, IrOpcode op, const IrType *type, uint32_t count, IrValue *const *operands);
IrValue *emit_intrinsic(Generator *g, IrIntrinsic intrinsic, const IrType *type, uint32_t count,
                        IrValue *const *operands);
/* With room for `count` indices. */
IrValue *with_indices(Generator *g, IrValue *value, uint32_t count);
IrValue *emit_member(Generator *g, IrValue *aggregate, uint32_t index);
#define OPERANDS(...) COUNT_OF(((IrValue *[]){__VA_ARGS__})), ((IrValue *[]){__VA_ARGS__})

/* Lets later statements use it. */
void offer(Generator *g, IrValue *value);
/* A value from the pool whose type passes the test, or NULL. Unused ones come first. */
typedef bool TypeTest(const IrType *type, const void *argument);
IrValue *find(Generator *g, TypeTest *test, const void *argument);
/* The type of some value that waits for a use, or any other. Never a pointer. */
const IrType *promising_type(Generator *g);
/* These always succeed: by a conversion, or with a constant. */
IrValue *pick(Generator *g, const IrType *type);
IrValue *pick_variable(Generator *g, const IrType *type);
IrValue *pick_without(Generator *g, const IrType *type, unsigned traits);
/* Between integers, or between floats, of one shape. */
IrValue *resize(Generator *g, IrValue *value, const IrType *type);
/* As integers that hold no open bits. */
IrValue *bits_of(Generator *g, IrValue *value);

/* ---- recipe.c ---- */

/* Emits an expression in the language of recipes.def. The arguments are x, y, z and w. */
IrValue *build_with(Generator *g, const char *recipe, uint32_t count, IrValue *const *arguments);
#define BUILD(g, recipe, ...) build_with(g, recipe, OPERANDS(__VA_ARGS__))
void choose_recipes(Generator *g);
/* Whether a row of recipes.def has that operation. */
bool recipes_mention(const char *name);

/* ---- signature.c ---- */

/* The recipe for a call of an intrinsic that recipes.def lacks, or NULL if there is none. */
const char *any_plain_intrinsic(Generator *g);
/* As its row has it: "(I32, I32, K1)". */
const char *signature_text(IrIntrinsic intrinsic);

/* ---- Statements. One that does not fit the function emits nothing. ---- */

typedef void Statement(Generator *g);
Statement add_recipe;                                                /* recipe.c */
Statement add_vector_step, add_aggregate_step, add_reinterpretation; /* composite.c */
Statement add_load, add_store, add_round_trip, add_pointer, add_atomic, add_copy, add_exchange; /* memory.c */
Statement add_transposing_load;
Statement add_address, add_variable_access, add_run, add_lds_columns; /* layout.c */
Statement add_buffer_access, add_image_access, add_export;            /* resource.c */
Statement add_sample_with_derivatives;                                /* resource.c */
Statement add_denormal;                                               /* environment.c */
Statement add_sample_and_store;                                       /* quad.c */
Statement add_call, add_recursive_call;                               /* call.c */

/* ---- memory.c ---- */

IrValue *emit_element(Generator *g, const IrType *element, IrValue *pointer, IrValue *index);
IrValue *emit_offset(Generator *g, IrValue *pointer, IrValue *bytes);
IrValue *emit_load(Generator *g, const IrType *type, IrValue *pointer, uint32_t align);
IrValue *emit_store(Generator *g, IrValue *value, IrValue *pointer, uint32_t align);
IrValue *emit_alloca(Generator *g, const IrType *type, uint32_t align);
/* Fresh bytes among the work-item's results, or on the stack if the function has no place for results. */
IrValue *take_output(Generator *g, uint64_t size, uint32_t align);
const IrType *window_type(Generator *g);
IrGlobal *add_global(Generator *g, AddressSpace space, const IrType *type);
/* Stores to all of the window, and returns it. */
IrValue *initialized(Generator *g, IrValue *window);
void open_window(Generator *g, IrValue *window);
/* Fills the pool with the windows that the mix calls for. */
void open_windows(Generator *g);
/* NULL if there is none. Any space will do unless `type` is given. */
IrValue *find_window(Generator *g, const IrType *type, unsigned without);

/* ---- layout.c ---- */

/* A sum of scaled and extended values, as array subscripts are. It is within 2^33 of zero. */
IrValue *any_subscript(Generator *g);
void declare_variables(Generator *g);

/* ---- lds.c ---- */

void declare_shared_lds(Generator *g);
void open_lds_windows(Generator *g);
/* That work-item's window in `lds` of the function at hand. */
IrValue *lds_window(Generator *g, IrValue *item);

/* ---- quad.c ---- */

/* For a value that a helper lane may not get right. */
unsigned helper_traits(const Generator *g);
IrValue *quad_condition(Generator *g);
bool may_take_derivatives(const Generator *g);

/* ---- environment.c ---- */

void choose_environment(Generator *g);
void choose_attributes(Generator *g, IrFunction *function);
void choose_callee_linkage(Generator *g, IrSymbol *symbol);

/* ---- call.c ---- */

/* Before the function's blocks are filled, and after its values have been observed. */
void begin_recursion(Generator *g, IrValue *depth);
void finish_recursion(Generator *g);

/* ---- graph.c, body.c, observe.c, function.c ---- */

void plan_graph(Generator *g, Graph *graph, unsigned block_budget);
/* Goes on from the entry block, which has begun, and ends every block. */
void fill_blocks(Generator *g, unsigned statement_count);
/* Whether all lanes reach the block at hand, and only once. */
bool is_on_every_path(const Generator *g);
void observe_values(Generator *g);
/* With no parameters, result or body yet. */
IrFunction *add_function(Generator *g, String name, CallingConvention convention);
void declare_callee(Generator *g);
void add_callee(Generator *g, unsigned size);
void add_function_under_test(Generator *g, String name, unsigned size);
