# SPDX-License-Identifier: MIT

files_trefoil_cpu = files(
  'binding.c',
  'cgroup.c',
  'code.c',
  'context.c',
  'factors.c',
  'host.c',
  'image.c',
  'image_lower.c',
  'image_texel.c',
  'launch.c',
  'loop_inputs.c',
  'pool.c',
  'query.c',
  'race.c',
  'resource.c',
  'screen.c',
  'shader.c',
  'transfer.c',
  'variant.c',
)

libtrefoil_cpu = static_library(
  'trefoil_cpu',
  files_trefoil_cpu,
  c_args : trefoil_c_args,
  dependencies : [idep_nir, idep_mesautil],
  kwargs : trefoil_kwargs,
)
