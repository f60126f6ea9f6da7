# SPDX-License-Identifier: MIT
"""Runs the tests of piglit's cl profile, as Debian's package installs it."""

import ast
import gzip
import os
import platform
import re
import subprocess
import sysconfig
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

PIGLIT = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH"), "piglit")
EXPECTATIONS = Path(__file__).resolve().parent / "piglit"
TIMEOUT_S = 120


@dataclass
class Result:
    name: str
    command: list[str]
    status: str
    output: str


def list_tests() -> dict[str, list[str]]:
    """Returns each test's name and command."""
    with gzip.open(PIGLIT / "tests/cl.xml.gz") as file:
        profile = ElementTree.parse(file)

    tests = {}
    for test in profile.iter("Test"):
        options = {option.attrib["name"]:
                   ast.literal_eval(option.attrib["value"])
                   for option in test.iter("option")}
        program, *args = options.get("command") or [
            "cl-program-tester", str(PIGLIT / options["filename"])]
        tests[test.attrib["name"]] = [str(PIGLIT / "bin" / program), *args]
    return tests


def expected_statuses(device: str) -> dict[str, str]:
    """Returns the status of each test that is not expected to pass."""
    release = platform.freedesktop_os_release().get("VERSION_CODENAME")
    files = [EXPECTATIONS / f"{name}.txt" for name in ("all", device, release)]
    lines = [line for file in files if file.exists()
             for line in file.read_text().split("\n")
             if line and not line.startswith("#")]
    return {name: status
            for status, name in (line.split(" ", 1) for line in lines)}


def run_test(name: str, command: list[str], env: dict[str, str]) -> Result:
    try:
        process = subprocess.run(
            command, env=env, timeout=TIMEOUT_S, text=True, errors="replace",
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    except subprocess.TimeoutExpired:
        return Result(name, command, "timeout", "")

    verdict = re.search(r'^PIGLIT: {"result": "(\w+)"', process.stdout, re.M)
    status = verdict[1] if verdict and process.returncode >= 0 else "crash"
    if status == "pass" and process.returncode != 0:
        status = "fail"
    return Result(name, command, status, process.stdout)


def run(patterns: list[str], env: dict[str, str]) -> Iterator[Result]:
    env = {**env, "PIGLIT_SOURCE_DIR": str(PIGLIT)}
    tests = {name: command for name, command in list_tests().items()
             if not patterns or any(part in name for part in patterns)}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        yield from pool.map(lambda name: run_test(name, tests[name], env),
                            tests)
