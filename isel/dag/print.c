/* The DAG as text, one node a line:  t7: i32 = add t5, t6 => v_add_nc_u32 ; divergent, VGPR */
#include "ir/spelling.h"
#include "isel/dag/dag.h"

static void print_type(Text *out, DagType type)
{
    switch (type) {
    case TYPE_NONE: text_put(out, "ch"); break; /* LLVM's name: the node is only a link in the chain */
    case TYPE_F16: text_put(out, "f16"); break;
    case TYPE_BF16: text_put(out, "bf16"); break;
    case TYPE_F32: text_put(out, "f32"); break;
    case TYPE_F64: text_put(out, "f64"); break;
    case TYPE_V2I16: text_put(out, "v2i16"); break;
    case TYPE_V2F16: text_put(out, "v2f16"); break;
    default:
        if (dag_is_integer(type))
            text_format(out, "i%u", type);
        else
            text_format(out, "v%ui32", dag_word_count(type));
    }
}

static void print_register(Text *out, Operand operand)
{
    if (operand.kind == OPERAND_VIRTUAL) {
        text_format(out, " %%%u", operand.index);
        if (operand.part)
            text_format(out, ".sub%u", operand.part);
    } else if (operand.kind == OPERAND_PHYSICAL && operand.index >= REG_VGPR0) {
        text_format(out, " $vgpr%u", operand.index - REG_VGPR0);
    } else if (operand.kind == OPERAND_PHYSICAL && operand.index < REG_VCC_LO) {
        text_format(out, " $sgpr%u", operand.index);
    }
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
    case DAG_COPY_FROM_LIVE_OUT:
    case DAG_COPY_TO_LIVE_OUT: print_register(out, node->live_out->operand); break;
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

static const char *name_of(const DagNode *node)
{
    static const char names[DAG_OP_COUNT][16] = {
        [DAG_INVALID] = "an invalid node",
#define NODE(name, text, ...) [DAG_##name] = text,
#include "isel/dag/nodes.def"
#undef NODE
    };
    if (node->op == DAG_MACHINE && node->opcode != M_none)
        return instruction_table[node->opcode].mnemonic;
    return names[node->op];
}

void dag_print_node(Text *out, const DagNode *node)
{
    text_format(out, "t%u: ", node->id);
    print_type(out, node->type);
    text_format(out, " = %s", name_of(node));
    print_details(out, node);
    for (unsigned i = 0; i < node->count; i++)
        text_format(out, "%s t%u", i ? "," : "", node->operands[i]->id);
    if (node->chain)
        text_format(out, " after t%u", node->chain->id);
}

void dag_cannot_select(Context *c, Location origin, const DagNode *node)
{
    Text text = {.arena = &c->scratch};
    text_put(&text, name_of(node));
    print_details(&text, node);
    text_put(&text, " of type ");
    print_type(&text, node->type);
    diag_fail(c, DIAG_INTERNAL, origin, "cannot select %s", text_terminated(&text));
}

static bool has_bank(const DagNode *node)
{
    return node->type != TYPE_NONE && node->op != DAG_CONSTANT && node->op != DAG_UNDEF;
}

static const char *bank_name(const DagNode *node)
{
    if (!node->in_vector_bank)
        return "SGPR";
    return node->type == TYPE_I1 ? "lane mask" : "VGPR";
}

void dag_print_bank(Text *out, const DagNode *node)
{
    if (has_bank(node))
        text_format(out, "%s, %s", node->divergent ? "divergent" : "uniform", bank_name(node));
}

void dag_print_line(Text *out, const DagNode *node)
{
    dag_print_node(out, node);
    if (node->selected)
        text_format(out, " => %s", instruction_info(&node->selected->machine)->mnemonic);
    if (has_bank(node))
        text_put(out, " ; ");
    dag_print_bank(out, node);
}

void dag_print(Text *out, const Dag *dag)
{
    ARRAY_EACH (i, dag->nodes) {
        text_put(out, "  ");
        dag_print_line(out, dag->nodes.items[i]);
        text_char(out, '\n');
    }
}
