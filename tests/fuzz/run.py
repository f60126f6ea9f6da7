#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Builds parsers.c with libFuzzer, AddressSanitizer and UBSan, and runs it.

Arguments that are not listed here go to libFuzzer, such as -max_total_time=60.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = [
    'tests/fuzz/parsers.c', 'core/build_log.c', 'core/build_options.c', 'core/module.c',
    'core/module_binary.c', 'core/printf_format.c', 'nir/spirv_check.c', 'nir/spirv_data.c',
    'nir/spirv_inspect.c', 'nir/spirv_module.c', 'util/cache.c', 'util/compile_job.c',
    'util/debug.c', 'util/helper.c', 'util/helper_message.c',
]
LIBRARIES = [
    'src/gallium/frontends/trefoil/nir/libtrefoil_nir.a', 'src/compiler/spirv/libvtn.a',
    'src/compiler/nir/libnir.a', 'src/compiler/libcompiler.a', 'src/util/libmesa_util.a',
    'src/util/blake3/libblake3.a', 'src/c11/impl/libmesa_util_c11.a',
]


def preprocessor_flags(build: Path) -> list[str]:
    commands = json.loads((build / 'compile_commands.json').read_text())
    command = next(c['command'] for c in commands if c['file'].endswith('trefoil/util/cache.c'))
    return [word for word in shlex.split(command) if word.startswith(('-I', '-D'))]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--build', type=Path, default=ROOT / 'build/release')
    parser.add_argument('--clang', default='clang-15', help='a clang with its runtime libraries')
    args, fuzzer_args = parser.parse_known_args()

    build = args.build.resolve()
    fuzzer, corpus = build / 'fuzz-parsers', build / 'fuzz-corpus'
    corpus.mkdir(exist_ok=True)
    subprocess.run([args.clang, '-O1', '-g', '-w', '-fsanitize=fuzzer,address,undefined',
                    '-fno-sanitize=pointer-overflow',  # util_dynarray_foreach adds 0 to NULL
                    '-fno-sanitize-recover=all', '-ffunction-sections', *preprocessor_flags(build),
                    *(ROOT / source for source in SOURCES), *LIBRARIES, '-lm', '-lstdc++',
                    '-Wl,--build-id,--gc-sections', '-o', fuzzer], cwd=build, check=True)

    with tempfile.TemporaryDirectory() as cache:
        return subprocess.run([fuzzer, *fuzzer_args, corpus], cwd=build,
                              env=dict(os.environ, TREFOIL_CACHE_DIR=cache)).returncode


if __name__ == '__main__':
    sys.exit(main())
