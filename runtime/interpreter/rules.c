/* Which rule gives each opcode and intrinsic its meaning. */
#include "runtime/interpreter/assembly.h"
#include "runtime/interpreter/calls.h"
#include "runtime/interpreter/cdna_rules.h"
#include "runtime/interpreter/expanded_rules.h"
#include "runtime/interpreter/floats.h"
#include "runtime/interpreter/matrix_gfx12.h"
#include "runtime/interpreter/resources.h"
#include "runtime/interpreter/shader_rules.h"
#include "runtime/interpreter/wave_rules.h"

typedef struct {
    Rule *rule;
    WaveRule *wave_rule;
    bool by_element;
} Row;

static void run_unknown(Machine *m, const Step *step)
{
    machine_stop(m, ENDING_UNSUPPORTED, "the interpreter lacks llvm.%s",
                 ir_intrinsic_name(step->value->intrinsic));
}

// clang-format off
#define ELEMENT(rule) {rule, NULL, true}
#define LANE(rule) {rule, NULL, false}
#define WAVE(rule) {NULL, rule, false}
#define INTEGER ELEMENT(rule_integer)
#define FLOAT ELEMENT(rule_float)

static const Row rows[IR_OPCODE_COUNT + IR_INTRINSIC_COUNT] = {
#include "runtime/interpreter/rules/arithmetic.def"
#include "runtime/interpreter/rules/assembly.def"
#include "runtime/interpreter/rules/calls.def"
#include "runtime/interpreter/rules/cdna4.def"
#include "runtime/interpreter/rules/expanded.def"
#include "runtime/interpreter/rules/generic.def"
#include "runtime/interpreter/rules/instructions.def"
#include "runtime/interpreter/rules/mfma.def"
#include "runtime/interpreter/rules/rdna4.def"
#include "runtime/interpreter/rules/refused.def"
#include "runtime/interpreter/rules/resources.def"
#include "runtime/interpreter/rules/shader.def"
#include "runtime/interpreter/rules/small_floats.def"
#include "runtime/interpreter/rules/wave.def"
#include "runtime/interpreter/rules/wmma.def"
};
// clang-format on

bool interpreter_has_intrinsic(IrIntrinsic intrinsic)
{
    const Row *row = &rows[IR_OPCODE_COUNT + intrinsic];
    return row->rule || row->wave_rule;
}

void choose_rule(Step *step)
{
    const IrValue *value = step->value;
    bool is_external = value->op == IR_CALL && is_plain_outside_call(value);
    Row row = is_external ? (Row)LANE(rule_external) : rows[step->operation.code];
    if (step->operation.code == CALL(ldexp) || step->operation.code == CALL(powi))
        step->operation.integer_bits = ir_type_scalar(value->operands[1]->type)->bits;
    step->rule = row.rule;
    step->wave_rule = row.rule || row.wave_rule ? row.wave_rule : run_unknown;
    bool gives_pair = value->op == IR_INTRINSIC && value->type->kind == IR_TYPE_STRUCT;
    step->elements = row.by_element ? step->result.leaves / (gives_pair ? 2 : 1) : 1;
}
