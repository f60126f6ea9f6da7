#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Runs Trefoil's tests. `./trefoil test` builds them and then calls this."""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DEVICES = ["cpu", "llvmpipe", "zink"]


@dataclass
class Tally:
    passed: int = 0
    skipped: int = 0
    failed: list[str] = field(default_factory=list)


def on_device(device: str) -> list[str]:
    return [str(ROOT / "trefoil"), "run", "--device", device]


def run_program(label: str, command: list[str], tally: Tally) -> None:
    """Runs a program made with tests/harness, and counts its results."""
    print(f"== {label}", flush=True)
    failures = len(tally.failed)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True,
                          errors="replace") as process:
        assert process.stdout
        for line in process.stdout:
            if line.startswith("PASS "):
                tally.passed += 1
                continue
            if line.startswith("SKIP "):
                tally.skipped += 1
            elif line.startswith("FAIL "):
                tally.failed.append(f"{label}: {line[5:].strip()}")
            print(line, end="", flush=True)

    if process.returncode != 0 and len(tally.failed) == failures:
        tally.failed.append(f"{label}: exit status {process.returncode}")


def main() -> int:
    parser = argparse.ArgumentParser(prog="./trefoil test")
    parser.add_argument("--products", type=Path, required=True,
                        help=argparse.SUPPRESS)
    parser.add_argument("--device", choices=DEVICES, action="append",
                        help="by default, all")
    parser.add_argument("--suite", choices=["unit", "api"], action="append",
                        help="by default, all")
    parser.add_argument("patterns", nargs="*", metavar="PATTERN",
                        help="run only the tests whose name contains one")
    args = parser.parse_args()
    suites = args.suite or ["unit", "api"]
    programs = args.products / "tests"

    tally = Tally()
    with tempfile.TemporaryDirectory(prefix="trefoil-cache-") as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        if "unit" in suites:
            run_program("unit", [str(programs / "trefoil-unit-tests"),
                                 *args.patterns], tally)
        if "api" in suites:
            for device in args.device or DEVICES:
                run_program(f"api on {device}",
                            [*on_device(device),
                             str(programs / "trefoil-api-tests"),
                             *args.patterns], tally)

    print("== all")
    for failure in tally.failed:
        print(f"FAIL {failure}")
    print(f"{tally.skipped} skipped")
    print(f"{tally.passed} passed, {len(tally.failed)} failed")
    return 0 if tally.passed and not tally.failed else 1


if __name__ == "__main__":
    sys.exit(main())
