# SPDX-License-Identifier: MIT

files_trefoil_cpu = files(run_command(trefoil_sources, meson.current_source_dir(), '*.c', check : true).stdout().split())

libtrefoil_cpu = static_library(
  'trefoil_cpu',
  files_trefoil_cpu,
  c_args : trefoil_c_args,
  dependencies : [idep_nir, idep_mesautil],
  kwargs : trefoil_kwargs,
)
