# SPDX-License-Identifier: MIT

files_trefoil_simd = files(run_command(trefoil_sources, meson.current_source_dir(), '*.c', check : true).stdout().split())

libtrefoil_simd = static_library(
  'trefoil_simd',
  files_trefoil_simd,
  c_args : trefoil_c_args,
  dependencies : [dep_llvm, idep_nir, idep_mesautil],
  kwargs : trefoil_kwargs,
)
