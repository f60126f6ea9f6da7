/* SPDX-License-Identifier: MIT */

#include "type.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "util.h"

static const struct {
   const char *name;
   enum type_kind kind;
   unsigned size;
} scalars[] = {
   {"char", TYPE_SIGNED, 1},     {"uchar", TYPE_UNSIGNED, 1}, {"short", TYPE_SIGNED, 2},
   {"ushort", TYPE_UNSIGNED, 2}, {"int", TYPE_SIGNED, 4},     {"uint", TYPE_UNSIGNED, 4},
   {"long", TYPE_SIGNED, 8},     {"ulong", TYPE_UNSIGNED, 8}, {"half", TYPE_FLOAT, 2},
   {"float", TYPE_FLOAT, 4},     {"double", TYPE_FLOAT, 8},
};

bool
type_parse(struct type *type, const char *name)
{
   static const char *const suffixes[] = {"", "2", "4", "8", "16"};

   if (!strcmp(name, "unorm8")) {
      *type = (struct type){TYPE_UNORM, 1, 4};
      return true;
   }

   for (unsigned s = 0; s < ARRAY_SIZE(scalars); s++) {
      size_t length = strlen(scalars[s].name);
      if (strncmp(name, scalars[s].name, length) != 0)
         continue;
      for (unsigned v = 0; v < ARRAY_SIZE(suffixes); v++) {
         if (!strcmp(name + length, suffixes[v])) {
            *type = (struct type){scalars[s].kind, scalars[s].size, 1u << v};
            return true;
         }
      }
   }
   return false;
}

bool
type_is_integer(const struct type *type)
{
   return type->kind == TYPE_SIGNED || type->kind == TYPE_UNSIGNED;
}

static uint16_t
encode_half(double value)
{
   double magnitude = fmin(fabs(value), 65504);
   int exponent = magnitude < 0x1p-14 ? -14 : ilogb(magnitude);

   /* The implicit bit of a normal number carries into the exponent field. */
   long bits = ((exponent + 14) << 10) + lrint(ldexp(magnitude, 10 - exponent));
   return value < 0 ? bits | 0x8000 : bits;
}

static double
decode_half(uint16_t bits)
{
   int exponent = (bits >> 10) & 31, fraction = bits & 1023;
   double magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                      : exponent == 0 ? ldexp(fraction, -24)
                                      : ldexp(fraction + 1024, exponent - 25);
   return bits & 0x8000 ? -magnitude : magnitude;
}

void
type_store(const struct type *type, void *to, double value)
{
   if (type->kind == TYPE_FLOAT) {
      switch (type->size) {
      case 2:
         *(uint16_t *)to = encode_half(value);
         return;
      case 4:
         *(float *)to = value;
         return;
      default:
         *(double *)to = value;
         return;
      }
   }

   value = floor(type->kind == TYPE_UNORM ? value * 255 + 0.5 : value);
   uint64_t bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
   switch (type->size) {
   case 1:
      *(uint8_t *)to = bits;
      return;
   case 2:
      *(uint16_t *)to = bits;
      return;
   case 4:
      *(uint32_t *)to = bits;
      return;
   default:
      *(uint64_t *)to = bits;
      return;
   }
}

double
type_load(const struct type *type, const void *from)
{
#define LOAD(t) (double)*(const t *)from
   unsigned size = type->size;

   switch (type->kind) {
   case TYPE_SIGNED:
      return size == 1   ? LOAD(int8_t)
             : size == 2 ? LOAD(int16_t)
             : size == 4 ? LOAD(int32_t)
                         : LOAD(int64_t);
   case TYPE_UNSIGNED:
      return size == 1   ? LOAD(uint8_t)
             : size == 2 ? LOAD(uint16_t)
             : size == 4 ? LOAD(uint32_t)
                         : LOAD(uint64_t);
   case TYPE_FLOAT:
      return size == 2   ? decode_half(*(const uint16_t *)from)
             : size == 4 ? LOAD(float)
                         : LOAD(double);
   default:
      return LOAD(uint8_t) / 255;
   }
#undef LOAD
}
