# SPDX-License-Identifier: MIT

# All but `features` are plain OpenCL 1.2 programs, so that they run on any implementation.
_programs = {
  'kernels' : files(
    'src/case.c', 'src/dump.c', 'src/expr.c', 'src/kernels.c', 'src/launch.c', 'src/type.c',
  ),
  'overhead' : files(
    'src/overhead.c', 'src/overhead_bulk.c', 'src/overhead_event.c', 'src/overhead_launch.c',
    'src/overhead_memory.c', 'src/overhead_rig.c', 'src/overhead_cases.c',
  ),
  'features' : files(
    'src/overhead.c', 'src/overhead_rig.c', 'src/features.c', 'src/features_pipe.c',
    'src/features_command.c', 'src/features_program.c', 'src/features_transfer.c',
  ),
  'startup' : files('src/startup.c'),
}

trefoil_benchmarks = []
foreach name, sources : _programs
  trefoil_benchmarks += executable(
    name,
    sources, 'src/device.c', 'src/util.c',
    c_args : ['-Werror', '-ffp-contract=off', '-DCL_USE_DEPRECATED_OPENCL_1_2_APIS',
              '-DCL_TARGET_OPENCL_VERSION=' + (name == 'features' ? '300' : '120')],
    dependencies : [dep_icd_loader, dep_m, dep_thread],
    build_by_default : false,
  )
endforeach

alias_target('trefoil-benchmark', trefoil_benchmarks)
