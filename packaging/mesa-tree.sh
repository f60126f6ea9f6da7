# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# Keeps a patched and configured Mesa tree, with Trefoil linked into it, under
# $build. Sourced by ./trefoil, which sets $root, $build and $flavour.
# shellcheck disable=SC2154

read -r pinned_version _ < <(grep -v '^#' "$root/packaging/mesa.pin")
mesa_version=${TREFOIL_MESA:-$pinned_version}
mesa=$build/mesa-$mesa_version

# Each configuration has a build folder of its own.
out=$build/$flavour
[ "$mesa_version" = "$pinned_version" ] || out+=-$mesa_version
out+=${TREFOIL_DRIVERS:+-$TREFOIL_DRIVERS}

mesa_options=(
   --prefix=/usr -Dgallium-opencl=icd -Dvulkan-drivers= -Dplatforms=
   "-Dgallium-drivers=llvmpipe,zink${TREFOIL_DRIVERS:+,$TREFOIL_DRIVERS}"
   -Dopengl=false -Dgles1=disabled -Dgles2=disabled -Degl=disabled -Dglx=disabled
   -Dgbm=disabled -Dgallium-va=disabled -Dvalgrind=disabled -Dlibunwind=disabled
   -Dlmsensors=disabled -Dxmlconfig=disabled -Dllvm=enabled -Dshared-llvm=enabled
)
[ "$mesa_version" != "$pinned_version" ] ||
   mesa_options+=(-Dgallium-vdpau=disabled -Dgallium-xa=disabled)
[ -z "${TREFOIL_DRIVERS-}" ] || mesa_options+=("-Dtools=drm-shim,intel")

download_mesa() {
   local tarball=$1 version
   prepare_private_apt

   # Debian keeps several versions in its backports, and ours need not be the newest.
   version=$(private_apt cache showsrc mesa | grep -F "Version: $mesa_version-" | sed -n '1s/.* //p') ||
      true
   [ -z "$version" ] || private_apt get source --download-only "mesa=$version" || true
   [ ! -e "$tarball" ] || return 0

   install_packages curl ca-certificates
   curl -fL -o "$tarball" "https://archive.mesa3d.org/mesa-$mesa_version.tar.xz"
}

unpack_mesa() {
   [ ! -e "$mesa/.unpacked" ] || return 0

   local checksum
   checksum=$(awk -v v="$mesa_version" '$1 == v { print $2 }' "$root/packaging/mesa.pin")
   [ -n "$checksum" ] || die "TREFOIL_MESA must be a version in packaging/mesa.pin"

   say "getting Mesa $mesa_version"
   local tarball=$build/apt/mesa_$mesa_version.orig.tar.xz
   [ -e "$tarball" ] || download_mesa "$tarball"
   if ! sha256sum --check --status <<<"$checksum  $tarball"; then
      rm "$tarball"
      die "the download of Mesa has the wrong checksum"
   fi
   rm -rf "$mesa"
   tar -xf "$tarball" --no-same-owner -C "$build"
   mkdir "$mesa/.patches"
   touch "$mesa/.unpacked"
}

# A patch in the folder of a Mesa version takes the place of any with the same name.
list_patches() {
   local folder=$root/packaging/patches patch
   printf '%s\n' "$folder"/{,"$mesa_version"/}*.patch | sed 's|.*/||' | LC_ALL=C sort -u |
      while read -r patch; do
         [ ! -e "$folder/$mesa_version/$patch" ] || patch=$mesa_version/$patch
         echo "$folder/$patch"
      done
}

# Patches are taken back, not unpacked over, and only from the first one that
# changed, so that Ninja sees just the files that differ.
patch_mesa() {
   local wanted applied=("$mesa"/.patches/*.patch) same=0 i
   mapfile -t wanted < <(list_patches)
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

meson() {
   with_toolchain python3 "$build/unpacked/usr/bin/meson" "$@"
}

configure_mesa() {
   local options=("${mesa_options[@]}" "--libdir=lib/$(gcc -print-multiarch)")
   case $flavour in
   release) options+=(-Dbuildtype=release -Doptimization=2 -Db_ndebug=true) ;;
   debug) options+=(-Dbuildtype=plain -Doptimization=1 -Db_ndebug=false -Dc_args=-g1) ;;
   *) die "TREFOIL_BUILD must be release or debug, not $flavour" ;;
   esac

   [ "$(cat "$out/options" 2>/dev/null)" != "${options[*]}" ] || return 0

   say "configuring ${out#"$root/"}"
   meson setup --reconfigure "$out" "$mesa" "${options[@]}" >"$build/configure.log" || {
      tail -n 20 "$build/configure.log"
      die "Meson failed"
   }
   echo "${options[*]}" >"$out/options"
}

build_targets() {
   mkdir -p "$build"
   (
      # Commands started side by side must not build over each other.
      flock 9
      install_build_packages
      unpack_package meson
      unpack_mesa
      patch_mesa
      link_into_mesa
      configure_mesa
      with_toolchain ninja -C "$out" "$@" |
         sed -u -e '/^ninja: \(Entering\|no work\)/d' -e '/git_sha1/d'
   ) 9>"$build/lock" >&2 </dev/null
}
