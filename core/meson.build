# SPDX-License-Identifier: MIT

files_trefoil_core = files(run_command(trefoil_sources, meson.current_source_dir(), '*.c', check : true).stdout().split())

libtrefoil_core = static_library(
  'trefoil_core',
  files_trefoil_core,
  c_args : trefoil_c_args,
  dependencies : [idep_nir, idep_mesautil],
  kwargs : trefoil_kwargs,
)
