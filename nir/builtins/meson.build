# SPDX-License-Identifier: MIT

trefoil_builtins_generator = executable(
  'trefoil-builtins-generator',
  files('copy_body.c', 'generate.c'),
  c_args : trefoil_c_args,
  dependencies : [idep_mesaclc, dep_llvm, idep_nir, idep_vtn, idep_mesautil],
  kwargs : trefoil_kwargs,
)

trefoil_builtins_library = custom_target(
  'trefoil_builtins_library.c',
  input : 'library.cl',
  output : 'trefoil_builtins_library.c',
  command : [trefoil_builtins_generator, '@INPUT@'],
  capture : true,
  depend_files : files(
    '../../util/device_work.h',
    'dot_product.cl',
    'enqueue.cl',
    'exp.cl',
    'exponent.cl',
    'fitted.cl',
    'fma.cl',
    'geometric.cl',
    'hyperbolic.cl',
    'inverse_trig.cl',
    'log.cl',
    'parts.cl',
    'pow.cl',
    'remainder.cl',
    'single.cl',
    'special.cl',
    'trig.cl',
  ),
)

files_trefoil_builtins = files(
  'atomic.c',
  'convert.c',
  'copy_body.c',
  'group.c',
  'hook.c',
  'inline.c',
  'link.c',
  'math.c',
  'pair_sines.c',
  'pipe.c',
) + [trefoil_builtins_library, spirv_info_h, vtn_generator_ids_h]
