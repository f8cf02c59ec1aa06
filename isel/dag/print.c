/* The DAG as text, one node a line:  t7: i32 = add t5, t6 => v_add_nc_u32 ; divergent, VGPR */
#include "ir/spelling.h"
#include "isel/dag/dag.h"

static void print_type(Text *out, DagType type)
{
    static const char names[][6] = {"f16", "bf16", "f32", "f64", "v2i16", "v2f16"};
    if (type == TYPE_NONE)
        text_put(out, "ch");
    else if (dag_is_integer(type))
        text_format(out, "i%u", type);
    else if (type < TYPE_TUPLE)
        text_put(out, names[type - TYPE_F16]);
    else
        text_format(out, "v%ui32", dag_word_count(type));
}

static void print_register(Text *out, Operand operand)
{
    if (operand.kind == OPERAND_VIRTUAL)
        text_format(out, operand.part ? " %%%u.sub%u" : " %%%u", operand.index, operand.part);
    else if (operand.kind == OPERAND_PHYSICAL && (operand.index < REG_VCC_LO || operand.index >= REG_VGPR0))
        text_format(out, " $%cgpr%u", operand.index < REG_VGPR0 ? 's' : 'v', operand.index % REG_VGPR0);
}

static void print_details(Text *out, const DagNode *node)
{
    switch (node->op) {
    case DAG_CONSTANT:
        text_format(out, node->immediate < 0x10000 ? " %llu" : " 0x%llx",
                    (unsigned long long)node->immediate);
        break;
    case DAG_PART: text_format(out, " %u of", (unsigned)node->immediate); break;
    case DAG_SYMBOL: text_format(out, " %u", (unsigned)node->immediate); break;
    case DAG_COPY_FROM_HOME:
    case DAG_COPY_TO_HOME: print_register(out, node->home->operand); break;
    case DAG_COPY_FROM_REG:
    case DAG_COPY_TO_REG: print_register(out, operand_physical((unsigned)node->immediate, 1)); break;
    case DAG_ICMP: text_format(out, " %s", ir_integer_predicate_words[node->detail]); break;
    case DAG_FCMP: text_format(out, " %s", ir_float_predicate_words[node->detail]); break;
    case DAG_LOAD:
    case DAG_STORE:
    case DAG_ATOMIC:
        text_format(out, " (%u bytes at %+lld, addrspace %u)", node->memory.size, (long long)node->immediate,
                    node->memory.space);
        break;
    default: break;
    }
    if (node->source != TYPE_NONE) {
        text_char(out, ' ');
        print_type(out, node->source);
    }
}

void dag_print_node(Text *out, const DagNode *node)
{
    static const char names[DAG_OP_COUNT][16] = {
#define NODE(name, text, properties) text,
#include "isel/dag/nodes.def"
#undef NODE
    };
    text_format(out, "t%u: ", node->id);
    print_type(out, node->type);
    text_format(out, " = %s",
                node->op == DAG_MACHINE ? instruction_table[node->opcode].mnemonic : names[node->op]);
    print_details(out, node);
    for (unsigned i = 0; i < node->count; i++)
        text_format(out, "%s t%u", i ? "," : "", node->operands[i]->id);
    if (node->chain)
        text_format(out, " after t%u", node->chain->id);
}

static bool has_facts(const DagNode *node)
{
    return node->type != TYPE_NONE && node->op != DAG_CONSTANT && node->op != DAG_UNDEF;
}

void dag_print_facts(Text *out, const DagNode *node)
{
    const char *bank = !node->facts.per_lane ? "SGPR" : node->type == TYPE_I1 ? "lane mask" : "VGPR";
    if (has_facts(node))
        text_format(out, "%s, %s", node->facts.divergent ? "divergent" : "uniform", bank);
}

void dag_print_line(Text *out, const DagNode *node)
{
    dag_print_node(out, node);
    if (node->selected)
        text_format(out, " => %s", instruction_info(&node->selected->machine)->mnemonic);
    text_put(out, has_facts(node) ? " ; " : "");
    dag_print_facts(out, node);
}

void dag_print(Text *out, const Dag *dag)
{
    ARRAY_EACH (i, dag->nodes) {
        text_put(out, "  ");
        dag_print_line(out, dag->nodes.items[i]);
        text_char(out, '\n');
    }
}
