# SPDX-License-Identifier: MIT

subdir('simd')

files_trefoil_compiler = files(
  'blocks.c',
  'compile.c',
  'float_exchange.c',
  'included_files.c',
  'kernel_notes.c',
  'main.c',
  'prepare.c',
  'spirv_jobs.c',
  'split_arrays.c',
)

trefoil_compiler = executable(
  'trefoil-compiler',
  files_trefoil_compiler,
  c_args : trefoil_c_args,
  link_args : [ld_args_build_id, ld_args_gc_sections],
  link_with : [libtrefoil_simd, libtrefoil_nir, libtrefoil_util],
  dependencies : [idep_mesaclc, dep_llvm, idep_nir, idep_vtn, idep_mesautil],
  install : true,
  install_dir : get_option('libexecdir'),
  kwargs : trefoil_kwargs,
)
trefoil_runtime_targets += trefoil_compiler
