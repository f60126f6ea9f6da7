# SPDX-License-Identifier: MIT

# The programs here use the system's ICD loader, which a package build may lack.
dep_icd_loader = dependency('OpenCL', required : false, disabler : true)

trefoil_test_kwargs = trefoil_kwargs + {
  'build_by_default' : false,
  'c_args' : trefoil_c_args,
}

trefoil_example = executable(
  'trefoil-example',
  'example.c',
  dependencies : dep_icd_loader,
  kwargs : trefoil_test_kwargs,
)

libtrefoil_harness = static_library(
  'trefoil_harness',
  files('harness/check.c', 'harness/fixture.c', 'harness/main.c'),
  kwargs : trefoil_test_kwargs,
)

trefoil_api_tests = executable(
  'trefoil-api-tests',
  run_command(trefoil_sources, meson.current_source_dir(), 'api/*.c', check : true).stdout().split(),
  link_with : libtrefoil_harness,
  dependencies : [dep_icd_loader, dep_dl, dep_m, dep_thread],
  kwargs : trefoil_test_kwargs,
)

trefoil_unit_tests = executable(
  'trefoil-unit-tests',
  run_command(trefoil_sources, meson.current_source_dir(), 'unit/*.c', check : true).stdout().split(),
  link_with : [
    libtrefoil_harness, libtrefoil_api, libtrefoil_core, libtrefoil_nir,
    libtrefoil_cpu, libtrefoil_util, libgallium,
  ],
  link_args : [ld_args_build_id, ld_args_gc_sections],
  dependencies : [idep_nir, idep_vtn, idep_mesautil],
  kwargs : trefoil_test_kwargs,
)

alias_target('trefoil', libtrefoil, trefoil_runtime_targets, trefoil_example)
alias_target(
  'trefoil-llvmpipe',
  libtrefoil_llvmpipe, trefoil_runtime_targets, trefoil_example,
)
alias_target(
  'trefoil-tests',
  libtrefoil, libtrefoil_llvmpipe, trefoil_runtime_targets, trefoil_example,
  trefoil_api_tests, trefoil_unit_tests,
)
