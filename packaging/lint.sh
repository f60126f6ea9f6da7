# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# The linters. Sourced by ./trefoil, which sets $root and $build.
# shellcheck disable=SC2154

# The tools' verdicts change from one version to the next. This is Debian 12's default.
lint_version=14

# Prints the files that match, relative to the root and each followed by a NUL.
find_sources() {
   find . \( -path ./build -o -type d -name '.?*' \) -prune -o -type f \( "$@" \) -printf '%P\0'
}

# Takes its files on standard input, and uses the flags that they were built with.
run_clang_tidy() {
   sed -z "s|^|$mesa/src/gallium/frontends/trefoil/|" |
      xargs -0 -n 1 -P "$(nproc)" "clang-tidy-$lint_version" --quiet -p "$build/lint" \
         --config-file="$root/.clang-tidy" --extra-arg=-w --extra-arg=-UNDEBUG \
         --extra-arg=-Xclang --extra-arg=-analyzer-config \
         --extra-arg=-Xclang --extra-arg=mode=shallow "$@"
}

# A file that is built in several ways is checked once. Clang lacks one of GCC's options.
write_lint_database() {
   mkdir -p "$build/lint"
   jq 'unique_by(.file) | map(.command |= sub(" -mtls-dialect=gnu2"; ""))' \
      "$out/compile_commands.json" >"$build/lint/compile_commands.json"
}

lint() {
   cd "$root" || return
   install_packages "clang-format-$lint_version" "clang-tidy-$lint_version" jq shellcheck \
      flake8 mypy libclfft-dev libopenmpi-dev

   say "checking the format and the scripts"
   find_sources -name '*.[ch]' | xargs -0 "clang-format-$lint_version" --dry-run --Werror
   find_sources -name '*.sh' | xargs -0 shellcheck -x trefoil .ci/run
   find_sources -name '*.py' | xargs -0 flake8
   # One at a time, since several have the same name. What the applications import is not installed.
   find_sources -name '*.py' -not -path './tests/applications/*' |
      xargs -0 -n 1 mypy --strict --cache-dir="$build/mypy"

   build_targets trefoil-tests
   say "running clang-tidy"
   write_lint_database
   find_sources -name '*.c' -not -path './tests/*' | run_clang_tidy
   # Tests multiply small constants all the time.
   find_sources -name '*.c' -path './tests/*' |
      run_clang_tidy --checks=-bugprone-implicit-widening-of-multiplication-result \
         --extra-arg=-isystem"$(pkgconf --variable=includedir ompi-c)"
}
