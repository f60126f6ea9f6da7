# SPDX-License-Identifier: MIT

subdir('builtins')

files_trefoil_nir = files(run_command(trefoil_sources, meson.current_source_dir(), '*.c', check : true).stdout().split())

libtrefoil_nir = static_library(
  'trefoil_nir',
  [files_trefoil_nir, files_trefoil_builtins],
  c_args : trefoil_c_args,
  dependencies : [idep_nir, idep_vtn, idep_mesautil],
  kwargs : trefoil_kwargs,
)
