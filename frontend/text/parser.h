/* The parser's state, and what its files offer each other.
 * The parser checks only what it needs to build the IR; the verifier checks the rest. */
#pragma once

#include "frontend/reader.h"
#include "frontend/text/lexer.h"
#include "ir/annotation.h"
#include "ir/intrinsic.h"
#include "ir/limits.h"
#include "support/names.h"

typedef struct Parser Parser;
typedef struct Alias Alias;
typedef struct NamedType NamedType;
typedef struct Refusal Refusal;
typedef struct TokenUse TokenUse;
typedef ARRAY(Token) TokenArray;

/* A module-level name. It may be used before it is defined, so each use makes the object that it needs. */
typedef struct {
    String name;
    bool defined;
    bool is_kept;
    bool is_renamed;        /* its definition spells it otherwise than the object will */
    bool is_named_as_value; /* other than by its definition or a call */
    Location definition;
    IrValue *address; /* when it is used or defined as a variable */
    Alias *alias;
    const Refusal *refusal; /* of its declaration */
    IrFunction *function;
    Location call_location;
    enum {
        CALLEE_FUNCTION,
        CALLEE_INTRINSIC,
        CALLEE_INSTRUCTION,
        CALLEE_ATOMIC,
        CALLEE_HINT,
        CALLEE_REGISTER,
        CALLEE_UNKNOWN
    } callee;
    IrIntrinsicName intrinsic; /* CALLEE_INTRINSIC */
    IrOpcode op;               /* CALLEE_INSTRUCTION */
    IrAtomicOperation atomic;  /* CALLEE_ATOMIC */
} Symbol;

/* A comdat changes no code, so only its name is checked. */
typedef struct {
    String name;
    Location location; /* where it is first named */
    bool defined;
} Comdat;

/* A block, with what the parser must know of it. */
typedef struct {
    IrBlock block;
    uint32_t last_phi;  /* the number of the last phi that has an entry for it */
    uint32_t phi_entry; /* the place of that entry */
} ParsedBlock;

/* A slot in the table of a function's names. */
typedef struct {
    uint64_t key; /* 0 if the slot is free */
    union {
        IrValue *value;
        ParsedBlock *block;
    };
} Local;

typedef struct {
    Local *slots;
    uint32_t capacity;
    uint32_t count;
    uint32_t undefined_count;
    uint64_t next_number;
} Locals;

/* Attribute groups and metadata usually come last in a file, so their uses wait until its end. */
typedef struct AttributeSet AttributeSet;
typedef struct {
    IrFunction *function;
    bool is_call; /* they are written on a call of the function */
    String group;
    const AttributeSet *set; /* known at once if the attributes are written on the function */
    uint32_t call;           /* the place of that call in `calls` */
} GroupUse;

/* An attachment has the one thing that it is attached to, and named metadata has none. */
typedef struct {
    const IrAnnotation *row;
    Location node;
    IrValue *instruction;
    IrFunction *function;
    IrGlobal *global;
} MetadataUse;

typedef struct {
    uint32_t number;
    Location text;
} NumberedNode;

/* A metadata tuple that is being read for a row. */
typedef struct {
    const IrAnnotation *row;
    Location location;
    ARRAY(Location) members;
} Tuple;

/* What follows a keyword. The syntax of its row says which member is set. */
typedef struct {
    uint64_t number;
    String text;
    const IrType *type;
    IrRange range;
} KeywordValue;

/* A function's attribute, with the numbers that its value stands for. */
typedef struct {
    const IrAnnotation *row; /* NULL for a string that has none */
    String text;
    uint32_t numbers[3];
    uint32_t count;
} Attribute;

typedef struct {
    Location location;
    IrLinkage linkage;
    Visibility visibility;
    bool dso_local;
} SymbolPrefix;

/* What a call says of its convention and of one argument. LLVM lets a declaration leave that out. */
typedef struct {
    uint32_t call; /* its place in `calls` */
    CallingConvention convention;
    uint32_t index;
    IrParameter parameter;
} CallAttribute;

/* The function type that a call has spelled out. */
typedef struct {
    bool is_given;
    bool is_variadic;
    uint32_t fixed_count;
} FunctionType;

typedef struct {
    uint32_t call; /* its place in `calls` */
    uint32_t fixed_count;
} VariadicCall;

/* A vector type or a number, with its text, so that meeting it again costs one comparison. */
typedef struct {
    String text;
    const IrType *type;
    IrValue *constant;
    uint64_t head;
} Phrase;

typedef struct {
    String name;
    uint64_t head;
    IrPlace place;
    const IrAnnotation *row;
} RecentAnnotation;

enum { ANNOTATION_CACHE_BITS = 6, NUMBER_CACHE_BITS = 8, PHRASE_BITS = 6, SYMBOL_CACHE_BITS = 6 };

/* It lives in the module arena, as do its tables. The scratch arena is reset after each function. */
struct Parser {
    Lexer lexer;
    Context *c;
    IrModule *module;
    bool is_lazy;        /* READ_LAZILY */
    bool keeps_promises; /* READ_WITH_PROMISES */
    bool is_late;        /* the module is finished, and a body is being read */
    FunctionType function_type;
    bool at_callee_type; /* a function type may stand here */
    unsigned depth;      /* of types and constants */

    /* The module's names. */
    NameTable *symbols;
    ARRAY(Symbol *) symbol_list;
    NameTable *types;
    Location type_search;                /* how far the search for named types has come */
    ARRAY(NamedType *) unfinished_types; /* those that are being read */
    NameTable *attribute_groups;
    NameTable *comdats;
    ARRAY(Comdat *) comdat_list;
    ARRAY(NumberedNode) nodes;

    /* What waits for the end of the file. */
    ARRAY(GroupUse) group_uses;
    ARRAY(AttributeSet *) refused_groups;
    ARRAY(MetadataUse) metadata_uses;
    IrValueArray calls; /* of functions */
    ARRAY(CallAttribute) call_attributes;
    ARRAY(VariadicCall) variadic_calls;
    ARRAY(Alias *) aliases;
    Token data_layout;

    /* Caches of what was looked up lately, by a hash of its text. */
    Phrase vector_types[1 << PHRASE_BITS];
    Phrase numbers[1 << NUMBER_CACHE_BITS];
    RecentAnnotation recent_annotations[1 << ANNOTATION_CACHE_BITS];
    Symbol *recent_symbols[1 << SYMBOL_CACHE_BITS];

    /* The function that is being read. */
    IrFunction *function;
    Locals locals;
    TokenArray parameter_names;
    ARRAY(TokenUse *) token_uses;
    uint32_t current_phi; /* phis are numbered from 1 */

    /* Stacks on which the parts of an instruction, a constant or a struct type are gathered. */
    IrValueArray values;
    IrBlockArray blocks;
    ARRAY(const IrType *) fields;
};

static inline String string_after(String text, size_t count)
{
    return (String){text.bytes + count, text.length - count};
}

/* type.c */
const IrType *parse_type_or_void(Parser *p);
const IrType *parse_type(Parser *p);
/* Passes a type without building it, so it may be one outside the subset. */
void parser_skip_type(Parser *p);
bool parser_has_address_space(uint64_t space);
/* Reads "addrspace(N)" if it is there. */
AddressSpace parse_address_space(Parser *p);
/* The same for a function or a call, whose space must be the flat one. */
void parse_code_address_space(Parser *p);
void parse_type_definition(Parser *p);
/* After a refusal that the parser goes on from. */
void parser_refuse_unfinished_types(Parser *p, const Refusal *refusal);
/* Refuses a type that is past a limit. */
const IrType *parser_check_type(Parser *p, const IrType *type, Location location);
/* Goes one level deeper into a type or constant; the caller lowers `depth` again. */
void parser_descend(Parser *p);

/* number.c */
bool number_from_digits(String text, int base, Uint128 *value);
Uint128 parse_number(Parser *p, const IrType *type);

/* value.c */
IrValue *parse_constant(Parser *p, const IrType *type);
uint32_t parse_flags(Parser *p, IrOpcode op);
/* What getelementptr gives for the operands from `first` to the top of the stack. */
const IrType *parser_address_type(Parser *p, uint32_t first);

static inline void parser_push(Parser *p, IrValue *value)
{
    ARRAY_PUSH(&p->c->module, p->values, value);
}

/* symbol.c */
Symbol *parser_symbol(Parser *p, const Token *name);
Symbol *parser_define_symbol(Parser *p, const Token *name);
IrValue *parser_use_global(Parser *p, const Token *name, const IrType *type);
IrValue *parser_address_of(Parser *p, Symbol *symbol, const Token *name, const IrType *type);
IrFunction *parser_function_of(Parser *p, Symbol *symbol);
void parser_check_symbols(Parser *p);

/* local.c. A NULL name stands for the next number. */
void parser_begin_locals(Parser *p, uint32_t expected_count);
IrValue *parser_use_value(Parser *p, const Token *name, const IrType *type);
/* Gives the value that stands for it from now on, which differs if it was used earlier. */
IrValue *parser_define_value(Parser *p, const Token *name, IrValue *value);
ParsedBlock *parser_use_block(Parser *p, const Token *name);
IrBlock *parser_define_block(Parser *p, const Token *name);
void parser_end_locals(Parser *p);

/* A value of this type: a name or a constant. */
static inline IrValue *parse_value(Parser *p, const IrType *type)
{
    if (p->lexer.token.kind != TOKEN_LOCAL)
        return parse_constant(p, type);
    IrValue *value = parser_use_value(p, &p->lexer.token, type);
    lexer_next(&p->lexer);
    return value;
}

/* Reads a value, and pushes it as the instruction's next operand. */
static inline void parse_operand(Parser *p, const IrType *type)
{
    parser_push(p, parse_value(p, type));
}

/* annotation.c */
/* NULL if the name has no row and may be ignored. Fails if it is refused. */
const IrAnnotation *parser_find_annotation(Parser *p, IrPlace place, const Token *name);
/* NULL, with nothing read, unless the token is a keyword of that place. */
const IrAnnotation *parser_accept_keyword(Parser *p, IrPlace place);
void parse_keyword_value(Parser *p, const IrAnnotation *row, KeywordValue *value);
Attribute parse_string_attribute(Parser *p, IrPlace place);
uint32_t parse_alignment(Parser *p);
/* For a row that reaches a switch with no case for it. */
_Noreturn void parser_fail_row(Parser *p, const IrAnnotation *row);

/* attribute.c */
CallingConvention parse_convention(Parser *p);
void parse_parameter_attributes(Parser *p, IrParameter *parameter);
void parse_result_attributes(Parser *p, IrParameter *result);
/* With no function or callee, they are only checked. */
void parse_function_attributes(Parser *p, IrFunction *function);
void parse_call_attributes(Parser *p, IrFunction *callee);
void parse_attribute_group(Parser *p);
void parser_apply_attributes(Parser *p);
/* After that: the IrDeclinedInput bits among the attributes of one use. */
uint32_t parser_declined_inputs(const GroupUse *use);
bool parser_says_no_builtin(const GroupUse *use);

/* promise.c */
/* A new promise: the earlier one, which may be NULL, and what this row says. */
const IrPromise *parser_add_promise(Parser *p, const IrPromise *earlier, const IrAnnotation *row,
                                    const KeywordValue *value);
void parser_set_promise(Parser *p, IrValue *instruction, const IrPromise *promise);
/* Appends a copy of the operand that carries the promise, and gives it. */
IrValue *parser_promise_operand(Parser *p, IrValue *operand, const IrPromise *promise, Location location);
void parser_assume(Parser *p, IrValue *condition, Location location);

/* linkage.c */
SymbolPrefix parse_symbol_prefix(Parser *p);
IrSymbol parser_make_symbol(Parser *p, SymbolPrefix prefix, String name, Location location);
/* Reads a section, a comdat, an alignment or the like. NULL if none is there. */
const IrAnnotation *parser_accept_suffix(Parser *p, IrSymbol *symbol, uint32_t *align);
void parse_function_suffixes(Parser *p, IrFunction *function);
bool parser_at_comdat_name(const Parser *p);
void parse_comdat_definition(Parser *p);
void parser_check_comdats(Parser *p);

/* target.c */
void parse_target(Parser *p);
void parser_check_target(Parser *p);

/* metadata.c */
/* Passes !0, !"text", !{...} or !DIThing(...). */
void parser_skip_node(Parser *p);
void parse_metadata_definition(Parser *p);
/* When all nodes are known. The functions below need it, and they move the lexer. */
void parser_index_nodes(Parser *p);
/* The tuple lives in the scratch arena. A member that is missing or of another kind is refused. */
Tuple parser_read_tuple(Parser *p, const IrAnnotation *row, Location node);
Tuple parser_tuple_member(Parser *p, const Tuple *tuple, uint32_t index);
String parser_string_member(Parser *p, const Tuple *tuple, uint32_t index);
const IrType *parser_type_of_member(Parser *p, const Tuple *tuple, uint32_t index);
Uint128 parser_number_member(Parser *p, const Tuple *tuple, uint32_t index, IrTypeKind kind);
uint32_t parser_integer_member(Parser *p, const Tuple *tuple, uint32_t index, uint32_t limit);
_Noreturn void parser_fail_shape(Parser *p, const IrAnnotation *row, Location location);

/* attachment.c */
/* Reads "!kind node". `use` has what it is attached to, or nothing if that has been dropped. */
void parse_attachment(Parser *p, MetadataUse use);
/* At the list that follows the name. */
void parser_note_named_metadata(Parser *p, const Token *name);
/* For the uses since it last ran. Resets the scratch arena. */
void parser_apply_metadata(Parser *p);

/* call.c. Gives NULL for a hint, which is dropped. */
IrValue *parse_call(Parser *p, Location location);
/* When all functions are known. */
void parser_finish_calls(Parser *p);

/* upgrade.c. The call's arguments are on the stack, and a name comes without "llvm.". */
String parser_upgrade_name(String name);
void parser_upgrade_arguments(Parser *p, IrIntrinsic intrinsic, uint32_t *align);
bool parser_find_old_atomic(String name, IrAtomicOperation *operation);
IrValue *parser_build_old_atomic(Parser *p, const Symbol *symbol, const IrType *type, Location location);

/* member.c */
IrValue *parse_extract_element(Parser *p, Location location);
IrValue *parse_insert_element(Parser *p, Location location);
IrValue *parse_shuffle(Parser *p, Location location);
IrValue *parse_member_access(Parser *p, IrOpcode op, Location location);

/* memory.c */
IrValue *parse_address(Parser *p, Location location);
IrValue *parse_alloca(Parser *p, Location location);
IrValue *parse_load(Parser *p, Location location);
IrValue *parse_store(Parser *p, Location location);
IrValue *parse_atomic_update(Parser *p, Location location);
IrValue *parse_compare_exchange(Parser *p, Location location);
IrValue *parse_fence(Parser *p, Location location);

/* instruction.c */
/* Both push an operand and give its type. The second reads a comma first. */
const IrType *parse_typed_operand(Parser *p);
const IrType *parse_next_operand(Parser *p);
/* An instruction that takes its operands off the stack. */
IrValue *parser_build(Parser *p, IrOpcode op, const IrType *type, Location location);
void parse_body(Parser *p);

/* Takes a comma if one is there. It leads to the list's next item, or else to the instruction's attachments.
 */
static inline bool parser_list_continues(Parser *p)
{
    return lexer_accept(&p->lexer, ',') && p->lexer.token.kind != TOKEN_METADATA;
}

/* module.c */
/* Passes a directive on the order of uses, which LLVM keeps for its own tests. False if none is there. */
bool parser_skip_use_order(Parser *p);
