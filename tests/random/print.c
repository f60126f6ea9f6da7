/* SPDX-License-Identifier: MIT */

#include <inttypes.h>
#include <stdarg.h>

#include "program.h"

struct printer {
   const struct program *program;
   FILE *out;
   int indent;
};

static const char *const atom_names[NUM_ATOMS] = {
   "argument",
   "get_group_id(0)",
   "get_local_size(0)",
   "get_local_id(0)",
   "lid",
   "get_global_id(0)",
   "get_global_id(1)",
   "item",
   "i0",
   "i1",
   "i2",
};

static void print_expression(struct printer *p, const struct node *node);
static void print_block(struct printer *p, const struct node *first);

static void
print_type(struct printer *p, struct type type, char form)
{
   const char *name = type.bits == 8    ? "char"
                      : type.bits == 16 ? "short"
                      : type.bits == 32 ? "int"
                                        : "long";
   fprintf(p->out, "%s%s", form == 'T' || form == 'E' ? "u" : "", form == 'F' ? "float" : name);
   if (type.width > 1 && form != 'E')
      fprintf(p->out, "%u", type.width);
}

static void
print_affine(struct printer *p, const struct affine *affine)
{
   const char *type = affine->type->name;
   fprintf(p->out, "(%s)(", affine->cast->name);
   for (unsigned i = 0; i < NUM_TERMS && affine->factors[i]; i++) {
      fprintf(p->out, "(%s)%s", type, atom_names[affine->atoms[i]]);
      fprintf(p->out, affine->factors[i] == 1 ? " + " : " * %d + ", affine->factors[i]);
   }
   fprintf(p->out, "%d)", affine->offset);
}

/* Besides the operators' escapes: $c is the third child, $A the affine index, $E the component
 * type, $u an argument, $B and $C are the children as blocks, and $n starts a line.
 */
static void
emit(struct printer *p, const struct node *node, const char *text, ...)
{
   va_list args;
   va_start(args, text);
   for (; *text; text++) {
      if (*text != '$') {
         fputc(*text, p->out);
         continue;
      }

      switch (*++text) {
      case 'a':
      case 'b':
      case 'c':
         print_expression(p, *text == 'a' ? node->a : *text == 'b' ? node->b : node->c);
         break;
      case 'B':
      case 'C':
         print_block(p, *text == 'B' ? node->b : node->c);
         break;
      case 'A':
         print_affine(p, &node->affine);
         break;
      case 'P':
         fputs(type_size(node->type) < 4 && node->type.width == 1 ? "(uint)" : "", p->out);
         break;
      case 'm':
         fputc('(', p->out);
         print_type(p, node->type, 'T');
         fprintf(p->out, ")%u", node->type.bits - 1);
         break;
      case 'n':
         fprintf(p->out, "\n%*s", 3 * p->indent, "");
         break;
      case 'u':
         fprintf(p->out, "%u", va_arg(args, unsigned));
         break;
      default:
         print_type(p, node->type, *text);
      }
   }
   va_end(args);
}

static void
print_index(struct printer *p, const struct node *node)
{
   if (node->kind == EXPR_LOAD_AFFINE)
      emit(p, node, "$A");
   else
      emit(p, node, node->a ? "(int)($a % $u)" : "0", program_place_length(p->program, node));
}

static void
print_place(struct printer *p, const struct node *node)
{
   const struct program *program = p->program;
   const char *end = "]";

   switch (node->place) {
   case PLACE_VARIABLE:
      emit(p, node, node->a ? "v$u[" : "v$u", node->variable);
      if (!node->a)
         return;
      break;
   case PLACE_INPUT:
      emit(p, node, node->type.width == 3 ? "vload3(" : "((global const $T *)in)[");
      end = node->type.width == 3 ? ", (global const $E *)in)" : end;
      break;
   case PLACE_OUTPUT:
      emit(p, node, program->slots_adjacent ? "out[item * $u + " : "out[item + $u * ",
           program->slots_adjacent ? program->slots : program->limit);
      break;
   case PLACE_CURSOR:
      emit(p, node, "(*cursor)");
      return;
   case PLACE_SHARED_OWN:
      emit(p, node, "shared[lid]");
      return;
   case PLACE_SHARED_ANY:
      emit(p, node, "shared[");
      break;
   default:
      emit(p, node, node->place == PLACE_COUNTER ? "counters[" : "shared_counters[");
   }
   print_index(p, node);
   emit(p, node, end);
}

static bool
needs_limit_guard(const struct program *program, const struct node *node)
{
   return node->place == PLACE_OUTPUT && program->has_barriers && program->limit < program->items;
}

static void
print_load(struct printer *p, const struct node *node)
{
   bool limited = needs_limit_guard(p->program, node);
   if (limited || node->flag)
      emit(p, node, "($T)");
   if (limited) {
      emit(p, node, "(item < $u ? ", p->program->limit);
   } else if (node->flag) {
      emit(p, node, node->affine.cast->is_signed ? "($A >= 0 && " : "(");
      emit(p, node, "$A < $u ? ", program_place_length(p->program, node));
   }
   print_place(p, node);
   if (limited || node->flag)
      emit(p, node, " : ($T)0)");
}

static void
print_conversion(struct printer *p, const struct node *node)
{
   struct node from = {.a = node->a, .type = node->a->type};
   bool whole = from.type.width == node->type.width;
   emit(p, node, whole ? "convert_$T(" : "($T)(($E)");
   emit(p, &from, node->flag ? "as_$S($a)" : "($a)");
   emit(p, node, whole || from.type.width == 1 ? ")" : ".s$u)", (unsigned)node->number);
}

static void
print_components(struct printer *p, const struct node *node)
{
   emit(p, node, "($T)(");
   for (unsigned i = 0; i < node->type.width; i++) {
      fputs(i ? ", " : "", p->out);
      if (node->kind == EXPR_VECTOR && !node->removed)
         emit(p, node, i % 2 ? "$b" : "$a");
      else
         fprintf(p->out, "%" PRIu64 "u", constant_component(node, i));
   }
   fputc(')', p->out);
}

static void
print_expression(struct printer *p, const struct node *node)
{
   struct node operands = *node;
   operands.type = node->a ? node->a->type : node->type;

   switch (node->removed ? EXPR_CONSTANT : node->kind) {
   case EXPR_AFFINE:
      emit(p, node, "($T)$A");
      break;
   case EXPR_CONVERT:
      print_conversion(p, node);
      break;
   case EXPR_OPERATOR:
      emit(p, node, "($T)(");
      emit(p, node, operators[node->number].text);
      emit(p, node, ")");
      break;
   case EXPR_SELECT:
      emit(p, node, "($T)($a ? $b : $c)");
      break;
   case EXPR_LOAD:
   case EXPR_LOAD_AFFINE:
      print_load(p, node);
      break;
   case EXPR_LESS:
      emit(p, &operands, node->flag ? "(($S)$a < ($S)$b)" : "($a < $b)");
      break;
   case EXPR_EQUAL:
      emit(p, node, "((($a ^ $b) & $u) == 0)", (unsigned)node->number);
      break;
   case EXPR_AND:
   case EXPR_OR:
      emit(p, node, node->kind == EXPR_AND ? "($a && $b)" : "($a || $b)");
      break;
   default:
      print_components(p, node);
   }
}

static void
print_loop(struct printer *p, const struct node *node)
{
   unsigned i = node->depth, end = node->number;
   if (node->flag) {
      emit(p, node, "{$nint i$u = $A;$ndo $B while ((i$u += $u) < $u", i, i, node->step, end);
      emit(p, node, node->a ? " && $a);$n}" : ");$n}");
   } else {
      bool is_argument = end == (unsigned)p->program->argument;
      emit(p, node,
           is_argument ? "for (int i$u = $A; i$u < argument" : "for (int i$u = $A; i$u < $u", i, i,
           end);
      emit(p, node, node->a ? " && $a" : "");
      emit(p, node, "; i$u += $u) $B", i, node->step);
   }
}

static void
print_hash(struct printer *p, const struct node *node)
{
   const struct variable *variable = &p->program->variables[node->variable];
   emit(p, node, "for (int k = 0; k < $u; k++) sums[item] = sums[item] * 31", variable->length);
   for (unsigned c = 0; c < variable->type.width; c++) {
      emit(p, node, variable->length > 1 ? " + $uul * v$u[k]" : " + $uul * v$u", 2 * c + 1,
           node->variable);
      emit(p, node, variable->type.width > 1 ? ".s$u" : "", c);
   }
   emit(p, node, ";");
}

static void
print_statement(struct printer *p, const struct node *node)
{
   switch (node->kind) {
   case STMT_STORE:
      emit(p, node, needs_limit_guard(p->program, node) ? "if (item < $u) " : "",
           p->program->limit);
      print_place(p, node);
      emit(p, node, " = $b;");
      break;
   case STMT_SEEK:
      if (node->a)
         emit(p, node, "cursor = words + $a % $u;", INPUT_WORDS);
      else
         emit(p, node, "if (cursor < words + $u) cursor += $u;", INPUT_WORDS - node->step,
              node->step);
      break;
   case STMT_ATOMIC:
      emit(p, node, "atomic_add(&");
      print_place(p, node);
      emit(p, node, ", $b);");
      break;
   case STMT_IF:
      emit(p, node, node->c ? "if ($a) $B else $C" : "if ($a) $B");
      break;
   case STMT_SWITCH:
      emit(p, node, "switch ($a % 4) {$ncase 0:$ncase 2: $B");
      emit(p, node, node->flag ? "$ncase 1: $C$n}" : " break;$ncase 1: $C$n}");
      break;
   case STMT_LOOP:
      print_loop(p, node);
      break;
   case STMT_PHASE:
      emit(p, node, "$B$nbarrier(CLK_LOCAL_MEM_FENCE);");
      break;
   case STMT_FOLD:
      emit(p, node, "{$nint s = $a % $u;$nif (lid < s) shared[lid] += shared[lid + s];",
           p->program->group_size / 2 + 1);
      emit(p, node, "$nbarrier(CLK_LOCAL_MEM_FENCE);$n}");
      break;
   case STMT_HASH:
      print_hash(p, node);
      break;
   default:
      emit(p, node,
           node->kind == STMT_BREAK    ? "break;"
           : node->kind == STMT_RETURN ? "return;"
                                       : "continue;");
   }
}

static void
print_statements(struct printer *p, const struct node *first)
{
   for (const struct node *node = first; node; node = node->next) {
      if (!node->removed) {
         emit(p, node, "$n");
         print_statement(p, node);
      }
   }
}

static void
print_block(struct printer *p, const struct node *first)
{
   fputc('{', p->out);
   p->indent++;
   print_statements(p, first);
   p->indent--;
   emit(p, NULL, "$n}");
}

static void
print_linear_id(struct printer *p, const char *name, bool global)
{
   fprintf(p->out, "\n   int %s = ", name);
   for (unsigned i = 0; i < p->program->dimensions; i++) {
      if (i)
         emit(p, NULL, global ? " + get_global_size($u) * (" : " + get_local_size($u) * (", i - 1);
      emit(p, NULL, global ? "get_global_id($u)" : "get_local_id($u)", i);
      emit(p, NULL, global && p->program->offset[i] ? " - get_global_offset($u)" : "", i);
   }
   fprintf(p->out, "%.*s;", p->program->dimensions - 1, "))");
}

static void
print_declarations(struct printer *p)
{
   const struct program *program = p->program;
   for (unsigned i = 0; i < program->num_variables; i++) {
      const struct variable *variable = &program->variables[i];
      emit(p, &(struct node){.type = variable->type},
           variable->length > 1 ? "$n$T v$u[$u] = {($T)0};" : "$n$T v$u = 0;", i, variable->length);
   }

   emit(p, NULL, "$nglobal const uint *words = (global const uint *)in, *cursor = words + item;");
   if (program->has_barriers) {
      emit(p, &(struct node){.type = program->shared_type},
           "$nlocal $T shared[$u];$nlocal uint shared_counters[$u];$nshared[lid] = ($E)lid;"
           "$nfor (int k = lid; k < $u; k += $u) shared_counters[k] = 0;"
           "$nbarrier(CLK_LOCAL_MEM_FENCE);",
           program->group_size, NUM_COUNTERS, NUM_COUNTERS, program->group_size);
   } else if (program->limit < program->items) {
      emit(p, NULL, "$nif (item >= $u) return;", program->limit);
   }
}

void
program_print(const struct program *program, size_t output_start, FILE *out)
{
   struct printer printer = {program, out, 1}, *p = &printer;
   for (unsigned i = 0; i < program->dimensions; i++) {
      fprintf(out, "// global size %zu, local size %zu, offset %zu\n", program->global[i],
              program->knows_groups ? program->local[i] : 0, program->offset[i]);
   }
   emit(p, &(struct node){.type = program->output_type},
        "kernel void k(global const uchar *in, global $T *out, global ulong *sums,\n"
        "              global uint *counters, int argument /* $u */)\n{$nout += $u;",
        program->argument, (unsigned)output_start);
   print_linear_id(p, "item", true);
   print_linear_id(p, "lid", false);
   print_declarations(p);
   print_statements(p, program->body);
   fputs("\n}\n", out);
}
