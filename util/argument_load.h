/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_UTIL_ARGUMENT_LOAD_H
#define TREFOIL_UTIL_ARGUMENT_LOAD_H

#include "compiler/nir/nir.h"

/* Whether it reads a lowered kernel's input at a known offset, which is then its second source. */
static inline bool
is_argument_load(const nir_intrinsic_instr *load)
{
   return load->intrinsic == nir_intrinsic_load_ubo && nir_src_is_const(load->src[0]) &&
          nir_src_as_uint(load->src[0]) == 0 && nir_src_is_const(load->src[1]);
}

#endif
