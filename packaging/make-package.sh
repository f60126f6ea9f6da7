# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# Makes the Debian package from what `meson install` installs. Sourced by ./trefoil.
# shellcheck disable=SC2154

# The last commit's time orders the versions, and makes the package reproducible.
source_date() {
   git -C "$root" log -1 --format=%ct 2>/dev/null || stat -c %Y "$root/meson.build"
}

write_debian_folder() {
   local version
   version=$mesa_version+trefoil$(date -u -d "@$SOURCE_DATE_EPOCH" +%Y%m%d.%H%M)
   cp -r "$root/packaging/debian" .
   sed -i "s/@LLVM_VERSION@/$llvm_version/" debian/control
   cat >debian/changelog <<END
trefoil ($version) $debian_release; urgency=medium

  * Trefoil, built in Mesa $mesa_version.

 -- $(sed -n 's/^Maintainer: //p' debian/control)  $(date -u -R -d "@$SOURCE_DATE_EPOCH")
END
}

make_package() {
   install_packages debhelper dpkg-dev make >&2
   build_targets all

   say "making the package"
   export SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(source_date)}
   rm -rf "$build/package"
   mkdir -p "$build/package/source"
   cd "$build/package/source" || return
   write_debian_folder
   meson install -C "$out" --no-rebuild --quiet --destdir "$PWD/installed" >&2
   dpkg-buildpackage --build=binary --no-sign --no-check-builddeps >../log 2>&1 || {
      tail -n 20 ../log >&2
      die "dpkg-buildpackage failed"
   }

   rm -f "$build"/mesa-opencl-icd_*.deb
   cp ../mesa-opencl-icd_*.deb "$build/"
   echo "$build"/mesa-opencl-icd_*.deb
}
