/* SPDX-License-Identifier: MIT */

#include "expr.h"

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util.h"

/* Ordered by the number of operands. */
enum {
   OP_CONST,
   OP_INDEX,
   OP_NEG,
   OP_FLOOR,
   OP_SQRT,
   OP_EQ,
   OP_LT,
   OP_ADD,
   OP_SUB,
   OP_MUL,
   OP_DIV,
   OP_MOD,
   OP_POW,
   OP_MIN,
   OP_MAX,
   OP_UP,
   OP_RAND,
   OP_IF,
};

static const struct {
   const char *token;
   int op, level;
} operators[] = {
   {"==", OP_EQ, 0}, {"<", OP_LT, 0},  {"+", OP_ADD, 1}, {"-", OP_SUB, 1},
   {"*", OP_MUL, 2}, {"/", OP_DIV, 2}, {"%", OP_MOD, 2}, {"^", OP_POW, 3},
};

static const struct {
   const char *name;
   int op;
} functions[] = {
   {"floor", OP_FLOOR}, {"sqrt", OP_SQRT}, {"min", OP_MIN}, {"max", OP_MAX},
   {"up", OP_UP},       {"rand", OP_RAND}, {"if", OP_IF},
};

static unsigned
num_operands(int op)
{
   return (op >= OP_NEG) + (op >= OP_EQ) + (op >= OP_IF);
}

bool
scan_token(const char **text, const char *token)
{
   *text += strspn(*text, " \t\r");
   if (strncmp(*text, token, strlen(token)) != 0)
      return false;
   *text += strlen(token);
   return true;
}

void
scan_expect(const char **text, const char *token)
{
   if (!scan_token(text, token))
      fail("header: expected '%s' at '%s'", token, *text);
}

bool
scan_name(const char **text, char name[NAME_SIZE])
{
   const char *start = *text + strspn(*text, " \t\r"), *end = start;

   if (isdigit((unsigned char)*start))
      return false;
   while (isalnum((unsigned char)*end) || *end == '_')
      end++;
   if (end - start >= NAME_SIZE)
      fail("header: name too long at '%s'", start);

   snprintf(name, NAME_SIZE, "%.*s", (int)(end - start), start);
   *text = end;
   return end > start;
}

void
scope_define(struct scope *scope, const char *name, double value)
{
   if (scope->count == ARRAY_SIZE(scope->entries))
      fail("header: too many names");
   snprintf(scope->entries[scope->count].name, sizeof(scope->entries[0].name), "%s", name);
   scope->entries[scope->count++].value = value;
}

static double
scope_lookup(const struct scope *scope, const char *name)
{
   for (unsigned i = scope->count; i--;) {
      if (!strcmp(scope->entries[i].name, name))
         return scope->entries[i].value;
   }
   fail("header: unknown name '%s'", name);
}

static void
emit(struct expr *expr, int op, double value)
{
   if (expr->count == ARRAY_SIZE(expr->steps))
      fail("header: expression too long");
   expr->steps[expr->count].op = op;
   expr->steps[expr->count++].value = value;
}

static void parse_level(struct expr *expr, const char **text, const struct scope *scope, int level);

static void
parse_call(struct expr *expr, const char **text, const struct scope *scope, const char *name)
{
   for (unsigned f = 0; f < ARRAY_SIZE(functions); f++) {
      if (strcmp(functions[f].name, name) != 0)
         continue;
      for (unsigned left = num_operands(functions[f].op); left--;) {
         parse_level(expr, text, scope, 0);
         scan_expect(text, left ? "," : ")");
      }
      emit(expr, functions[f].op, 0);
      return;
   }
   fail("header: unknown function '%s'", name);
}

static void
parse_operand(struct expr *expr, const char **text, const struct scope *scope)
{
   char name[NAME_SIZE];

   if (scan_token(text, "-")) {
      parse_level(expr, text, scope, 3);
      emit(expr, OP_NEG, 0);
   } else if (scan_token(text, "(")) {
      parse_level(expr, text, scope, 0);
      scan_expect(text, ")");
   } else if (!scan_name(text, name)) {
      char *end;
      emit(expr, OP_CONST, strtod(*text, &end));
      if (end == *text)
         fail("header: expected a value at '%s'", *text);
      *text = end;
   } else if (scan_token(text, "(")) {
      parse_call(expr, text, scope, name);
   } else if (!strcmp(name, "i")) {
      emit(expr, OP_INDEX, 0);
   } else {
      emit(expr, OP_CONST, scope_lookup(scope, name));
   }
}

/* Consumes operators that bind at least as tightly as level. */
static void
parse_level(struct expr *expr, const char **text, const struct scope *scope, int level)
{
   parse_operand(expr, text, scope);

   for (unsigned o = 0; o < ARRAY_SIZE(operators);) {
      if (operators[o].level >= level && scan_token(text, operators[o].token)) {
         parse_level(expr, text, scope, operators[o].level + 1);
         emit(expr, operators[o].op, 0);
         o = 0;
      } else {
         o++;
      }
   }
}

void
expr_parse(struct expr *expr, const char **text, const struct scope *scope)
{
   expr->count = 0;
   parse_level(expr, text, scope, 0);
}

/* A scrambled 64-bit linear congruence, mapped to [0, 1). */
static double
uniform(uint64_t *state)
{
   *state = *state * 0xd1342543de82ef95ull + 1;
   uint64_t bits = (*state ^ (*state >> 31)) * 0x9e3779b97f4a7c15ull;
   return (int64_t)(bits >> 11) * 0x1p-53;
}

double
expr_eval(const struct expr *expr, double index, uint64_t *random)
{
   static double stack[ARRAY_SIZE(expr->steps)];
   double *v = stack, *top = stack;

   for (unsigned s = 0; s < expr->count; s++) {
      int op = expr->steps[s].op;

      v = top - num_operands(op);
      assert(v >= stack);
      top = v + 1;
      switch (op) {
      case OP_CONST:
         v[0] = expr->steps[s].value;
         break;
      case OP_INDEX:
         v[0] = index;
         break;
      case OP_NEG:
         v[0] = -v[0];
         break;
      case OP_FLOOR:
         v[0] = floor(v[0]);
         break;
      case OP_SQRT:
         v[0] = sqrt(v[0]);
         break;
      case OP_EQ:
         v[0] = v[0] == v[1];
         break;
      case OP_LT:
         v[0] = v[0] < v[1];
         break;
      case OP_ADD:
         v[0] += v[1];
         break;
      case OP_SUB:
         v[0] -= v[1];
         break;
      case OP_MUL:
         v[0] *= v[1];
         break;
      case OP_DIV:
         v[0] /= v[1];
         break;
      case OP_MOD:
         v[0] -= floor(v[0] / v[1]) * v[1];
         break;
      case OP_POW:
         v[0] = pow(v[0], v[1]);
         break;
      case OP_MIN:
         v[0] = fmin(v[0], v[1]);
         break;
      case OP_MAX:
         v[0] = fmax(v[0], v[1]);
         break;
      case OP_UP:
         v[0] = ceil(v[0] / v[1]) * v[1];
         break;
      case OP_RAND:
         v[0] += (v[1] - v[0]) * uniform(random);
         break;
      case OP_IF:
         v[0] = v[0] ? v[1] : v[2];
         break;
      }
   }
   return expr->count ? *v : 0;
}
