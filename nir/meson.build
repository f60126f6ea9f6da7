# SPDX-License-Identifier: MIT

subdir('builtins')

files_trefoil_nir = files(
  'from_spirv.c',
  'fuse_float_adds.c',
  'guard_precision.c',
  'hidden_args.c',
  'hint_unrolling.c',
  'lower_copies.c',
  'lower_kernel.c',
  'narrow_integers.c',
  'normalize_coords.c',
  'optimize.c',
  'promote_punned.c',
  'spirv_check.c',
  'spirv_data.c',
  'spirv_extract.c',
  'spirv_inspect.c',
  'spirv_module.c',
  'spirv_ordering.c',
  'split_generic.c',
  'trace_pointers.c',
  'translate_printf.c',
)

libtrefoil_nir = static_library(
  'trefoil_nir',
  [files_trefoil_nir, files_trefoil_builtins],
  c_args : trefoil_c_args,
  dependencies : [idep_nir, idep_vtn, idep_mesautil],
  kwargs : trefoil_kwargs,
)
