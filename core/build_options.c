/* SPDX-License-Identifier: MIT */

#include "core/build_options.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/build_log.h"
#include "util/compile_job.h"

#define SPACES " \t\n\r\v\f"

static const struct known_option {
   const char *name;
   enum build_step steps;
   bool for_clang;
   uint32_t module_flags;
} known_options[] = {
   {"-w", STEP_COMPILE, true},
   {"-Werror", STEP_COMPILE, true},
   {"-g", STEP_COMPILE},
   {"-cl-opt-disable", STEP_COMPILE},
   {"-cl-strict-aliasing", STEP_COMPILE},
   {"-cl-kernel-arg-info", STEP_COMPILE, true},
   {"-cl-single-precision-constant", STEP_COMPILE, true},
   {"-cl-fp32-correctly-rounded-divide-sqrt", STEP_COMPILE},
   {"-cl-mad-enable", STEP_COMPILE | STEP_LINK},
   {"-cl-no-subgroup-ifp", STEP_COMPILE | STEP_LINK},
   {"-cl-no-signed-zeros", STEP_COMPILE | STEP_LINK},
   /* As versions up to 2.2 of the specification spell it for the linker. */
   {"-cl-no-signed-zeroes", STEP_COMPILE | STEP_LINK},
   {"-cl-finite-math-only", STEP_COMPILE | STEP_LINK, true},
   {"-cl-denorms-are-zero", STEP_COMPILE | STEP_LINK, false, MODULE_DENORMS_ARE_ZERO},
   {"-cl-unsafe-math-optimizations", STEP_COMPILE | STEP_LINK, true, MODULE_RELAXED_MATH},
   {"-cl-fast-relaxed-math", STEP_COMPILE | STEP_LINK, true,
    MODULE_UNSAFE_MATH | MODULE_RELAXED_MATH},
   {"-enable-link-options", STEP_LINK, false, MODULE_TAKES_LINK_OPTIONS},
};

static const struct {
   const char *name;
   unsigned version;
} versions[] = {
   {"CL1.0", 100}, {"CL1.1", 110}, {"CL1.2", 120}, {"CL2.0", 200}, {"CL3.0", 300}, {"CL3.1", 310},
};

struct parser {
   struct build_options *options;
   enum build_step steps;
   char **log;
   /* A copy of the text, in which words are unquoted and ended in place. */
   char *next;
};

/* An apostrophe quotes only what has a space in it: -DC='a' is a character. */
static char *
find_closing_quote(char *open)
{
   char *close = open + 1;

   while (*close && *close != *open)
      close += close[0] == '\\' && close[1] ? 2 : 1;
   if (!*close)
      return NULL;

   const bool has_space = open + strcspn(open, SPACES) < close;
   const bool is_character = close - open == 2 || (close - open <= 5 && open[1] == '\\');
   return *open == '"' || (has_space && !is_character) ? close : NULL;
}

/* Double quotes group and are dropped. A backslash escapes a double quote or a space. */
static char *
next_word(struct parser *parser)
{
   char *word = parser->next + strspn(parser->next, SPACES);
   char *in = word, *out = word;
   const char *close = NULL;

   if (!*word)
      return NULL;

   for (; *in && (close || !strchr(SPACES, *in)); in++) {
      if (in == close) {
         close = NULL;
      } else if (in[0] == '\\' && (in[1] == '"' || (in[1] == ' ' && !close))) {
         *out++ = *++in;
      } else if (in[0] == '\'' && in[1] && in[2] == '\'' && !close) {
         memmove(out, in, 3);
         out += 3;
         in += 2;
      } else if (close || (*in != '"' && *in != '\'') || !(close = find_closing_quote(in))) {
         *out++ = *in;
      }
   }

   parser->next = *in ? in + 1 : in;
   *out = '\0';
   return word;
}

static void
add_argument(struct build_options *options, const char *prefix, const char *value)
{
   blob_write_bytes(&options->arguments, prefix, strlen(prefix));
   blob_write_string(&options->arguments, value);
   options->num_arguments++;
}

/* The value is joined to the option, so that clang cannot take it for another. */
static cl_int
parse_valued(struct parser *parser, const char *word)
{
   const char prefix[] = {word[0], word[1], '\0'};
   const char *value = word[2] ? &word[2] : next_word(parser);

   if (!value || !*value || (word[1] != 'I' && *value == '-'))
      return log_error(parser->log, CL_INVALID_BUILD_OPTIONS, "option %s needs a value", prefix);

   /* -I- is another option. */
   add_argument(parser->options, *value == '-' ? "-I./" : prefix, value);
   return CL_SUCCESS;
}

static cl_int
parse_version(struct parser *parser, const char *name)
{
   for (unsigned i = 0; i < ARRAY_SIZE(versions); i++) {
      if (strcasecmp(name, versions[i].name) == 0) {
         parser->options->version = versions[i].version;
         return CL_SUCCESS;
      }
   }
   return log_error(parser->log, CL_INVALID_BUILD_OPTIONS, "unknown OpenCL C version '%s'", name);
}

static cl_int
parse_option(struct parser *parser, const char *word)
{
   struct build_options *options = parser->options;

   for (unsigned i = 0; i < ARRAY_SIZE(known_options); i++) {
      const struct known_option *known = &known_options[i];
      if ((known->steps & parser->steps) && strcmp(word, known->name) == 0) {
         options->module_flags |= known->module_flags;
         if (known->for_clang)
            add_argument(options, "", word);
         return CL_SUCCESS;
      }
   }

   if (parser->steps == STEP_LINK && strcmp(word, "-create-library") == 0) {
      options->create_library = true;
      return CL_SUCCESS;
   }
   if (parser->steps & STEP_COMPILE) {
      if (word[0] == '-' && word[1] && strchr("DUI", word[1]))
         return parse_valued(parser, word);
      if (strncmp(word, "-cl-std=", strlen("-cl-std=")) == 0)
         return parse_version(parser, word + strlen("-cl-std="));
      if (strcmp(word, "-cl-uniform-work-group-size") == 0) {
         options->uniform_groups = true;
         return CL_SUCCESS;
      }
   }
   return log_error(parser->log, CL_INVALID_BUILD_OPTIONS, "unknown option '%.200s'", word);
}

cl_int
build_options_parse(struct build_options *options, const char *text, enum build_step steps,
                    char **log)
{
   *options = (struct build_options){.version = 120};
   blob_init(&options->arguments);
   if (!text)
      return CL_SUCCESS;
   if (strnlen(text, MAX_OPTIONS_SIZE + 1) > MAX_OPTIONS_SIZE) {
      return log_error(log, CL_INVALID_BUILD_OPTIONS, "the options are longer than %zu bytes",
                       MAX_OPTIONS_SIZE);
   }

   char *copy = strdup(text);
   if (!copy)
      return CL_OUT_OF_HOST_MEMORY;

   struct parser parser = {options, steps, log, copy};
   cl_int error = CL_SUCCESS;
   for (const char *word; !error && (word = next_word(&parser));)
      error = *word ? parse_option(&parser, word) : CL_SUCCESS;
   free(copy);

   if (!error && (options->module_flags & MODULE_TAKES_LINK_OPTIONS) && !options->create_library)
      return log_error(log, CL_INVALID_BUILD_OPTIONS, "-enable-link-options needs -create-library");
   return !error && options->arguments.out_of_memory ? CL_OUT_OF_HOST_MEMORY : error;
}

void
build_options_finish(struct build_options *options)
{
   blob_finish(&options->arguments);
}
