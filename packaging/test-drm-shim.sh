#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
#
# Has radeonsi and iris compile and submit the benchmark's kernels, with Mesa's drm-shim in the place
# of the kernel driver. Nothing executes them, so no result is checked. Needs Debian 13.
set -euo pipefail
shopt -s nullglob

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
build=$root/build
flavour=${TREFOIL_BUILD:-release}
export TREFOIL_DRIVERS=radeonsi,iris
# shellcheck source=packaging/debian-packages.sh
. "$root/packaging/debian-packages.sh"
# shellcheck source=packaging/mesa-tree.sh
. "$root/packaging/mesa-tree.sh"

amd_shim=src/amd/drm-shim/libamdgpu_noop_drm_shim.so
intel_shim=src/intel/tools/libintel_noop_drm_shim.so
install_packages clinfo >&2
build_targets trefoil trefoil-benchmark "$amd_shim" "$intel_shim"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# submit_kernels DRIVER SHIM GPU-VARIABLE=VALUE
submit_kernels() {
   local products=$out/src/gallium/frontends/trefoil
   local shimmed=(env "TREFOIL_DEVICES=$1" "LD_PRELOAD=$out/$2" "$3" "XDG_CACHE_HOME=$scratch"
      TREFOIL_DEBUG=errors "OCL_ICD_VENDORS=$products/target/libMesaOpenCL.so.1")

   "${shimmed[@]}" clinfo --list | grep Device || die "$1 lists no device"

   # The program finds its outputs untouched only after every call has succeeded.
   local cases=("$root"/tests/benchmark/kernels/*.cl) log=$scratch/log submitted
   local verdict=$'\t(ok\t|FAIL\tthe kernel left .* untouched)'
   "${shimmed[@]}" "$products/tests/benchmark/kernels" --dump "$scratch" \
      "${cases[@]}" >"$log" 2>&1 || true
   submitted=$(grep -cE "$verdict" "$log" || true)
   grep -vE "$verdict" "$log" | sort -u || true
   echo "$1: $submitted of ${#cases[@]} kernels compiled and submitted"
   [ "$submitted" = ${#cases[@]} ] && ! grep -q 'trefoil: ' "$log"
}

status=0
submit_kernels radeonsi "$amd_shim" "AMDGPU_GPU_ID=${AMDGPU_GPU_ID:-navi21}" || status=1
submit_kernels iris "$intel_shim" "INTEL_STUB_GPU_PLATFORM=${INTEL_STUB_GPU_PLATFORM:-skl}" || status=1
exit $status
