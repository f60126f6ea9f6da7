/* SPDX-License-Identifier: MIT */

/* Formats what kernels passed to printf. The C library only ever sees a conversion that was put
 * together here, with an argument of the type that it names.
 */

#include <fenv.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "util/half_float.h"
#include "util/u_math.h"

#include "core/printf.h"
#include "util/printf_buffer.h"

#define FLAGS          "-+ #0"
#define MAX_FIELD_SIZE 4096

struct record {
   const uint32_t *next, *end;
   const struct printf_strings *strings;
   unsigned num_strings;
};

struct value {
   unsigned components, bits;
   const uint32_t *words;
};

struct conversion {
   char flags[sizeof(FLAGS)];
   int width, precision;
   unsigned components;
   /* From the length modifier, or 0. */
   unsigned bits;
   char specifier;
};

static bool
next_value(struct record *record, struct value *value)
{
   if (record->next == record->end)
      return false;

   const uint32_t shape = *record->next++;
   *value = (struct value){PRINTF_SHAPE_COMPONENTS(shape), PRINTF_SHAPE_BITS(shape), record->next};

   const size_t count = (size_t)value->components * (value->bits == 64 ? 2 : 1);
   const bool valid =
      count && count <= (size_t)(record->end - record->next) && value->bits && value->bits <= 64;
   record->next = valid ? record->next + count : record->end;
   return valid;
}

static uint64_t
component(const struct value *value, size_t index)
{
   if (value->bits == 64)
      return value->words[2 * index] | (uint64_t)value->words[2 * index + 1] << 32;
   return value->words[index];
}

static const char *
find_string(const struct record *record, uint64_t address)
{
   for (unsigned i = 0; i < record->num_strings; i++) {
      const struct bytes bytes = record->strings[i].bytes;
      const uint64_t offset = address - record->strings[i].address;

      if (offset < bytes.size && memchr((const char *)bytes.data + offset, 0, bytes.size - offset))
         return (const char *)bytes.data + offset;
   }
   return NULL;
}

static int
parse_number(const char **text, struct record *record)
{
   struct value value;
   int number = 0;

   if (**text == '*') {
      (*text)++;
      number = next_value(record, &value) ? (int)component(&value, 0) : 0;
   } else {
      for (; **text >= '0' && **text <= '9'; (*text)++)
         number = MIN2(number * 10 + (**text - '0'), MAX_FIELD_SIZE);
   }
   return CLAMP(number, -MAX_FIELD_SIZE, MAX_FIELD_SIZE);
}

static unsigned
parse_length(const char **text)
{
   static const struct {
      const char *modifier;
      unsigned bits;
   } lengths[] = {{"hh", 8}, {"hl", 32}, {"h", 16}, {"ll", 64}, {"l", 64}, {"z", 64}, {"t", 64}};

   for (unsigned i = 0; i < ARRAY_SIZE(lengths); i++) {
      if (strncmp(*text, lengths[i].modifier, strlen(lengths[i].modifier)) == 0) {
         *text += strlen(lengths[i].modifier);
         return lengths[i].bits;
      }
   }
   return 0;
}

/* Takes what follows a percent sign. Returns the conversion's end, or NULL if it is none. */
static const char *
parse_conversion(const char *text, struct record *record, struct conversion *conversion)
{
   *conversion = (struct conversion){.precision = -1, .components = 1};

   for (; *text && strchr(FLAGS, *text); text++) {
      if (!strchr(conversion->flags, *text))
         conversion->flags[strlen(conversion->flags)] = *text;
   }
   conversion->width = parse_number(&text, record);
   if (*text == '.') {
      text++;
      conversion->precision = parse_number(&text, record);
   }
   if (*text == 'v') {
      text++;
      conversion->components = parse_number(&text, record);
   }
   conversion->bits = parse_length(&text);
   conversion->specifier = *text;
   return *text && strchr("diouxXfFeEgGaAcsp", *text) ? text + 1 : NULL;
}

static double
to_double(uint64_t bits, unsigned size)
{
   if (size == 16)
      return _mesa_half_to_float(bits);
   if (size == 32)
      return uif(bits);

   double value;
   memcpy(&value, &bits, sizeof(value));
   return value;
}

static void
print_component(FILE *out, const struct conversion *conversion, const struct record *record,
                uint64_t bits, unsigned size)
{
   const char specifier = conversion->specifier;
   const bool is_integer = strchr("diouxX", specifier);
   const int width = conversion->width, precision = conversion->precision;
   const unsigned kept = MIN2(size, conversion->bits ? conversion->bits : 32);
   char format[sizeof("%" FLAGS "*.*llx")];

   snprintf(format, sizeof(format), "%%%s*%s%s%c", conversion->flags,
            strchr("cp", specifier) ? "" : ".*", is_integer ? "ll" : "", specifier);

   if (specifier == 'd' || specifier == 'i') {
      fprintf(out, format, width, precision, (long long)util_mask_sign_extend(bits, kept));
   } else if (is_integer) {
      fprintf(out, format, width, precision, (unsigned long long)(bits & BITFIELD64_MASK(kept)));
   } else if (specifier == 'c') {
      fprintf(out, format, width, (unsigned char)bits);
   } else if (specifier == 'p') {
      char address[sizeof("0x") + 16];
      snprintf(address, sizeof(address), "0x%llx", (unsigned long long)bits);
      fprintf(out, "%*s", strchr(conversion->flags, '-') ? -abs(width) : width, address);
   } else if (specifier == 's') {
      const char *string = find_string(record, bits);
      fprintf(out, format, width, precision, string ? string : "(null)");
   } else {
      fprintf(out, format, width, precision, to_double(bits, size));
   }
}

static void
print_record(FILE *out, struct record *record)
{
   struct value value;
   const char *text = next_value(record, &value) ? find_string(record, component(&value, 0)) : NULL;
   if (!text)
      return;

   for (const char *percent; (percent = strchr(text, '%'));) {
      struct conversion conversion;
      const char *end = parse_conversion(percent + 1, record, &conversion);

      fwrite(text, 1, percent - text, out);
      if (!end || !next_value(record, &value)) {
         fputc('%', out);
         text = percent + (percent[1] == '%' ? 2 : 1);
         continue;
      }

      for (unsigned i = 0; i < MIN2(conversion.components, value.components); i++) {
         if (i)
            fputc(',', out);
         print_component(out, &conversion, record, component(&value, i), value.bits);
      }
      text = end;
   }
   fputs(text, out);
}

void
printf_records(FILE *out, const uint32_t *words, size_t count, const struct printf_strings *strings,
               unsigned num_strings)
{
   /* The application's decimal comma and rounding mode are not the kernel's. */
   const locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
   const locale_t own = uselocale(plain);
   fenv_t environment;
   fegetenv(&environment);
   fesetenv(FE_DFL_ENV);

   for (const uint32_t *end = words + count; words < end;) {
      const size_t length = words[0] / sizeof(*words);
      if (!length || length > (size_t)(end - words))
         break;

      print_record(out, &(struct record){words + 1, words + length, strings, num_strings});
      words += length;
   }

   fesetenv(&environment);
   uselocale(own);
   if (plain)
      freelocale(plain);
}
