/* SPDX-License-Identifier: MIT */

/* Maps math and geometric built-ins to the library, which is scalar and has no half type. */

#include "private.h"

enum shape {
   SHAPE_FLOATS,
   SHAPE_LAST_INT,
   SHAPE_LAST_POINTER,
};

struct math_function {
   const char *name;
   enum shape shape;

   /* Where the result in single precision cannot simply be rounded. */
   const char *name_for_half;
};

static const struct math_function math_functions[] = {
   [OpenCLstd_Acos] = {"acos"},
   [OpenCLstd_Acosh] = {"acosh"},
   [OpenCLstd_Acospi] = {"acospi"},
   [OpenCLstd_Asin] = {"asin"},
   [OpenCLstd_Asinh] = {"asinh"},
   [OpenCLstd_Asinpi] = {"asinpi"},
   [OpenCLstd_Atan] = {"atan"},
   [OpenCLstd_Atan2] = {"atan2"},
   [OpenCLstd_Atan2pi] = {"atan2pi"},
   [OpenCLstd_Atanh] = {"atanh"},
   [OpenCLstd_Atanpi] = {"atanpi"},
   [OpenCLstd_Cbrt] = {"cbrt"},
   [OpenCLstd_Cos] = {"cos"},
   [OpenCLstd_Cosh] = {"cosh"},
   [OpenCLstd_Cospi] = {"cospi"},
   [OpenCLstd_Erf] = {"erf"},
   [OpenCLstd_Erfc] = {"erfc"},
   [OpenCLstd_Exp] = {"exp"},
   [OpenCLstd_Exp10] = {"exp10"},
   [OpenCLstd_Exp2] = {"exp2"},
   [OpenCLstd_Expm1] = {"expm1"},
   [OpenCLstd_Fma] = {"fma", SHAPE_FLOATS, "fma_of_half"},
   [OpenCLstd_Fmod] = {"fmod"},
   [OpenCLstd_Fract] = {"fract", SHAPE_LAST_POINTER, "fract_of_half"},
   [OpenCLstd_Frexp] = {"frexp", SHAPE_LAST_POINTER},
   [OpenCLstd_Hypot] = {"hypot"},
   [OpenCLstd_Ilogb] = {"ilogb"},
   [OpenCLstd_Ldexp] = {"ldexp", SHAPE_LAST_INT},
   [OpenCLstd_Lgamma] = {"lgamma"},
   [OpenCLstd_Lgamma_r] = {"lgamma_r", SHAPE_LAST_POINTER},
   [OpenCLstd_Log] = {"log"},
   [OpenCLstd_Log10] = {"log10"},
   [OpenCLstd_Log1p] = {"log1p"},
   [OpenCLstd_Log2] = {"log2"},
   [OpenCLstd_Logb] = {"logb"},
   [OpenCLstd_Modf] = {"modf", SHAPE_LAST_POINTER},
   [OpenCLstd_Nextafter] = {"nextafter"},
   [OpenCLstd_Pow] = {"pow"},
   [OpenCLstd_Pown] = {"pown", SHAPE_LAST_INT},
   [OpenCLstd_Powr] = {"powr"},
   [OpenCLstd_Remainder] = {"remainder"},
   [OpenCLstd_Remquo] = {"remquo", SHAPE_LAST_POINTER},
   [OpenCLstd_Rootn] = {"rootn", SHAPE_LAST_INT},
   [OpenCLstd_Sin] = {"sin"},
   [OpenCLstd_Sincos] = {"sincos", SHAPE_LAST_POINTER},
   [OpenCLstd_Sinh] = {"sinh"},
   [OpenCLstd_Sinpi] = {"sinpi"},
   [OpenCLstd_Tan] = {"tan"},
   [OpenCLstd_Tanh] = {"tanh"},
   [OpenCLstd_Tanpi] = {"tanpi"},
   [OpenCLstd_Tgamma] = {"tgamma"},
   [OpenCLstd_Native_cos] = {"native_cos"},
   [OpenCLstd_Native_powr] = {"native_powr"},
   [OpenCLstd_Native_sin] = {"native_sin"},
   [OpenCLstd_Native_tan] = {"native_tan"},
};

static const struct math_function relaxed_pow = {"relaxed_pow"};

/* Functions that come in three precisions. */
static const struct family {
   enum OpenCLstd_Entrypoints full, half, native;

   /* The library has a native form. Its other functions are as fast as such a form would be. */
   bool in_library;
} families[] = {
   {OpenCLstd_Cos, OpenCLstd_Half_cos, OpenCLstd_Native_cos, true},
   {OpenCLstd_Exp, OpenCLstd_Half_exp, OpenCLstd_Native_exp},
   {OpenCLstd_Exp10, OpenCLstd_Half_exp10, OpenCLstd_Native_exp10},
   {OpenCLstd_Exp2, OpenCLstd_Half_exp2, OpenCLstd_Native_exp2},
   {OpenCLstd_Log, OpenCLstd_Half_log, OpenCLstd_Native_log},
   {OpenCLstd_Log10, OpenCLstd_Half_log10, OpenCLstd_Native_log10},
   {OpenCLstd_Log2, OpenCLstd_Half_log2, OpenCLstd_Native_log2},
   {OpenCLstd_Powr, OpenCLstd_Half_powr, OpenCLstd_Native_powr, true},
   {OpenCLstd_Rsqrt, OpenCLstd_Half_rsqrt, OpenCLstd_Native_rsqrt},
   {OpenCLstd_Sin, OpenCLstd_Half_sin, OpenCLstd_Native_sin, true},
   {OpenCLstd_Sqrt, OpenCLstd_Half_sqrt, OpenCLstd_Native_sqrt},
   {OpenCLstd_Tan, OpenCLstd_Half_tan, OpenCLstd_Native_tan, true},
};

static bool
is_single(const struct std_call *call)
{
   return glsl_get_base_type(call->type) == GLSL_TYPE_FLOAT;
}

enum OpenCLstd_Entrypoints
builtins_substitute(const struct std_call *call, const struct builtins_options *options)
{
   for (unsigned i = 0; i < ARRAY_SIZE(families); i++) {
      const struct family *family = &families[i];
      if (call->op != family->full && call->op != family->half && call->op != family->native)
         continue;

      bool allowed = call->op == family->native || options->relaxed_math;
      bool exists = is_single(call) && (family->in_library || options->native_transcendentals);
      return allowed && exists ? family->native : family->full;
   }
   return call->op;
}

static nir_def *
widen(nir_builder *b, nir_def *value)
{
   return value->bit_size == 16 ? nir_f2f32(b, value) : value;
}

static nir_def *
narrow(nir_builder *b, nir_def *value, const struct glsl_type *type)
{
   return glsl_get_bit_size(type) == 16 ? nir_f2f16(b, value) : value;
}

/* The type in which the library returns a component of this one. */
static const struct glsl_type *
library_type(const struct glsl_type *type)
{
   enum glsl_base_type base = glsl_get_base_type(type);
   return glsl_scalar_type(base == GLSL_TYPE_FLOAT16 ? GLSL_TYPE_FLOAT : base);
}

static nir_def *
build_per_component(nir_builder *b, const struct std_call *call,
                    const struct math_function *function)
{
   unsigned bit_size = call->args[0]->bit_size;
   const char *name =
      bit_size == 16 && function->name_for_half ? function->name_for_half : function->name;
   unsigned last = call->num_args - 1;

   /* The second result goes through private memory, whatever the pointer's address space. */
   nir_deref_instr *target = NULL, *slot = NULL;
   if (function->shape == SHAPE_LAST_POINTER) {
      target = nir_src_as_deref(nir_src_for_ssa(call->args[last]));
      if (!target)
         return NULL;
      nir_variable *var = nir_local_variable_create(b->impl, library_type(target->type), NULL);
      slot = nir_build_deref_var(b, var);
   }

   unsigned count = glsl_get_vector_elements(call->type);
   nir_def *results[NIR_MAX_VEC_COMPONENTS], *seconds[NIR_MAX_VEC_COMPONENTS];
   for (unsigned c = 0; c < count; c++) {
      nir_def *args[BUILTIN_MAX_ARGS];
      for (unsigned i = 0; i <= last; i++) {
         nir_def *arg = call->args[i];
         args[i] =
            slot && i == last ? &slot->def : widen(b, nir_channel(b, arg, c % arg->num_components));
      }
      results[c] =
         builtins_call(b, name, MAX2(bit_size, 32), library_type(call->type), args, call->num_args);
      seconds[c] = slot ? nir_load_deref(b, slot) : NULL;
   }

   if (target)
      nir_store_deref(b, target, narrow(b, nir_vec(b, seconds, count), target->type), ~0u);
   return narrow(b, nir_vec(b, results, count), call->type);
}

static nir_def *
call_geometric(nir_builder *b, const char *name, nir_def *p, unsigned result_size)
{
   nir_def *args[] = {nir_pad_vector_imm_int(b, p, 0, 4), nir_imm_int(b, p->num_components)};
   const struct glsl_type *result =
      glsl_vector_type(p->bit_size == 64 ? GLSL_TYPE_DOUBLE : GLSL_TYPE_FLOAT, result_size);
   return builtins_call(b, name, p->bit_size, result, args, ARRAY_SIZE(args));
}

static nir_def *
build_length(nir_builder *b, nir_def *p, bool fast)
{
   if (p->num_components == 1)
      return nir_fabs(b, p);
   return fast ? nir_fsqrt(b, builtins_build_dot(b, p, p)) : call_geometric(b, "length", p, 1);
}

static nir_def *
build_normalize(nir_builder *b, nir_def *p, bool fast)
{
   if (fast) {
      nir_def *square = builtins_build_dot(b, p, p);
      return nir_bcsel(b, nir_feq_imm(b, square, 0), p, nir_fmul(b, p, nir_frsq(b, square)));
   }
   nir_def *padded = nir_pad_vector_imm_int(b, p, 0, MAX2(p->num_components, 2));
   return nir_trim_vector(b, call_geometric(b, "normalize", padded, 4), p->num_components);
}

static nir_def *
build_geometric(nir_builder *b, const struct std_call *call, bool relaxed)
{
   nir_def *p = widen(b, call->args[0]);
   bool fast = relaxed && is_single(call);

   switch (call->op) {
   case OpenCLstd_Length:
   case OpenCLstd_Fast_length:
      return build_length(b, p, fast || call->op == OpenCLstd_Fast_length);
   case OpenCLstd_Distance:
   case OpenCLstd_Fast_distance:
      p = nir_fsub(b, p, widen(b, call->args[1]));
      return build_length(b, p, fast || call->op == OpenCLstd_Fast_distance);
   default:
      return build_normalize(b, p, fast || call->op == OpenCLstd_Fast_normalize);
   }
}

static bool
has_fused_fma(const nir_shader_compiler_options *options, unsigned bit_size)
{
   return bit_size == 64 ? !options->lower_ffma64 : bit_size == 32 && !options->lower_ffma32;
}

nir_def *
builtins_build_math(nir_builder *b, const struct std_call *call,
                    const struct builtins_options *options)
{
   nir_def *const *args = call->args;

   switch (call->op) {
   case OpenCLstd_Length:
   case OpenCLstd_Distance:
   case OpenCLstd_Normalize:
   case OpenCLstd_Fast_length:
   case OpenCLstd_Fast_distance:
   case OpenCLstd_Fast_normalize:
      return narrow(b, build_geometric(b, call, options->relaxed_math), call->type);
   case OpenCLstd_Fma:
      if (options->relaxed_math || has_fused_fma(b->shader->options, args[0]->bit_size))
         return nir_ffma(b, args[0], args[1], args[2]);
      break;
   case OpenCLstd_Pow:
      if (options->relaxed_math && is_single(call))
         return build_per_component(b, call, &relaxed_pow);
      break;
   case OpenCLstd_Nextafter:
      if (args[0]->bit_size == 16)
         return NULL;
      break;
   case OpenCLstd_Native_cos:
   case OpenCLstd_Native_powr:
   case OpenCLstd_Native_sin:
   case OpenCLstd_Native_tan:
      if (options->native_transcendentals)
         return NULL;
      break;
   default:
      break;
   }

   if (call->op >= ARRAY_SIZE(math_functions) || !math_functions[call->op].name)
      return NULL;
   return build_per_component(b, call, &math_functions[call->op]);
}
