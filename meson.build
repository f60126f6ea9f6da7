# SPDX-License-Identifier: MIT

inc_trefoil = [
  include_directories('.'),
  inc_include, inc_src, inc_gallium, inc_gallium_aux, inc_spirv,
]

trefoil_c_args = [
  '-Werror',
  '-DTREFOIL_LIBEXECDIR="@0@"'.format(get_option('prefix') / get_option('libexecdir')),
  '-DCL_API_ENTRY=__attribute__((visibility("default")))',
  '-DMESA_MAJOR=' + meson.project_version().split('.')[0],
  '-DCL_ENABLE_BETA_EXTENSIONS',
  '-DCL_TARGET_OPENCL_VERSION=300',
  '-DCL_USE_DEPRECATED_OPENCL_1_0_APIS',
  '-DCL_USE_DEPRECATED_OPENCL_1_1_APIS',
  '-DCL_USE_DEPRECATED_OPENCL_1_2_APIS',
  '-DCL_USE_DEPRECATED_OPENCL_2_0_APIS',
  '-DCL_USE_DEPRECATED_OPENCL_2_1_APIS',
  '-DCL_USE_DEPRECATED_OPENCL_2_2_APIS',
]

# What every library and program of ours is built with.
trefoil_kwargs = {
  'include_directories' : inc_trefoil,
  'gnu_symbol_visibility' : 'hidden',
}

# Built for `./trefoil run`, besides the library itself.
trefoil_runtime_targets = []

subdir('util')
subdir('nir')
subdir('llvm')
subdir('cpu')
subdir('core')
subdir('api')
subdir('target')
subdir('tests')

install_man('packaging/trefoil.7')
