# SPDX-License-Identifier: MIT

files_trefoil_util = files(
  'cache.c',
  'compat.c',
  'compile_job.c',
  'debug.c',
  'file_stamp.c',
  'helper.c',
  'helper_message.c',
  'host_memory.c',
)

libtrefoil_util = static_library(
  'trefoil_util',
  files_trefoil_util,
  c_args : trefoil_c_args,
  dependencies : [idep_nir_headers, idep_mesautil],
  kwargs : trefoil_kwargs,
)
