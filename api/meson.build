# SPDX-License-Identifier: MIT

files_trefoil_api = files(run_command(trefoil_sources, meson.current_source_dir(), '*.c', check : true).stdout().split())

libtrefoil_api = static_library(
  'trefoil_api',
  files_trefoil_api,
  c_args : trefoil_c_args,
  dependencies : [idep_nir_headers, idep_mesautil],
  kwargs : trefoil_kwargs,
)
