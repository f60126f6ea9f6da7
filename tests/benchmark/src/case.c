/* SPDX-License-Identifier: MIT */

#include "case.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *
read_text(const char *path)
{
   FILE *file = fopen(path, "r");
   char *text = NULL;
   size_t size = 0;

   if (!file || getdelim(&text, &size, '\0', file) < 0)
      fail("cannot read %s", path);
   fclose(file);
   return text;
}

static void
expect_name(const char **text, char name[NAME_SIZE])
{
   if (!scan_name(text, name))
      fail("header: expected a name at '%s'", *text);
}

static double
parse_value(const char **text, const struct scope *scope)
{
   struct expr expr;
   uint64_t random = 0;

   expr_parse(&expr, text, scope);
   return expr_eval(&expr, 0, &random);
}

/* Returns how many sizes were given; the others become 1. */
static unsigned
parse_sizes(const char **text, const struct scope *scope, size_t sizes[3])
{
   unsigned count = 0;

   sizes[1] = sizes[2] = 1;
   do {
      double value = parse_value(text, scope);
      if (!(value >= 1 && value < 0x1p40) || value != floor(value))
         fail("header: %g is not a valid size", value);
      sizes[count++] = value;
   } while (count < 3 && scan_token(text, ","));
   return count;
}

/* Outputs start as noise, which exposes elements left unwritten. */
static const char *
noise_for(const struct type *type)
{
   return type->kind == TYPE_FLOAT   ? "rand(20000, 60000)"
          : type->kind == TYPE_UNORM ? "rand(0, 1)"
                                     : "rand(1, 4294967296)";
}

static void
generate(struct arg *arg, const char **text, const struct scope *scope, uint64_t seed)
{
   struct expr expr;
   expr_parse(&expr, text, scope);

   char *data = arg->initial = xalloc(arg->bytes);
   size_t size = arg->type.size, count = arg->bytes / size;
   for (size_t i = 0; i < count; i++)
      type_store(&arg->type, data + i * size, expr_eval(&expr, i, &seed));
}

/* [image] TYPE NAME [[SIZES]] [= VALUE] */
static void
parse_data(struct arg *arg, const char **text, const struct scope *scope, uint64_t seed)
{
   char type[NAME_SIZE];

   arg->is_image = arg->kind <= ARG_OUT && scan_token(text, "image ");
   expect_name(text, type);
   if (!type_parse(&arg->type, type))
      fail("header: unknown type '%s'", type);
   if (arg->is_image && strcmp(type, "float4") != 0 && strcmp(type, "unorm8") != 0)
      fail("header: images are float4 or unorm8");
   expect_name(text, arg->name);

   arg->bytes = arg->type.size * arg->type.lanes;
   if (arg->kind != ARG_SCALAR) {
      scan_expect(text, "[");
      parse_sizes(text, scope, arg->extent);
      scan_expect(text, "]");
      arg->bytes *= arg->extent[0] * arg->extent[1] * arg->extent[2];
   }

   if (arg->kind == ARG_OUT) {
      const char *noise = noise_for(&arg->type);
      generate(arg, &noise, scope, seed);
   } else if (arg->kind != ARG_LOCAL) {
      scan_expect(text, "=");
      generate(arg, text, scope, seed);
   }
}

static void
parse_sampler(struct arg *arg, const char **text)
{
   char word[NAME_SIZE];

   arg->filter = CL_FILTER_NEAREST;
   arg->addressing = CL_ADDRESS_CLAMP_TO_EDGE;
   while (scan_name(text, word)) {
      if (!strcmp(word, "linear"))
         arg->filter = CL_FILTER_LINEAR;
      else if (!strcmp(word, "normalized"))
         arg->normalized = CL_TRUE;
      else if (!strcmp(word, "clamp"))
         arg->addressing = CL_ADDRESS_CLAMP;
      else if (!strcmp(word, "repeat"))
         arg->addressing = CL_ADDRESS_REPEAT;
      else if (strcmp(word, "nearest") != 0 && strcmp(word, "clamp_to_edge") != 0)
         fail("header: unknown sampler mode '%s'", word);
   }
}

static void
parse_arg(struct kernel_case *c, const char *key, const char **text, const struct scope *scope)
{
   static const char *const keys[] = {
      [ARG_IN] = "in",       [ARG_OUT] = "out",       [ARG_INOUT] = "inout",
      [ARG_LOCAL] = "local", [ARG_SCALAR] = "scalar", [ARG_SAMPLER] = "sampler",
   };
   unsigned kind = 0;

   while (strcmp(keys[kind], key) != 0) {
      if (++kind == ARRAY_SIZE(keys))
         fail("header: unknown directive '@%s'", key);
   }
   if (c->num_args == MAX_ARGS)
      fail("header: too many arguments");

   struct arg *arg = &c->args[c->num_args++];
   arg->kind = kind;
   if (kind == ARG_SAMPLER)
      parse_sampler(arg, text);
   else
      parse_data(arg, text, scope, c->num_args * 0x2545f4914f6cdd1dull);
}

static void
parse_directive(struct kernel_case *c, const char *text, struct scope *scope)
{
   char key[NAME_SIZE], name[NAME_SIZE];

   expect_name(&text, key);
   if (!strcmp(key, "let")) {
      expect_name(&text, name);
      scan_expect(&text, "=");
      scope_define(scope, name, parse_value(&text, scope));
   } else if (!strcmp(key, "global")) {
      c->dims = parse_sizes(&text, scope, c->global);
   } else if (!strcmp(key, "group")) {
      c->group_dims = parse_sizes(&text, scope, c->group);
   } else if (!strcmp(key, "tolerance")) {
      c->relative = parse_value(&text, scope);
      scan_expect(&text, ",");
      c->absolute = parse_value(&text, scope);
   } else if (!strcmp(key, "outliers")) {
      c->outliers = parse_value(&text, scope);
   } else if (!strcmp(key, "options")) {
      if (strlen(c->options) + strlen(text) >= sizeof(c->options))
         fail("header: options too long");
      memcpy(c->options + strlen(c->options), text, strlen(text) + 1);
      return;
   } else {
      parse_arg(c, key, &text, scope);
   }

   if (text[strspn(text, " \t\r")])
      fail("header: unexpected '%s'", text);
}

void
case_load(struct kernel_case *c, const char *path, double scale)
{
   struct scope scope = {0};

   *c = (struct kernel_case){.source = read_text(path)};
   scope_define(&scope, "S", scale);

   const char *end = strstr(c->source, "*/");
   char *header = end ? strndup(c->source, end - c->source) : NULL, *rest;
   if (!header)
      fail("header: missing");

   for (char *line = strtok_r(header, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
      line += strspn(line, " \t/*");
      if (*line == '@')
         parse_directive(c, line + 1, &scope);
   }
   free(header);

   if (!c->dims || (c->group_dims && c->group_dims != c->dims))
      fail("header: @global is missing or does not match @group");
   for (unsigned i = 0; i < c->num_args; i++) {
      if (arg_is_output(&c->args[i]))
         return;
   }
   fail("header: no output to check");
}

void
case_free(struct kernel_case *c)
{
   for (unsigned i = 0; i < c->num_args; i++)
      free(c->args[i].initial);
   free(c->source);
}
