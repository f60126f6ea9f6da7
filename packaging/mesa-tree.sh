# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# Keeps a patched and configured Mesa tree, with Trefoil linked into it, under
# $build. Sourced by ./trefoil, which sets $root and $build.
# shellcheck disable=SC2154

# shellcheck source=packaging/mesa.pin
. "$root/packaging/mesa.pin"
mesa=$build/mesa-$MESA_VERSION

mesa_options=(
   -Dgallium-opencl=icd "-Dgallium-drivers=llvmpipe,zink" -Dvulkan-drivers= -Dplatforms=
   -Dopengl=false -Dgles1=disabled -Dgles2=disabled -Degl=disabled -Dglx=disabled
   -Dgbm=disabled -Dgallium-vdpau=disabled -Dgallium-va=disabled -Dgallium-xa=disabled
   -Dvalgrind=disabled -Dlibunwind=disabled -Dlmsensors=disabled -Dxmlconfig=disabled
   -Dllvm=enabled -Dshared-llvm=enabled
)

download_mesa() {
   local tarball=$1
   prepare_private_apt
   private_apt source --download-only mesa || true
   [ ! -e "$tarball" ] || return 0

   install_packages curl ca-certificates
   curl -fL -o "$tarball" "https://archive.mesa3d.org/mesa-$MESA_VERSION.tar.xz"
}

unpack_mesa() {
   [ ! -e "$mesa/.unpacked" ] || return 0

   say "getting Mesa $MESA_VERSION"
   local tarball=$build/apt/mesa_$MESA_VERSION.orig.tar.xz
   [ -e "$tarball" ] || download_mesa "$tarball"
   if ! sha256sum --check --status <<<"$MESA_SHA256  $tarball"; then
      rm "$tarball"
      die "the download of Mesa has the wrong checksum"
   fi
   rm -rf "$mesa"
   tar -xf "$tarball" --no-same-owner -C "$build"
   mkdir "$mesa/.patches"
   touch "$mesa/.unpacked"
}

# Patches are taken back, not unpacked over, and only from the first one that
# changed, so that Ninja sees just the files that differ.
patch_mesa() {
   local wanted=("$root"/packaging/patches/*.patch) applied=("$mesa"/.patches/*.patch)
   local same=0 i
   while [ $same -lt ${#applied[@]} ] && [ $same -lt ${#wanted[@]} ] &&
      [ "${applied[same]##*/}" = "${wanted[same]##*/}" ] &&
      cmp -s "${applied[same]}" "${wanted[same]}"; do
      same=$((same + 1))
   done

   for ((i = ${#applied[@]} - 1; i >= same; i--)); do
      patch -d "$mesa" -p1 -s -R --no-backup-if-mismatch <"${applied[i]}"
      rm "${applied[i]}"
   done
   for ((i = same; i < ${#wanted[@]}; i++)); do
      say "applying ${wanted[i]##*/}"
      patch -d "$mesa" -p1 -s -f --dry-run <"${wanted[i]}"
      patch -d "$mesa" -p1 -s --no-backup-if-mismatch <"${wanted[i]}"
      cp "${wanted[i]}" "$mesa/.patches/"
   done
}

# A link to the repository's root would make a loop through $build.
link_into_mesa() {
   local frontend=$mesa/src/gallium/frontends/trefoil part
   mkdir -p "$frontend"
   for part in meson.build api core nir llvm cpu util tests packaging target; do
      [ "$frontend/$part" -ef "$root/$part" ] || ln -sfnr "$root/$part" "$frontend/$part"
   done
}

# Meson must find the system's Python, which has Mako, ahead of any other.
with_toolchain() {
   PATH=/usr/lib/llvm-$llvm_version/bin:/usr/bin:$PATH \
      PYTHONPATH=$build/unpacked/usr/lib/python3/dist-packages "$@"
}

configure_mesa() {
   local flavour=$1 out=$2
   [ ! -e "$out/build.ninja" ] || return 0

   local options=("${mesa_options[@]}")
   case $flavour in
   release) options+=(-Dbuildtype=release -Doptimization=2 -Db_ndebug=true) ;;
   debug) options+=(-Dbuildtype=plain -Doptimization=1 -Db_ndebug=false -Dc_args=-g1) ;;
   *) die "TREFOIL_BUILD must be release or debug, not $flavour" ;;
   esac

   say "configuring the $flavour build"
   with_toolchain python3 "$build/unpacked/usr/bin/meson" setup "$out" "$mesa" \
      "${options[@]}" >"$build/configure.log" || {
      tail -n 20 "$build/configure.log"
      die "Meson failed"
   }
}

# build_targets FLAVOUR TARGET...
build_targets() {
   local flavour=$1 out=$build/$1
   shift

   mkdir -p "$build"
   (
      # Commands started side by side must not build over each other.
      flock 9
      install_build_packages
      unpack_package meson
      unpack_mesa
      patch_mesa
      link_into_mesa
      configure_mesa "$flavour" "$out"
      # The meson files glob their sources for now.
      sources=$(cd "$root" && find api core nir llvm cpu util tests target -type f -not -name '*.pyc' | sort)
      if [ "$sources" != "$(cat "$build/sources" 2>/dev/null)" ]; then
         touch "$root/meson.build"
         echo "$sources" >"$build/sources"
      fi
      with_toolchain ninja -C "$out" "$@" |
         sed -u -e '/^ninja: \(Entering\|no work\)/d' -e '/git_sha1/d'
   ) 9>"$build/lock" >&2 </dev/null
}
