# SPDX-License-Identifier: MIT

files_trefoil_util = files(run_command(trefoil_sources, meson.current_source_dir(), '*.c', check : true).stdout().split())

libtrefoil_util = static_library(
  'trefoil_util',
  files_trefoil_util,
  c_args : trefoil_c_args,
  dependencies : [idep_nir_headers, idep_mesautil],
  kwargs : trefoil_kwargs,
)
