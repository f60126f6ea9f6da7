# SPDX-License-Identifier: MIT

trefoil_target_kwargs = trefoil_kwargs + {
  'link_whole' : libtrefoil_api,
  'link_with' : [
    libtrefoil_core, libtrefoil_nir, libtrefoil_cpu, libtrefoil_util,
    libgallium, libws_null, libpipe_loader_static,
  ],
  'link_args' : [ld_args_build_id, ld_args_gc_sections, ld_args_bsymbolic],
  'version' : '1.0.0',
}

libtrefoil = shared_library(
  with_opencl_icd ? 'MesaOpenCL' : 'OpenCL',
  'screens.c',
  c_args : trefoil_c_args,
  dependencies : [driver_zink, idep_nir, idep_vtn, idep_mesautil],
  install : true,
  kwargs : trefoil_target_kwargs,
)

libtrefoil_llvmpipe = shared_library(
  'MesaOpenCL-llvmpipe',
  'screens.c',
  c_args : trefoil_c_args,
  dependencies : [driver_llvmpipe, driver_zink, idep_nir, idep_vtn, idep_mesautil],
  build_by_default : false,
  kwargs : trefoil_target_kwargs,
)
