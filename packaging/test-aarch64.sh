#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
#
# Cross-builds Trefoil for AArch64, and runs API tests on the CPU device under qemu-user. The
# arguments select tests by name; by default those of the code generator and the built-ins run.
set -euo pipefail
shopt -s nullglob

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
build=$root/build
flavour=debug
# shellcheck source=packaging/debian-packages.sh
. "$root/packaging/debian-packages.sh"
# shellcheck source=packaging/mesa-tree.sh
. "$root/packaging/mesa-tree.sh"

out=$build/aarch64
sysroot=$build/aarch64-sysroot
llvm=$sysroot/usr/lib/llvm-$llvm_version
export QEMU_LD_PREFIX=$sysroot

make_sysroot() {
   local v=$llvm_version link
   local packages="libc6-dev,g++,llvm-$v-dev,libclang-$v-dev,libclang-cpp$v-dev"
   packages+=",libllvmspirvlib-$v-dev,spirv-tools,libdrm-dev,zlib1g-dev,libzstd-dev"
   packages+=",ocl-icd-opencl-dev"

   say "unpacking Debian's libraries for AArch64"
   rm -rf "$sysroot"
   mmdebstrap --quiet --variant=extract --architectures=arm64 --include="$packages" \
      "$debian_release" "$sysroot" "deb $(debian_mirror) $debian_release main"
   find "$sysroot" -type l -lname '/*' -print0 | while read -r -d '' link; do
      ln -sfn "$sysroot$(readlink "$link")" "$link"
   done
   touch "$sysroot/.done"
}

# emulate PROGRAM SCRIPT: the kernel would not start a foreign program by itself.
emulate() {
   printf '#!/bin/bash\nexec qemu-aarch64 -cpu cortex-a76 %q "$@"\n' "$1" >"$2"
   chmod +x "$2"
}

write_cross_file() {
   emulate "$llvm/bin/llvm-config" "$sysroot/llvm-config"
   cat >"$sysroot/cross.ini" <<END
[binaries]
c = ['aarch64-linux-gnu-gcc', '--sysroot=$sysroot']
cpp = ['aarch64-linux-gnu-g++', '--sysroot=$sysroot']
ar = 'aarch64-linux-gnu-ar'
strip = 'aarch64-linux-gnu-strip'
pkg-config = 'pkg-config'
llvm-config = '$sysroot/llvm-config'
exe_wrapper = 'qemu-aarch64'

[properties]
sys_root = '$sysroot'
pkg_config_libdir = ['$sysroot/usr/lib/aarch64-linux-gnu/pkgconfig', '$sysroot/usr/share/pkgconfig']

[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
END
}

install_packages g++-aarch64-linux-gnu qemu-user mmdebstrap >&2
install_build_packages >&2
[ -e "$sysroot/.done" ] || make_sysroot
[ -e "$sysroot/cross.ini" ] || write_cross_file

# libclc is the same for every processor.
mkdir -p "$sysroot/usr/share/pkgconfig"
cp -u "$(pkgconf --variable=pcfiledir libclc)/libclc.pc" "$sysroot/usr/share/pkgconfig/"
ln -sfn /usr/lib/clc "$sysroot/usr/lib/clc"

frontend=src/gallium/frontends/trefoil
mesa_options+=(--cross-file "$sysroot/cross.ini" -Dgallium-drivers=zink)
build_targets trefoil "$frontend/tests/trefoil-api-tests"

# The library looks for the helper in ../llvm.
stage=$out/stage
mkdir -p "$stage"/{target,llvm}
cp "$out/$frontend/target/libMesaOpenCL.so.1" "$stage/target/"
emulate "$out/$frontend/llvm/trefoil-compiler" "$stage/llvm/trefoil-compiler"

[ $# -gt 0 ] || set -- smoke. lanes. barriers. language. kernel. records. variants.
OCL_ICD_VENDORS=$stage/target/libMesaOpenCL.so.1 TREFOIL_DEVICES=cpu XDG_CACHE_HOME=$stage \
   exec qemu-aarch64 -cpu cortex-a76 "$out/$frontend/tests/trefoil-api-tests" "$@"
