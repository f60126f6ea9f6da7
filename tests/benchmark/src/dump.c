/* SPDX-License-Identifier: MIT */

#include "dump.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *
open_dump(const char *folder, const char *name, const char *mode)
{
   char path[4096];
   snprintf(path, sizeof(path), "%s/%s.bin", folder, name);

   FILE *file = fopen(path, mode);
   if (!file)
      fail("cannot open %s", path);
   return file;
}

void
dump_write(struct launch *l, const char *folder, const char *name)
{
   FILE *file = open_dump(folder, name, "wb");

   for (unsigned i = 0; i < l->c->num_args; i++) {
      const struct arg *arg = &l->c->args[i];
      if (!arg_is_output(arg))
         continue;

      void *data = launch_fetch(l, i);
      if (!memcmp(data, arg->initial, arg->bytes))
         fail("the kernel left %s untouched", arg->name);
      if (fwrite(data, arg->bytes, 1, file) != 1)
         fail("cannot write the dump");
      free(data);
   }
   if (fclose(file))
      fail("cannot write the dump");
}

static void
compare(const struct kernel_case *c, const struct arg *arg, const char *got, const char *wanted)
{
   const struct type *type = &arg->type;
   size_t size = type->size, count = arg->bytes / size, wrong = 0, first = 0;
   bool exact = type_is_integer(type);

   if (exact && !memcmp(got, wanted, arg->bytes))
      return;

   for (size_t i = 0; i < count; i++) {
      double x = type_load(type, got + i * size);
      double y = type_load(type, wanted + i * size);

      if (!isfinite(x) || !isfinite(y))
         fail("wrong result: %s[%zu] is %g, reference %g", arg->name, i, x, y);

      bool differs = exact ? memcmp(got + i * size, wanted + i * size, size) != 0
                           : fabs(x - y) > c->absolute + c->relative * fabs(y);
      if (differs && !wrong++)
         first = i;
   }

   if (wrong > (exact ? 0 : c->outliers * count)) {
      fail("wrong result: %zu of %zu values; %s[%zu] is %.10g, reference %.10g", wrong, count,
           arg->name, first, type_load(type, got + first * size),
           type_load(type, wanted + first * size));
   }
}

void
dump_check(struct launch *l, const char *folder, const char *name)
{
   FILE *file = open_dump(folder, name, "rb");

   for (unsigned i = 0; i < l->c->num_args; i++) {
      const struct arg *arg = &l->c->args[i];
      if (!arg_is_output(arg))
         continue;

      void *got = launch_fetch(l, i), *wanted = xalloc(arg->bytes);
      if (fread(wanted, arg->bytes, 1, file) != 1)
         fail("the dump is too short: another scale?");
      compare(l->c, arg, got, wanted);
      free(got);
      free(wanted);
   }
   if (fgetc(file) != EOF)
      fail("the dump is too long: another scale?");
   fclose(file);
}
