/* SPDX-License-Identifier: MIT */

/* Runs a program's work-items in lock-step, one group at a time. */

#include <stdlib.h>
#include <string.h>

#include "tests/harness/test.h"

#include "program.h"

#define MAX_GROUP_SIZE 256
#define MAX_TYPE_SIZE  (MAX_WIDTH * sizeof(uint64_t))

struct value {
   uint64_t at[MAX_WIDTH];
};

struct item {
   int64_t atoms[NUM_ATOMS];
   size_t cursor;
   uint8_t variables[MAX_VARIABLES][MAX_LENGTH * MAX_TYPE_SIZE];

   /* STMT_BREAK, STMT_CONTINUE or STMT_RETURN while such a jump is under way, else 0. */
   enum node_kind jump;
};

struct mask {
   bool at[MAX_GROUP_SIZE];
};

struct group {
   const struct program *program;
   void *const *buffers;
   struct item items[MAX_GROUP_SIZE];
   uint8_t shared[MAX_GROUP_SIZE * MAX_TYPE_SIZE];
   uint32_t counters[NUM_COUNTERS];
};

static struct value
load(const uint8_t *address, struct type type)
{
   struct value value = {0};
   for (size_t i = 0; address && i < type.width; i++)
      memcpy(&value.at[i], address + i * type.bits / 8, type.bits / 8);
   return value;
}

static void
store(uint8_t *address, struct type type, struct value value)
{
   for (size_t i = 0; address && i < type.width; i++)
      memcpy(address + i * type.bits / 8, &value.at[i], type.bits / 8);
}

static void
add_to(uint8_t *address, struct type type, struct value value)
{
   struct value old = load(address, type);
   for (unsigned i = 0; i < type.width; i++)
      value.at[i] += old.at[i];
   store(address, type, value);
}

static uint64_t
cast_to(uint64_t value, const struct int_type *type)
{
   return type->is_signed ? (uint64_t)sign_extend(value, type->bits) : wrap_to(value, type->bits);
}

static uint64_t
affine_value(const struct item *item, const struct affine *affine)
{
   int64_t sum = affine->offset;
   for (unsigned i = 0; i < NUM_TERMS; i++)
      sum += item->atoms[affine->atoms[i]] * affine->factors[i];
   return cast_to(cast_to(sum, affine->type), affine->cast);
}

static struct value evaluate(struct group *group, struct item *item, const struct node *node);

static uint64_t
scalar(struct group *group, struct item *item, const struct node *node)
{
   return evaluate(group, item, node).at[0];
}

/* NULL where the kernel has a guard that fails. */
static uint8_t *
address_of(struct group *group, struct item *item, const struct node *node)
{
   const struct program *program = group->program;
   uint64_t length = program_place_length(program, node), id = item->atoms[ATOM_ITEM];
   uint64_t index = node->kind == EXPR_LOAD_AFFINE ? affine_value(item, &node->affine)
                    : node->a                      ? scalar(group, item, node->a) % length
                                                   : 0;
   size_t size = type_size(node->type);

   switch (node->place) {
   case PLACE_VARIABLE:
      return item->variables[node->variable] + index * size;
   case PLACE_INPUT:
      CHECK(index < length || node->flag);
      return index < length ? (uint8_t *)group->buffers[BUFFER_INPUT] + index * size : NULL;
   case PLACE_CURSOR:
      return (uint8_t *)group->buffers[BUFFER_INPUT] + item->cursor * size;
   case PLACE_OUTPUT:
      index = program->slots_adjacent ? id * length + index : id + program->limit * index;
      return id < program->limit ? (uint8_t *)group->buffers[BUFFER_OUTPUT] + index * size : NULL;
   case PLACE_SHARED_OWN:
      return group->shared + item->atoms[ATOM_LOCAL_INDEX] * size;
   case PLACE_SHARED_ANY:
      return group->shared + index * size;
   case PLACE_SHARED_COUNTER:
      return (uint8_t *)&group->counters[index];
   default:
      return (uint8_t *)group->buffers[BUFFER_COUNTERS] + index * size;
   }
}

static uint64_t
component(const struct node *node, const struct value *a, const struct value *b, unsigned i)
{
   unsigned bits = node->a->type.bits;

   switch (node->kind) {
   case EXPR_CONVERT: {
      uint64_t from = a->at[node->a->type.width == node->type.width ? i : node->number];
      return node->flag ? (uint64_t)sign_extend(from, bits) : from;
   }
   case EXPR_VECTOR:
      return (i % 2 ? b : a)->at[0];
   case EXPR_LESS:
      return node->flag ? sign_extend(a->at[0], bits) < sign_extend(b->at[0], bits)
                        : a->at[0] < b->at[0];
   case EXPR_EQUAL:
      return ((a->at[0] ^ b->at[0]) & node->number) == 0;
   case EXPR_AND:
      return a->at[0] && b->at[0];
   case EXPR_OR:
      return a->at[0] || b->at[0];
   default:
      return operators[node->number].apply(a->at[i], b->at[i], bits);
   }
}

static struct value
evaluate(struct group *group, struct item *item, const struct node *node)
{
   struct value result = {0};

   switch (node->removed ? EXPR_CONSTANT : node->kind) {
   case EXPR_CONSTANT:
      for (unsigned i = 0; i < node->type.width; i++)
         result.at[i] = constant_component(node, i);
      return result;
   case EXPR_AFFINE:
      result.at[0] = wrap_to(affine_value(item, &node->affine), node->type.bits);
      return result;
   case EXPR_SELECT:
      return evaluate(group, item, scalar(group, item, node->a) ? node->b : node->c);
   case EXPR_LOAD:
   case EXPR_LOAD_AFFINE:
      return load(address_of(group, item, node), node->type);
   default: {
      struct value a = evaluate(group, item, node->a);
      struct value b = node->b ? evaluate(group, item, node->b) : a;
      for (unsigned i = 0; i < node->type.width; i++)
         result.at[i] = wrap_to(component(node, &a, &b, i), node->type.bits);
      return result;
   }
   }
}

static void
hash_variable(struct group *group, const struct item *item, unsigned index)
{
   const struct variable *variable = &group->program->variables[index];
   uint64_t *sum = (uint64_t *)group->buffers[BUFFER_SUMS] + item->atoms[ATOM_ITEM];
   for (size_t k = 0; k < variable->length; k++) {
      struct value value =
         load(item->variables[index] + k * type_size(variable->type), variable->type);
      *sum *= 31;
      for (unsigned c = 0; c < variable->type.width; c++)
         *sum += (2 * c + 1) * value.at[c];
   }
}

static void
fold_shared(struct group *group, struct item *item, const struct node *node)
{
   struct type type = group->program->shared_type;
   uint64_t half = scalar(group, item, node->a) % (group->program->group_size / 2 + 1);
   uint64_t own = item->atoms[ATOM_LOCAL_INDEX];
   if (own < half) {
      add_to(group->shared + own * type_size(type), type,
             load(group->shared + (own + half) * type_size(type), type));
   }
}

/* Does the item's part of a statement. Bit 0 of the result sends it into b, and bit 1 into c. */
static unsigned
step(struct group *group, struct item *item, const struct node *node)
{
   switch (node->kind) {
   case STMT_STORE:
      store(address_of(group, item, node), node->type, evaluate(group, item, node->b));
      return 0;
   case STMT_SEEK:
      if (node->a)
         item->cursor = scalar(group, item, node->a) % INPUT_WORDS;
      else if (item->cursor + node->step < INPUT_WORDS)
         item->cursor += node->step;
      return 0;
   case STMT_ATOMIC:
      add_to(address_of(group, item, node), node->type, evaluate(group, item, node->b));
      return 0;
   case STMT_IF:
      return scalar(group, item, node->a) ? 1 : 2;
   case STMT_SWITCH: {
      uint64_t choice = scalar(group, item, node->a) % 4;
      return choice == 3 ? 0 : choice == 1 ? 2 : node->flag ? 3 : 1;
   }
   case STMT_LOOP:
      item->atoms[ATOM_COUNTER + node->depth] = (int64_t)affine_value(item, &node->affine);
      return 1;
   case STMT_PHASE:
      return 1;
   case STMT_FOLD:
      fold_shared(group, item, node);
      return 0;
   case STMT_HASH:
      hash_variable(group, item, node->variable);
      return 0;
   default:
      item->jump = node->kind;
      return 0;
   }
}

static void execute(struct group *group, const struct node *first, const struct mask *mask);

static bool
goes_round(struct group *group, struct item *item, const struct node *node, bool first)
{
   int64_t *counter = &item->atoms[ATOM_COUNTER + node->depth];
   bool left = item->jump == STMT_BREAK || item->jump == STMT_RETURN;
   item->jump = item->jump == STMT_RETURN ? STMT_RETURN : 0;
   *counter += first ? 0 : node->step;
   return !left && ((first && node->flag) || (*counter < (int64_t)node->number &&
                                              (!node->a || scalar(group, item, node->a))));
}

static void
execute_loop(struct group *group, const struct node *node, struct mask *mask)
{
   for (bool first = true, any = true; any; first = false) {
      any = false;
      for (unsigned i = 0; i < group->program->group_size; i++) {
         mask->at[i] = mask->at[i] && goes_round(group, &group->items[i], node, first);
         any |= mask->at[i];
      }
      if (any)
         execute(group, node->b, mask);
   }
}

static void
execute(struct group *group, const struct node *first, const struct mask *mask)
{
   for (const struct node *node = first; node; node = node->next) {
      if (node->removed)
         continue;

      struct mask into_b = {0}, into_c = {0};
      unsigned any = 0;
      for (unsigned i = 0; i < group->program->group_size; i++) {
         struct item *item = &group->items[i];
         unsigned route = mask->at[i] && !item->jump ? step(group, item, node) : 0;
         into_b.at[i] = route & 1;
         into_c.at[i] = route & 2;
         any |= route;
      }

      if (node->kind == STMT_LOOP) {
         execute_loop(group, node, &into_b);
      } else if (any) {
         execute(group, node->b, &into_b);
         execute(group, node->c, &into_c);
      }
   }
}

static void
start_item(struct group *group, size_t group_index, size_t local_index)
{
   const struct program *program = group->program;
   size_t local_id[3], group_id[3], id[3];
   for (size_t i = 0, groups = group_index, items = local_index; i < 3; i++) {
      size_t size = program->knows_groups ? program->local[i] : 1;
      local_id[i] = items % size;
      group_id[i] = groups % (program->global[i] / size);
      id[i] = group_id[i] * size + local_id[i];
      items /= size;
      groups /= program->global[i] / size;
   }

   size_t linear = id[0] + program->global[0] * (id[1] + program->global[1] * id[2]);
   group->items[local_index] = (struct item){
      .atoms[ATOM_ARGUMENT] = program->argument,
      .atoms[ATOM_GROUP_X] = (int64_t)group_id[0],
      .atoms[ATOM_LOCAL_SIZE] = (int64_t)program->local[0],
      .atoms[ATOM_LOCAL_X] = (int64_t)local_id[0],
      .atoms[ATOM_LOCAL_INDEX] = (int64_t)local_index,
      .atoms[ATOM_GLOBAL_X] = (int64_t)(id[0] + program->offset[0]),
      .atoms[ATOM_GLOBAL_Y] = (int64_t)(id[1] + program->offset[1]),
      .atoms[ATOM_ITEM] = (int64_t)linear,
      .cursor = linear,
      .jump = linear < program->limit || program->has_barriers ? 0 : STMT_RETURN,
   };

   struct value own;
   for (unsigned c = 0; c < MAX_WIDTH; c++)
      own.at[c] = local_index;
   store(group->shared + local_index * type_size(program->shared_type), program->shared_type, own);
}

void
program_interpret(const struct program *program, void *const buffers[NUM_BUFFERS])
{
   struct group *group = test_alloc(sizeof(*group));
   group->program = program;
   group->buffers = buffers;
   struct mask all;
   memset(&all, true, sizeof(all));

   for (unsigned index = 0; index < program->items / program->group_size; index++) {
      memset(group->counters, 0, sizeof(group->counters));
      for (unsigned i = 0; i < program->group_size; i++)
         start_item(group, index, i);
      execute(group, program->body, &all);
   }
   free(group);
}
