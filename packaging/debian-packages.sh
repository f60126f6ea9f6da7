# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# Gets what Trefoil needs from Debian. Sourced by ./trefoil, which sets $build.
# shellcheck disable=SC2154

say() { echo "trefoil: $*" >&2; }
die() { say "$*"; exit 1; }

debian_release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)

# Debian 12 has a SPIR-V translator and libclc's SPIR-V for LLVM 15 alone, and
# a new enough Mesa, Meson and lavapipe in its backports alone.
if [ "$debian_release" = bookworm ]; then
   llvm_version=15
   tools_suite=bookworm-backports
else
   llvm_version=19
   tools_suite=$debian_release
fi

install_packages() {
   local package installed missing=() elevate=()
   installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
   for package; do
      grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
   done
   [ ${#missing[@]} -gt 0 ] || return 0

   say "installing ${missing[*]}"
   [ "$(id -u)" = 0 ] || elevate=(sudo)
   "${elevate[@]}" apt-get update -qq
   "${elevate[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -q --no-install-recommends -o DPkg::Lock::Timeout=600 "${missing[@]}"
}

install_build_packages() {
   local v=$llvm_version
   install_packages gcc g++ ninja-build pkgconf patch xz-utils bison flex \
      python3 python3-mako python3-yaml python3-packaging python3-setuptools \
      "llvm-$v-dev" "libclang-$v-dev" "libclang-cpp$v-dev" "libllvmspirvlib-$v-dev" \
      "libclc-$v" "libclc-$v-dev" spirv-tools libdrm-dev zlib1g-dev libzstd-dev \
      ocl-icd-opencl-dev libvulkan1 ${TREFOIL_DRIVERS:+libelf-dev libexpat1-dev python3-ply}
}

# apt-get or apt-cache with lists of its own, so that the system's set-up stays as it is.
private_apt() {
   local dir=$build/apt
   (cd "$dir" && "apt-$1" -qq -o APT::Sandbox::User="$(id -un)" \
      -o Dir::Etc::SourceList="$dir/sources.list" -o Dir::Etc::SourceParts=- \
      -o Dir::State::Lists="$dir/lists" -o Dir::Cache="$dir/cache" "${@:2}")
}

debian_mirror() {
   # shellcheck disable=SC2016
   apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $debian_release" |
      sed -n 1p
}

prepare_private_apt() {
   [ ! -e "$build/apt/ready" ] || return 0

   local mirror
   mirror=$(debian_mirror)
   mkdir -p "$build"/apt/{lists/partial,cache/archives/partial}
   printf '%s %s %s main\n' deb "$mirror" "$tools_suite" deb-src "$mirror" "$debian_release" \
      deb-src "$mirror" "$debian_release-backports" >"$build/apt/sources.list"
   private_apt get update
   touch "$build/apt/ready"
}

# Unpacked, not installed: that would upgrade the user's graphics stack.
unpack_package() {
   local package=$1
   [ ! -e "$build/unpacked/$package.done" ] || return 0

   say "unpacking $package from $tools_suite"
   prepare_private_apt
   private_apt get download "$package/$tools_suite"
   mkdir -p "$build/unpacked"
   dpkg-deb -x "$build/apt/$package"_*.deb "$build/unpacked"
   touch "$build/unpacked/$package.done"
}

prepare_lavapipe() {
   install_packages libelf1"$([ "$debian_release" = bookworm ] || echo t64)" libexpat1 \
      libwayland-client0 libx11-xcb1 libxcb-dri3-0 libxcb-present0 libxcb-randr0 libxcb-shm0 \
      libxcb-sync1 libxcb-xfixes0 libxshmfence1
   unpack_package mesa-vulkan-drivers

   local found=("$build"/unpacked/usr/lib/*/libvulkan_lvp.so)
   sed "s|\(\"library_path\": \"\)[^\"]*|\1${found[0]}|" \
      "$build"/unpacked/usr/share/vulkan/icd.d/lvp_icd*.json >"$build/lavapipe.json.$$"
   mv "$build/lavapipe.json.$$" "$build/lavapipe.json"
}
