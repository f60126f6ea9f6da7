#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
#
# Runs a command in a copy of this checkout inside a minimal Debian system, as a user who has sudo
# there. The system is made on first use and kept in build/roots/. Needs root.
#
#    packaging/in-debian-root.sh trixie env TREFOIL_MESA=26.1.6 ./trefoil test
set -euo pipefail

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
build=$root/build
# shellcheck source=packaging/debian-packages.sh
. "$root/packaging/debian-packages.sh"

[[ $# -ge 2 && $1 =~ ^[a-z]+$ ]] || die "usage: $0 DEBIAN-RELEASE COMMAND [ARG...]"
[ "$(id -u)" = 0 ] || die "debootstrap and chroot need root"
suite=$1 system=$build/roots/$1
shift

install_packages debootstrap rsync >&2
if [ ! -e "$system/etc/sudoers.d/user" ]; then
   say "making a $suite system"
   # Its user may become root, so nobody else may reach it.
   install -d -m 700 "$build/roots"
   rm -rf "$system"
   debootstrap --variant=minbase --include=ca-certificates,sudo "$suite" "$system" \
      "$(debian_mirror)" >&2
   cp /etc/hosts "$system/etc/"
   chroot "$system" useradd --create-home user
   echo "user ALL=(ALL) NOPASSWD: ALL" >"$system/etc/sudoers.d/user"
fi

owner=$(stat -c %u:%g "$system/home/user")
rsync -a --delete --chown="$owner" --exclude=/build --exclude=/.git "$root/" \
   "$system/home/user/trefoil/"

# The mounts end with the command. sudo wants the root to be a mount point.
# shellcheck disable=SC2016
exec unshare --mount sh -ec '
   system=$1 owner=$2
   shift 2
   mount --bind "$system" "$system"
   for folder in dev proc sys; do mount --rbind "/$folder" "$system/$folder"; done
   exec chroot --userspec="$owner" "$system" env -i -C /home/user/trefoil \
      HOME=/home/user PATH=/usr/bin:/usr/sbin LANG=C.UTF-8 "$@"' sh "$system" "$owner" "$@"
