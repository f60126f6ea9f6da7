# SPDX-License-Identifier: MIT

# Plain OpenCL 1.2 programs, so that they run on any implementation.
_programs = {
  'kernels' : files(
    'src/case.c', 'src/dump.c', 'src/expr.c', 'src/kernels.c', 'src/launch.c', 'src/type.c',
  ),
  'overhead' : files(
    'src/overhead.c', 'src/overhead_bulk.c', 'src/overhead_event.c', 'src/overhead_launch.c',
    'src/overhead_memory.c', 'src/overhead_rig.c',
  ),
  'startup' : files('src/startup.c'),
}

trefoil_benchmarks = []
foreach name, sources : _programs
  trefoil_benchmarks += executable(
    name,
    sources, 'src/device.c', 'src/util.c',
    c_args : ['-Werror', '-ffp-contract=off', '-DCL_TARGET_OPENCL_VERSION=120'],
    dependencies : [dep_icd_loader, dep_m, dep_thread],
    build_by_default : false,
  )
endforeach

alias_target('trefoil-benchmark', trefoil_benchmarks)
