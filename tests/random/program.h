/* SPDX-License-Identifier: MIT */

/* A random kernel, as a tree that can be printed as OpenCL C and interpreted.
 *
 * It has no undefined behaviour and no race. Values are unsigned, and signed arithmetic is small.
 * A work-item owns its slots of the output. Local memory is touched only in phases, which end in a
 * barrier and have one way of sharing each. So running all work-items in lock-step gives the one
 * right answer.
 */

#ifndef TREFOIL_RANDOM_PROGRAM_H
#define TREFOIL_RANDOM_PROGRAM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "util/macros.h"

#define INPUT_BYTES   65536
#define INPUT_WORDS   (INPUT_BYTES / 4)
#define MAX_NODES     4096
#define MAX_VARIABLES 8
#define MAX_LENGTH    9
#define MAX_WIDTH     8
#define MAX_LOOPS     3
#define MAX_ITEMS     1024
#define NUM_TERMS     3
#define NUM_COUNTERS  16

struct type {
   unsigned bits;
   unsigned width;
};

enum atom {
   ATOM_ARGUMENT,
   ATOM_GROUP_X,
   ATOM_LOCAL_SIZE,
   ATOM_LOCAL_X,
   ATOM_LOCAL_INDEX,
   ATOM_GLOBAL_X,
   ATOM_GLOBAL_Y,
   ATOM_ITEM,
   ATOM_COUNTER, /* plus the loop's depth */
   NUM_ATOMS = ATOM_COUNTER + MAX_LOOPS,
};

struct int_type {
   const char *name;
   unsigned bits;
   bool is_signed;
};

/* A sum computed in one type and cast to another, as people write array indices. */
struct affine {
   const struct int_type *type, *cast;
   enum atom atoms[NUM_TERMS];
   int factors[NUM_TERMS];
   int offset;
};

enum place {
   PLACE_VARIABLE,
   PLACE_INPUT,
   PLACE_CURSOR,
   PLACE_OUTPUT,
   PLACE_SHARED_OWN,
   PLACE_SHARED_ANY,
   PLACE_SHARED_COUNTER,
   PLACE_COUNTER,
};

/* With the meaning of a, b and c. A statement list is linked by next. */
enum node_kind {
   EXPR_CONSTANT,
   EXPR_AFFINE,
   EXPR_CONVERT,     /* component number of a, or all if the widths agree */
   EXPR_VECTOR,      /* a and b in turn */
   EXPR_OPERATOR,    /* operators[number] on a and b */
   EXPR_SELECT,      /* a ? b : c */
   EXPR_LOAD,        /* place[a % length] */
   EXPR_LOAD_AFFINE, /* input[affine], guarded if flag is set */
   EXPR_LESS,        /* a < b, signed if flag is set */
   EXPR_EQUAL,
   EXPR_AND,
   EXPR_OR,

   STMT_STORE,  /* place[a % length] = b */
   STMT_SEEK,   /* points the cursor at word a of the input, or moves it on by step */
   STMT_ATOMIC, /* place[a % length] += b */
   STMT_IF,     /* if (a) b else c */
   STMT_SWITCH, /* on a % 4, to b and c, falling through if flag is set */
   STMT_LOOP,   /* b, from affine while the counter is below number and a holds; do-while if flag */
   STMT_BREAK,
   STMT_CONTINUE,
   STMT_RETURN,
   STMT_PHASE, /* b, then a barrier */
   STMT_FOLD,  /* items below a % group size add one above to their own, then a barrier */
   STMT_HASH,  /* mixes a variable into the item's sum */
};

struct node {
   enum node_kind kind;
   struct type type;
   struct node *a, *b, *c, *next;
   enum place place;
   unsigned variable;
   uint64_t number;
   unsigned step, depth;
   bool flag;
   struct affine affine;

   /* A reduction has taken the statement out, or made the expression 1. */
   bool removed;
};

struct variable {
   struct type type;
   unsigned length;
   bool uniform;
};

struct program {
   size_t global[3], local[3], offset[3];
   unsigned dimensions, items, group_size;
   bool knows_groups, has_barriers;
   int argument;

   /* Small kernels of one type get the widest code. */
   unsigned richness;
   struct affine last_index;

   /* Items from the limit on have no output, and return at once unless there are barriers. */
   unsigned limit, slots;
   bool slots_adjacent;
   struct type output_type, shared_type;

   struct variable variables[MAX_VARIABLES];
   unsigned num_variables;

   struct node *body;
   struct node nodes[MAX_NODES];
   unsigned num_nodes;
};

/* The kernel's buffers, in the order of its arguments. */
enum buffer {
   BUFFER_INPUT,
   BUFFER_OUTPUT,
   BUFFER_SUMS,
   BUFFER_COUNTERS,
   NUM_BUFFERS
};

struct binary_operator {
   /* $a and $b are operands, $T is their type, $S its signed form, $F its float form, and $m the
    * mask of a shift. $P keeps a narrow scalar from being promoted to int.
    */
   const char *text;
   uint64_t (*apply)(uint64_t a, uint64_t b, unsigned bits);
};

extern const struct binary_operator operators[];
extern const unsigned num_operators;

static inline uint64_t
wrap_to(uint64_t value, unsigned bits)
{
   return value & BITFIELD64_MASK(bits);
}

static inline int64_t
sign_extend(uint64_t value, unsigned bits)
{
   return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static inline unsigned
type_size(struct type type)
{
   return type.bits / 8 * type.width;
}

static inline uint64_t
constant_component(const struct node *node, unsigned component)
{
   return node->removed ? 1 : wrap_to(node->number * (2 * component + 1), node->type.bits);
}

static inline size_t
program_output_size(const struct program *program)
{
   return (size_t)program->limit * program->slots * type_size(program->output_type);
}

/* The number of elements that an index into the node's place can reach. */
unsigned program_place_length(const struct program *program, const struct node *node);

/* Draws on test_random(). */
void program_generate(struct program *program);

/* The kernel's output starts this many elements into its buffer. */
void program_print(const struct program *program, size_t output_start, FILE *out);

void program_interpret(const struct program *program, void *const buffers[NUM_BUFFERS]);

#endif
