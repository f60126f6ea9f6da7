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

files_trefoil_api_tests = files(
  'api/barriers.c',
  'api/buffer.c',
  'api/buffer_model.c',
  'api/collectives.c',
  'api/command_buffer.c',
  'api/conversions.c',
  'api/cpu_device.c',
  'api/debug_flags.c',
  'api/device.c',
  'api/device_enqueue.c',
  'api/event.c',
  'api/event_graph.c',
  'api/atomics.c',
  'api/guest.c',
  'api/image_kernel.c',
  'api/image_transfer.c',
  'api/integer.c',
  'api/kernel.c',
  'api/lanes.c',
  'api/language.c',
  'api/math.c',
  'api/memory_order.c',
  'api/numbers.c',
  'api/pipe.c',
  'api/printf.c',
  'api/program_binary.c',
  'api/program_build.c',
  'api/program_cache.c',
  'api/programs.c',
  'api/random_indices.c',
  'api/random_kernels.c',
  'api/records.c',
  'api/smoke.c',
  'api/svm.c',
  'api/variants.c',
  'random/generate.c',
  'random/interpret.c',
  'random/operators.c',
  'random/print.c',
)

files_trefoil_unit_tests = files(
  'fuzz/parsers.c',
  'unit/cache.c',
  'unit/cpu_cgroup.c',
  'unit/cpu_pool.c',
  'unit/cpu_race.c',
  'unit/cpu_transfer.c',
  'unit/harness.c',
  'unit/out_of_memory.c',
  'unit/parsers.c',
  'unit/queue.c',
  'unit/transfer.c',
  'unit/scripted_screen.c',
)

libtrefoil_harness = static_library(
  'trefoil_harness',
  files('harness/check.c', 'harness/fixture.c', 'harness/main.c'),
  kwargs : trefoil_test_kwargs,
)

trefoil_api_test_deps = [dep_icd_loader, dep_dl, dep_m, dep_thread]
trefoil_library_deps = [idep_nir, idep_vtn, idep_mesautil, dep_m]

# unit/out_of_memory.c makes allocations fail.
trefoil_unit_test_link_args = [ld_args_build_id, ld_args_gc_sections]
foreach function : ['malloc', 'calloc', 'realloc', 'aligned_alloc', 'posix_memalign', 'free',
                    'strdup', 'nir_deserialize', 'nir_serialize']
  trefoil_unit_test_link_args += '-Wl,--wrap=' + function
endforeach

trefoil_api_tests = executable(
  'trefoil-api-tests',
  files_trefoil_api_tests,
  link_with : libtrefoil_harness,
  dependencies : trefoil_api_test_deps,
  kwargs : trefoil_test_kwargs,
)

trefoil_unit_tests = executable(
  'trefoil-unit-tests',
  files_trefoil_unit_tests,
  link_whole : libtrefoil_api,
  link_with : [libtrefoil_harness, trefoil_libs],
  link_args : trefoil_unit_test_link_args,
  dependencies : trefoil_library_deps,
  kwargs : trefoil_test_kwargs,
)

subdir('benchmark')

alias_target('trefoil', libtrefoil, trefoil_runtime_targets, trefoil_example)
alias_target(
  'trefoil-llvmpipe',
  libtrefoil_llvmpipe, trefoil_runtime_targets, trefoil_example,
)
alias_target(
  'trefoil-tests',
  libtrefoil, libtrefoil_llvmpipe, trefoil_runtime_targets, trefoil_example,
  trefoil_api_tests, trefoil_unit_tests, trefoil_benchmarks,
)

# The library and the tests once more, with a sanitizer in our code. Mesa's is linked as it is, which
# saves building it again.
foreach name, checks : {'address' : 'address,undefined', 'thread' : 'thread'}
  _flags = ['-fsanitize=' + checks, '-fno-sanitize-recover=all']
  _includes = name == 'thread' ? ['-include', 'tests/harness/visible_unlock.h'] : []
  _kwargs = trefoil_test_kwargs + {
    'c_args' : [trefoil_target_args, _flags, _includes, '-O1', '-g1', '-fno-omit-frame-pointer',
                '-w'],
    'link_args' : [trefoil_target_kwargs['link_args'], _flags],
    'include_directories' : trefoil_target_kwargs['include_directories'],
  }

  _code = static_library(
    'trefoil_' + name,
    files_trefoil_api, files_trefoil_builtins, files_trefoil_core, files_trefoil_cpu,
    files_trefoil_nir, files_trefoil_util,
    dependencies : trefoil_library_deps,
    kwargs : _kwargs,
  )
  _library = shared_library(
    'MesaOpenCL-' + name,
    files_trefoil_target,
    link_whole : _code,
    link_with : trefoil_target_kwargs['link_with'],
    dependencies : [driver_llvmpipe, trefoil_drivers, trefoil_library_deps],
    version : '1.0.0',
    kwargs : _kwargs,
  )

  _kwargs += {'link_args' : [ld_args_build_id, ld_args_gc_sections, _flags]}
  _api_tests = executable(
    'trefoil-api-tests-' + name,
    files_trefoil_api_tests,
    link_with : libtrefoil_harness,
    dependencies : trefoil_api_test_deps,
    kwargs : _kwargs,
  )
  _unit_tests = executable(
    'trefoil-unit-tests-' + name,
    files_trefoil_unit_tests,
    link_whole : _code,
    link_with : [libtrefoil_harness, libgallium],
    dependencies : trefoil_library_deps,
    kwargs : _kwargs + {'link_args' : [trefoil_unit_test_link_args, _flags]},
  )
  alias_target('trefoil-' + name, _library, trefoil_runtime_targets, _api_tests, _unit_tests)
endforeach
