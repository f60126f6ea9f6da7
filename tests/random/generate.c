/* SPDX-License-Identifier: MIT */

#include <string.h>

#include "tests/harness/test.h"

#include "program.h"

enum phase {
   PHASE_NONE,
   PHASE_OWN,
   PHASE_READ,
   PHASE_ATOMIC
};
enum jumps {
   JUMPS_NONE,
   JUMPS_UNIFORM,
   JUMPS_ANY
};

/* What may be generated at a point of the kernel. */
struct scope {
   struct program *program;
   /* All of a group's work-items get here together. */
   bool converged;
   enum phase phase;
   enum jumps jumps;
   unsigned loops, uniform_counters;
   int largest_counters[MAX_LOOPS];
};

static const struct type uint_type = {32, 1};

/* Sums are computed in the first four. */
static const struct int_type int_types[] = {
   {"int", 32, true},   {"uint", 32, false}, {"long", 64, true},    {"ulong", 64, false},
   {"uchar", 8, false}, {"char", 8, true},   {"ushort", 16, false}, {"short", 16, true},
};

static unsigned
below(unsigned count)
{
   return test_random() % count;
}

static bool
one_in(unsigned count)
{
   return below(count) == 0;
}

#define PICK(...) \
   ((const int[]){__VA_ARGS__}[below(sizeof((const int[]){__VA_ARGS__}) / sizeof(int))])

static struct type
random_scalar(const struct program *program)
{
   return program->richness || one_in(8) ? (struct type){PICK(32, 32, 32, 32, 8, 16, 64), 1}
                                         : uint_type;
}

static struct type
random_type(const struct program *program, bool may_have_three)
{
   struct type type = random_scalar(program);
   if (one_in(program->richness ? 4 : 12))
      type.width = PICK(2, 4, 4, 8, may_have_three ? 3 : 2);
   return type;
}

static struct node *
new_node(const struct scope *scope, enum node_kind kind, struct type type)
{
   struct program *program = scope->program;
   CHECK(program->num_nodes < MAX_NODES);
   struct node *node = &program->nodes[program->num_nodes++];
   node->kind = kind;
   node->type = type;
   return node;
}

static struct node *
constant(const struct scope *scope, struct type type, uint64_t number)
{
   struct node *node = new_node(scope, EXPR_CONSTANT, type);
   node->number = number;
   return node;
}

static struct node *
convert(const struct scope *scope, struct node *from, struct type type)
{
   if (from->type.bits == type.bits && from->type.width == type.width)
      return from;

   struct node *node = new_node(scope, EXPR_CONVERT, type);
   node->a = from;
   node->number = below(from->type.width);
   node->flag = one_in(3);
   return node;
}

static enum atom
random_atom(const struct scope *scope, bool uniform)
{
   if (scope->loops && one_in(3)) {
      unsigned depth = below(scope->loops);
      if (!uniform || scope->uniform_counters & BITFIELD_BIT(depth))
         return ATOM_COUNTER + depth;
   }
   if (scope->program->knows_groups && one_in(2))
      return uniform ? below(ATOM_LOCAL_X) : PICK(ATOM_GROUP_X, ATOM_LOCAL_X, ATOM_LOCAL_INDEX);
   return uniform ? ATOM_ARGUMENT
                  : PICK(ATOM_GLOBAL_X, ATOM_GLOBAL_X, ATOM_GLOBAL_Y, ATOM_ITEM, ATOM_ARGUMENT);
}

static struct affine
random_affine(const struct scope *scope, bool uniform, int end)
{
   struct affine affine = {.type = &int_types[PICK(0, 0, 0, 1, 1, 2, 3)]};
   affine.cast = one_in(4) ? &int_types[below(ARRAY_SIZE(int_types))] : affine.type;
   for (unsigned i = 0, count = 1 + below(NUM_TERMS); i < count; i++) {
      affine.atoms[i] = random_atom(scope, uniform);
      affine.factors[i] = PICK(1, 1, 1, 1, 1, 1, 2, 3, 4, 8, 16, 33, -1, -1, -2);
   }

   /* Near where an index wraps, or leaves its array. */
   int near = (int)below(40);
   int edge = PICK(0, 0, 0, 128, 256, end, end, 32768, 65536);
   affine.offset = one_in(2) ? (int)below(3) : edge - near;
   if (!affine.type->is_signed && one_in(12))
      affine.offset = INT32_MAX - near;
   return affine;
}

static int64_t
largest_atom(const struct scope *scope, enum atom atom)
{
   const struct program *program = scope->program;

   switch (atom) {
   case ATOM_ARGUMENT:
      return program->argument;
   case ATOM_GROUP_X:
      return (int64_t)(program->global[0] / program->local[0]) - 1;
   case ATOM_LOCAL_SIZE:
      return (int64_t)program->local[0];
   case ATOM_LOCAL_X:
      return (int64_t)program->local[0] - 1;
   case ATOM_LOCAL_INDEX:
      return program->group_size - 1;
   case ATOM_GLOBAL_X:
   case ATOM_GLOBAL_Y:
      return (int64_t)(program->global[atom - ATOM_GLOBAL_X] +
                       program->offset[atom - ATOM_GLOBAL_X]) -
             1;
   case ATOM_ITEM:
      return (program->has_barriers ? program->items : program->limit) - 1;
   default:
      return scope->largest_counters[atom - ATOM_COUNTER];
   }
}

/* Moves an index that needs no guard up against one end of its array, if it fits. */
static bool
fit_between_ends(const struct scope *scope, struct affine *affine, int end)
{
   int64_t least = 0, most = 0;
   for (unsigned i = 0; i < NUM_TERMS; i++) {
      int64_t reach = affine->factors[i] * largest_atom(scope, affine->atoms[i]);
      *(reach < 0 ? &least : &most) += reach;
   }

   int64_t room = end - 1 - (most - least), gap = below(4);
   if (room < gap)
      return false;
   affine->offset = (int)((one_in(2) ? gap : room - gap) - least);
   affine->cast = affine->type;
   return true;
}

static bool
is_in_scope(const struct scope *scope, const struct affine *affine)
{
   bool in_scope = affine->type;
   for (unsigned i = 0; i < NUM_TERMS; i++)
      in_scope &= affine->atoms[i] < ATOM_COUNTER + scope->loops;
   return in_scope;
}

/* Now and then it is next to the load before it, as the fields of a record are. */
static struct node *
affine_load(const struct scope *scope, bool uniform)
{
   struct program *program = scope->program;
   bool follows = !uniform && is_in_scope(scope, &program->last_index) && one_in(3);
   struct node *node =
      new_node(scope, EXPR_LOAD_AFFINE, follows ? uint_type : random_type(program, true));
   node->place = PLACE_INPUT;

   int end = (int)program_place_length(program, node);
   node->affine = follows ? program->last_index : random_affine(scope, uniform, end);
   if (!follows && !uniform && scope->loops && one_in(2)) {
      /* Each item walks along a row of its own. */
      node->affine = (struct affine){
         node->affine.type,
         node->affine.cast,
         {ATOM_ITEM, ATOM_COUNTER + scope->loops - 1},
         {PICK(1, 5, 16, 40), 1},
      };
   }
   node->flag = one_in(3) || !fit_between_ends(scope, &node->affine, end);
   program->last_index = node->affine;
   return node;
}

static struct node *expression(const struct scope *scope, struct type type, bool uniform,
                               int depth);

static struct node *
condition(const struct scope *scope, bool uniform, int depth)
{
   if (depth > 0 && one_in(4)) {
      struct node *node = new_node(scope, PICK(EXPR_AND, EXPR_OR), uint_type);
      node->a = condition(scope, uniform, depth - 1);
      node->b = condition(scope, uniform, depth - 1);
      return node;
   }

   struct node *node = new_node(scope, PICK(EXPR_LESS, EXPR_LESS, EXPR_EQUAL), uint_type);
   struct type type = random_scalar(scope->program);
   node->flag = one_in(2);
   node->a = expression(scope, type, uniform, depth);
   node->b = one_in(2) ? constant(scope, type, below(48)) : expression(scope, type, uniform, 0);
   if (node->kind == EXPR_EQUAL)
      node->number = PICK(1, 1, 3, 16, 7); /* the bits that are compared */
   return node;
}

static struct node *
random_access(const struct scope *scope, enum node_kind kind, enum place place, bool uniform,
              int depth)
{
   const struct program *program = scope->program;
   struct node *node = new_node(scope, kind, uint_type);
   node->place = place;
   if (place == PLACE_VARIABLE) {
      /* The first variable is uniform, and the second is not. */
      node->variable = below(program->num_variables);
      if (uniform && !program->variables[node->variable].uniform)
         node->variable = 0;
      if (kind == STMT_STORE && !scope->converged && program->variables[node->variable].uniform)
         node->variable = 1;
      uniform |= kind == STMT_STORE && program->variables[node->variable].uniform;
      node->type = program->variables[node->variable].type;
   } else if (place == PLACE_INPUT) {
      node->type = random_type(program, true);
   } else if (place == PLACE_OUTPUT) {
      node->type = program->output_type;
   } else if (place == PLACE_SHARED_OWN || place == PLACE_SHARED_ANY) {
      node->type = program->shared_type;
   }

   if (program_place_length(program, node) > 1)
      node->a = expression(scope, uint_type, uniform, depth - 1);
   if (kind != EXPR_LOAD)
      node->b = expression(scope, node->type, uniform, depth);
   return node;
}

static struct node *
load(const struct scope *scope, bool uniform, int depth)
{
   if (scope->phase == PHASE_READ && one_in(2))
      return random_access(scope, EXPR_LOAD,
                           PICK(PLACE_SHARED_ANY, PLACE_SHARED_ANY, PLACE_SHARED_COUNTER), uniform,
                           depth);
   if (scope->phase == PHASE_OWN && !uniform && one_in(3))
      return random_access(scope, EXPR_LOAD, PLACE_SHARED_OWN, false, depth);
   if (one_in(scope->program->richness ? 3 : 2))
      return affine_load(scope, uniform);
   if (!uniform && one_in(8))
      return random_access(scope, EXPR_LOAD, PLACE_CURSOR, false, depth);
   enum place place = !uniform && one_in(10) ? PLACE_OUTPUT
                      : one_in(6)            ? PLACE_INPUT
                                             : PLACE_VARIABLE;
   return random_access(scope, EXPR_LOAD, place, uniform, depth);
}

static struct node *
leaf(const struct scope *scope, struct type type, bool uniform, int depth)
{
   if (one_in(7)) {
      uint64_t large = test_random() * UINT64_C(0x9e3779b97f4a7c15);
      return constant(scope, type, one_in(3) ? large : below(20));
   }
   if (depth >= 0 && !one_in(3))
      return convert(scope, load(scope, uniform, depth), type);

   struct affine affine = random_affine(scope, uniform, 0);
   struct node *node = new_node(scope, EXPR_AFFINE, (struct type){type.bits, 1});
   node->affine = affine;
   return convert(scope, node, type);
}

static struct node *
expression(const struct scope *scope, struct type type, bool uniform, int depth)
{
   uniform |= one_in(8);
   if (depth <= 0 || one_in(4))
      return leaf(scope, type, uniform, depth);

   struct node *node = new_node(scope, EXPR_OPERATOR, type);
   if (one_in(8)) {
      node->kind = EXPR_SELECT;
      node->a = condition(scope, uniform, 0);
      node->b = expression(scope, type, uniform, depth - 1);
      node->c = expression(scope, type, uniform, depth - 1);
      return node;
   }
   if (type.width > 1 && one_in(4)) {
      node->kind = EXPR_VECTOR;
      type.width = 1;
   }
   node->number = below(one_in(2) ? 7 : num_operators);
   node->a = expression(scope, type, uniform, depth - 1);
   node->b = expression(scope, type, uniform, depth - 1);
   return node;
}

static struct node *block(const struct scope *scope, int depth);

static struct node *
branch(const struct scope *outer, enum node_kind kind, int depth)
{
   struct scope scope = *outer;
   struct node *node = new_node(&scope, kind, uint_type);
   bool uniform = one_in(3);
   scope.converged &= uniform;
   if (kind == STMT_SWITCH) {
      node->a = expression(&scope, uint_type, uniform, 1);
      node->flag = one_in(2);
      scope.jumps = JUMPS_NONE;
   } else {
      node->a = condition(&scope, uniform, 1);
   }
   node->b = block(&scope, depth - 1);
   node->c = one_in(2) ? block(&scope, depth - 1) : NULL;
   return node;
}

static struct node *
loop(const struct scope *outer, int depth)
{
   struct scope scope = *outer;
   const struct program *program = scope.program;
   struct node *node = new_node(&scope, STMT_LOOP, uint_type);
   node->affine = (struct affine){&int_types[0], &int_types[0]};
   node->depth = scope.loops++;
   node->step = PICK(1, 1, 1, 2);
   node->number = !node->depth && one_in(3) ? MAX2(program->argument, 1) : 1 + below(6);
   node->flag = one_in(5);

   bool strided = one_in(5), uniform = !strided && one_in(2);
   if (strided) {
      bool in_group = program->knows_groups && one_in(2);
      node->affine.atoms[0] = in_group ? ATOM_LOCAL_INDEX : ATOM_ITEM;
      node->affine.factors[0] = 1;
      node->step = in_group ? program->group_size : program->items;
      node->number = 1 + below(3 * node->step);
   }

   /* A loop that work-items can leave one by one has no barrier. */
   scope.converged &= uniform && !one_in(3);
   scope.jumps = scope.converged ? JUMPS_UNIFORM : JUMPS_ANY;
   /* A do-while loop runs once wherever it starts. */
   int64_t start = node->affine.factors[0] * largest_atom(&scope, node->affine.atoms[0]);
   scope.largest_counters[node->depth] =
      (int)MAX2((int64_t)node->number - 1, node->flag ? start : 0);
   scope.uniform_counters |= scope.converged ? BITFIELD_BIT(node->depth) : 0;
   node->a = one_in(program->richness ? 2 : 4) ? condition(&scope, uniform, 1) : NULL;
   node->b = block(&scope, depth - 1);
   return node;
}

static struct node *
phase(const struct scope *outer, int depth)
{
   struct scope scope = *outer;
   if (one_in(4)) {
      struct node *node = new_node(&scope, STMT_FOLD, uint_type);
      node->a = expression(&scope, uint_type, true, 1);
      return node;
   }

   struct node *node = new_node(&scope, STMT_PHASE, uint_type);
   scope.phase = PICK(PHASE_OWN, PHASE_OWN, PHASE_READ, PHASE_READ, PHASE_ATOMIC);
   scope.jumps = JUMPS_NONE;
   node->b = block(&scope, depth - 1);
   return node;
}

/* A jump under a condition, or NULL if none is allowed. */
static struct node *
jump(const struct scope *scope)
{
   bool returns = scope->jumps == JUMPS_NONE || one_in(6);
   bool uniform = returns ? scope->program->has_barriers : scope->jumps == JUMPS_UNIFORM;
   if ((uniform && !scope->converged) || (returns && (scope->phase != PHASE_NONE || one_in(2))))
      return NULL;

   struct node *node = new_node(scope, STMT_IF, uint_type);
   node->a = condition(scope, uniform, 0);
   node->b = new_node(scope, returns ? STMT_RETURN : PICK(STMT_BREAK, STMT_CONTINUE), uint_type);
   return node;
}

static struct node *
store(const struct scope *scope)
{
   if (scope->phase == PHASE_OWN && one_in(2))
      return random_access(scope, STMT_STORE, PLACE_SHARED_OWN, false, 1);
   if (scope->phase == PHASE_ATOMIC && one_in(2))
      return random_access(scope, STMT_ATOMIC, PLACE_SHARED_COUNTER, false, 1);
   if (one_in(10)) {
      struct node *node = new_node(scope, STMT_SEEK, uint_type);
      node->a = one_in(2) ? expression(scope, uint_type, false, -1) : NULL;
      node->step = PICK(1, 1, 4, 100);
      return node;
   }
   if (one_in(20))
      return random_access(scope, STMT_ATOMIC, PLACE_COUNTER, false, 1);
   return random_access(scope, STMT_STORE, one_in(4) ? PLACE_OUTPUT : PLACE_VARIABLE, false,
                        PICK(1, 1, 2));
}

static struct node *
statement(const struct scope *scope, int depth)
{
   bool nests = depth > 0 && scope->program->num_nodes < MAX_NODES / 16;
   bool may_meet = scope->program->has_barriers && scope->converged && scope->phase == PHASE_NONE;
   if (nests && may_meet && one_in(3))
      return phase(scope, depth);
   if (nests && scope->loops < MAX_LOOPS && one_in(3))
      return loop(scope, depth);
   if (nests && one_in(3))
      return branch(scope, one_in(6) ? STMT_SWITCH : STMT_IF, depth);

   struct node *node = one_in(scope->loops ? 4 : 8) ? jump(scope) : NULL;
   return node ? node : store(scope);
}

static struct node *
block(const struct scope *scope, int depth)
{
   struct node *first = NULL, **link = &first;
   for (unsigned count = 1 + below(3); count; count--) {
      *link = statement(scope, depth);
      link = &(*link)->next;
   }
   return first;
}

static void
choose_sizes(struct program *program)
{
   program->dimensions = PICK(1, 1, 1, 2, 2, 3);
   program->items = program->group_size = 1;
   bool has_offset = one_in(5);
   for (unsigned i = 0; i < 3; i++) {
      bool used = i < program->dimensions;
      unsigned local = i ? PICK(1, 2, 3, 4) : PICK(1, 3, 4, 7, 8, 16, 16, 17, 24, 32, 50, 64, 128);
      local = used && program->group_size * local <= 256 ? local : 1;
      unsigned groups = used ? 1 + below(i ? 2 : 5) : 1;
      while (groups > 1 && program->items * local * groups > MAX_ITEMS / 2)
         groups--;

      program->local[i] = local;
      program->global[i] = (size_t)local * groups;
      program->offset[i] = used && has_offset ? PICK(1, 5, 120, 250, 65530) : 0;
      program->group_size *= local;
      program->items *= local * groups;
   }
   if (!program->knows_groups)
      program->group_size = 1;
   program->limit = one_in(2) ? program->items : program->items - below(MIN2(program->items, 20));
}

unsigned
program_place_length(const struct program *program, const struct node *node)
{
   switch (node->place) {
   case PLACE_VARIABLE:
      return program->variables[node->variable].length;
   case PLACE_INPUT:
      return INPUT_BYTES / type_size(node->type);
   case PLACE_OUTPUT:
      return program->slots;
   case PLACE_CURSOR:
   case PLACE_SHARED_OWN:
      return 1;
   case PLACE_SHARED_ANY:
      return program->group_size;
   default:
      return NUM_COUNTERS;
   }
}

void
program_generate(struct program *program)
{
   memset(program, 0, sizeof(*program));
   program->richness = PICK(0, 0, 1, 2);
   program->has_barriers = one_in(3);
   program->knows_groups = program->has_barriers || one_in(2);
   program->argument = (int)below(40);
   program->slots = PICK(1, 1, 2, 3, 4);
   program->slots_adjacent = one_in(2);
   program->output_type = random_type(program, false);
   program->shared_type = random_type(program, false);
   choose_sizes(program);

   program->num_variables = 2 + below(1 + program->richness * (MAX_VARIABLES - 2) / 2);
   for (unsigned i = 0; i < program->num_variables; i++) {
      struct variable *variable = &program->variables[i];
      variable->type = random_type(program, true);
      variable->length = one_in(5) ? 2 + below(MAX_LENGTH - 1) : 1;
      variable->uniform = i == 0 || (i > 1 && one_in(6));
   }

   const struct scope scope = {.program = program, .converged = true};
   struct node **link = &program->body;
   for (unsigned i = 0, count = 2 + below(2 + 3 * program->richness);
        i < count + program->num_variables; i++) {
      if (i < count) {
         *link = statement(&scope, i < program->richness ? 0 : 2 + (int)program->richness);
      } else {
         *link = new_node(&scope, STMT_HASH, uint_type);
         (*link)->variable = i - count;
      }
      link = &(*link)->next;
   }
}
