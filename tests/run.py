#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Runs Trefoil's tests. `./trefoil test` builds them and then calls this."""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import piglit_cl

ROOT = Path(__file__).resolve().parent.parent
DEVICES = ["cpu", "llvmpipe", "zink"]
SUITES = ["unit", "api", "piglit"]

Environment = dict[str, str]


@dataclass
class Tally:
    label: str
    passed: int = 0
    skipped: int = 0
    failed: list[str] = field(default_factory=list)
    start: float = field(default_factory=time.monotonic)

    def summary(self) -> str:
        return (f"{self.label}: {self.passed} passed, {len(self.failed)} "
                f"failed, {self.skipped} skipped in "
                f"{time.monotonic() - self.start:.0f} s")


def environment_for(device: str) -> Environment:
    """Returns the variables that `./trefoil run` gives its command."""
    output = subprocess.check_output(
        [ROOT / "trefoil", "run", "--device", device, "env", "-0"])
    pairs = (entry.partition("=") for entry in os.fsdecode(output).split("\0"))
    return {name: value for name, _, value in pairs if name}


def run_program(label: str, command: list[str], env: Environment) -> Tally:
    """Runs a program made with tests/harness."""
    tally = Tally(label)
    process = subprocess.run(command, env=env, stdout=subprocess.PIPE,
                             text=True, errors="replace", check=False)
    shown = [f"== {label}"]
    for line in process.stdout.splitlines():
        if line.startswith("PASS "):
            tally.passed += 1
        elif line.startswith("SKIP "):
            tally.skipped += 1
        elif line.startswith("FAIL "):
            tally.failed.append(line[5:])
        if line.startswith(("SKIP ", "FAIL ", " ")):
            shown.append(line)

    if process.returncode != 0 and not tally.failed:
        tally.failed.append(f"exit status {process.returncode}")
    print("\n".join([*shown, tally.summary()]), flush=True)
    return tally


def run_piglit(device: str, patterns: list[str], env: Environment) -> Tally:
    """A test that is known not to pass counts as skipped, until it does."""
    tally = Tally(f"piglit on {device}")
    print(f"== {tally.label}", flush=True)
    expected = piglit_cl.expected_statuses(device)
    for result in piglit_cl.run(patterns, env):
        wanted = expected.get(result.name, "pass")
        if result.status != wanted:
            tally.failed.append(
                f"{result.name}: {result.status}, expected {wanted}")
            tail = "\n".join([shlex.join(result.command),
                              *result.output.splitlines()[-15:]])
            print(f"FAIL {tally.failed[-1]}\n{textwrap.indent(tail, ' ' * 5)}",
                  flush=True)
        elif wanted == "pass":
            tally.passed += 1
        else:
            tally.skipped += 1
    print(tally.summary())
    return tally


def run_suites(args: argparse.Namespace) -> list[Tally]:
    def command(suite: str) -> list[str]:
        program = args.programs / f"trefoil-{suite}-tests{args.suffix}"
        return [str(program), *args.patterns]

    # piglit's programs cannot load a library that has a sanitizer.
    suites = args.suite or (["unit", "api"] if args.suffix else SUITES)
    programs = []
    if "api" in suites:
        programs += [(f"api on {name}", command("api"), environment_for(name))
                     for name in args.device or DEVICES]
    if "unit" in suites:
        programs.append(("unit", command("unit"), dict(os.environ)))

    print(f"running {', '.join(suites)}", flush=True)
    with ThreadPoolExecutor(len(programs) or 1) as pool:
        tallies = list(pool.map(lambda job: run_program(*job), programs))
    if "piglit" in suites:
        tallies += [run_piglit(device, args.patterns, environment_for(device))
                    for device in args.device or ["cpu"]]
    return tallies


def main() -> int:
    parser = argparse.ArgumentParser(prog="./trefoil test")
    parser.add_argument("--programs", type=Path, required=True,
                        help=argparse.SUPPRESS)
    parser.add_argument("--suffix", default="", help=argparse.SUPPRESS)
    parser.add_argument("--device", choices=DEVICES, action="append",
                        help="by default all, but only cpu for piglit")
    parser.add_argument("--suite", choices=SUITES, action="append",
                        help="by default all")
    parser.add_argument("patterns", nargs="*", metavar="PATTERN",
                        help="run only the tests whose name contains one")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory(prefix="trefoil-cache-") as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        tallies = run_suites(args)

    failures = [f"{t.label}: {name}" for t in tallies for name in t.failed]
    passed = sum(tally.passed for tally in tallies)
    skipped = sum(tally.skipped for tally in tallies)
    print("== all")
    for failure in failures:
        print(f"FAIL {failure}")
    print(f"{skipped} skipped\n{passed} passed, {len(failures)} failed")
    return 0 if passed and not failures else 1


if __name__ == "__main__":
    sys.exit(main())
