/* SPDX-License-Identifier: MIT */

/* The arithmetic expressions of case headers. */

#ifndef EXPR_H
#define EXPR_H

#include <stdbool.h>
#include <stdint.h>

#define NAME_SIZE 32

struct scope {
   unsigned count;
   struct {
      char name[NAME_SIZE];
      double value;
   } entries[32];
};

/* Steps for a stack machine. */
struct expr {
   unsigned count;
   struct {
      int op;
      double value;
   } steps[128];
};

/* The scanning functions advance *text past what they consume. */
bool scan_token(const char **text, const char *token);
void scan_expect(const char **text, const char *token);
bool scan_name(const char **text, char name[NAME_SIZE]);

void scope_define(struct scope *scope, const char *name, double value);
void expr_parse(struct expr *expr, const char **text, const struct scope *scope);

/* index is the value of i; *random is the state behind rand(). */
double expr_eval(const struct expr *expr, double index, uint64_t *random);

#endif
