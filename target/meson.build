# SPDX-License-Identifier: MIT

files_trefoil_target = files('native.c', 'screens.c')
trefoil_symbols = meson.current_source_dir() / (with_opencl_icd ? 'icd.sym' : 'standalone.sym')

trefoil_target_args = trefoil_c_args
trefoil_drivers = [driver_zink, idep_xmlconfig]

# Otherwise the linker takes std::string's members from gallivm's objects, and LLVM with them.
if cpp.find_library('stdc++', required : false).found()
  trefoil_drivers += declare_dependency(
    link_args : '-Wl,--push-state,--no-as-needed,-lstdc++,--pop-state',
  )
endif

trefoil_libs = [libtrefoil_core, libtrefoil_nir, libtrefoil_cpu, libtrefoil_util, libgallium]

if (with_gallium_asahi or with_gallium_freedreno or with_gallium_iris or with_gallium_nouveau or
    with_gallium_panfrost or with_gallium_r600 or with_gallium_radeonsi or with_gallium_v3d)
  trefoil_target_args += '-DTREFOIL_NATIVE_DRIVERS'
  trefoil_drivers += [
    driver_asahi, driver_freedreno, driver_iris, driver_nouveau,
    driver_panfrost, driver_r600, driver_radeonsi, driver_v3d,
  ]
  trefoil_libs += [libpipe_loader_static, libgalliumvl_stub, libswdri, libswkmsdri, libwsw]
endif

trefoil_target_kwargs = trefoil_kwargs + {
  'include_directories' : [inc_trefoil, inc_gallium_drivers, inc_gallium_winsys],
  'c_args' : trefoil_target_args,
  'link_whole' : libtrefoil_api,
  'link_with' : [trefoil_libs, libws_null],
  # Threads and exit handlers of ours outlive a dlclose().
  'link_args' : [
    ld_args_build_id, ld_args_gc_sections, ld_args_bsymbolic, '-Wl,-z,nodelete',
    '-Wl,--version-script,' + trefoil_symbols,
  ],
  'link_depends' : trefoil_symbols,
  'version' : '1.0.0',
}

libtrefoil = shared_library(
  with_opencl_icd ? 'MesaOpenCL' : 'OpenCL',
  files_trefoil_target,
  dependencies : [trefoil_drivers, idep_nir, idep_vtn, idep_mesautil, dep_m],
  install : true,
  kwargs : trefoil_target_kwargs,
)

# llvmpipe would bring LLVM into every application, so only this library for tests has it.
libtrefoil_llvmpipe = shared_library(
  'MesaOpenCL-llvmpipe',
  files_trefoil_target,
  dependencies : [driver_llvmpipe, trefoil_drivers, idep_nir, idep_vtn, idep_mesautil, dep_m],
  build_by_default : false,
  kwargs : trefoil_target_kwargs,
)

if with_opencl_icd
  configure_file(
    input : 'mesa.icd',
    output : 'mesa.icd',
    copy : true,
    install : true,
    install_tag : 'runtime',
    install_dir : get_option('sysconfdir') / 'OpenCL' / 'vendors',
  )
endif
