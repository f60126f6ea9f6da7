/* SPDX-License-Identifier: MIT */

/* vtn's own printf takes only literal strings. Ours passes their addresses to the host. */

#include "compiler/spirv/OpenCL.std.h"
#include "compiler/spirv/vtn_private.h"

#include "nir/passes.h"
#include "util/printf_buffer.h"

#define FIRST_OPERAND 5

static unsigned
value_size(const nir_def *value)
{
   return 4 + value->num_components * (value->bit_size == 64 ? 8 : 4);
}

static void
store_word(nir_builder *b, nir_def *record, unsigned *offset, nir_def *word)
{
   nir_build_store_global(b, word, nir_iadd_imm(b, record, *offset), .align_mul = 4);
   *offset += 4;
}

static void
store_value(nir_builder *b, nir_def *record, unsigned *offset, nir_def *value)
{
   store_word(b, record, offset,
              nir_imm_int(b, PRINTF_SHAPE(value->num_components, value->bit_size)));

   for (unsigned i = 0; i < value->num_components; i++) {
      nir_def *component = nir_channel(b, value, i);
      if (value->bit_size == 64) {
         store_word(b, record, offset, nir_unpack_64_2x32_split_x(b, component));
         store_word(b, record, offset, nir_unpack_64_2x32_split_y(b, component));
      } else {
         store_word(b, record, offset,
                    value->bit_size == 1 ? nir_b2i32(b, component) : nir_u2u32(b, component));
      }
   }
}

bool
kernel_translate_printf(struct vtn_builder *b, const uint32_t *w, unsigned count)
{
   if ((w[0] & SpvOpCodeMask) != SpvOpExtInst || count <= FIRST_OPERAND ||
       w[4] != OpenCLstd_Printf ||
       vtn_value(b, w[3], vtn_value_type_extension)->ext_handler != vtn_handle_opencl_instruction)
      return false;

   unsigned size = 4;
   for (unsigned i = FIRST_OPERAND; i < count; i++)
      size += value_size(vtn_get_nir_ssa(b, w[i]));
   vtn_fail_if(size > PRINTF_MAX_RECORD, "printf has too many arguments");

   nir_builder *nb = &b->nb;
   nir_def *capacity = nir_imm_int(nb, PRINTF_CAPACITY);
   nir_def *buffer = kernel_load_hidden(nb, printf_buffer, 1);
   nir_def *start =
      nir_global_atomic(nb, 32, buffer, nir_imm_int(nb, size), .atomic_op = nir_atomic_op_iadd);

   /* The count must not wrap, however much is printed. */
   nir_global_atomic(nb, 32, buffer, capacity, .atomic_op = nir_atomic_op_umin);

   nir_def *record = nir_iadd(nb, buffer, nir_u2u64(nb, nir_umin(nb, start, capacity)));
   unsigned offset = 4;
   store_word(nb, record, &offset, nir_imm_int(nb, size));
   for (unsigned i = FIRST_OPERAND; i < count; i++)
      store_value(nb, record, &offset, vtn_get_nir_ssa(b, w[i]));

   nir_def *full = nir_ugt_imm(nb, start, PRINTF_CAPACITY - size);
   vtn_push_nir_ssa(b, w[2], nir_ineg(nb, nir_b2i32(nb, full)));
   return true;
}
