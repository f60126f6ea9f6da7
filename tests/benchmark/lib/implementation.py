# SPDX-License-Identifier: MIT
"""Runs the benchmark programs on one OpenCL implementation."""

import os
import signal
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple, Optional


class Result(NamedTuple):
    status: str  # ok, skip, FAIL, CRASH, TIMEOUT or NOREF
    seconds: Optional[float] = None
    message: str = ''


class Outcome(NamedTuple):
    code: Optional[int]  # None after a time-out
    wall: float
    stdout: str
    stderr: str


def kill_group(process: 'subprocess.Popen[bytes]') -> None:
    try:
        os.killpg(process.pid, signal.SIGKILL)
    except ProcessLookupError:
        pass


class Implementation:
    def __init__(self, name: str, icd: Path, env: dict[str, str], device: Optional[str],
                 launcher: list[str], programs: Path, folder: Path, timeout: float):
        self.name = name
        self.launcher = launcher
        self.device = device
        self.programs = programs
        self.timeout = timeout

        # Every loader accepts a folder of vendors; only some accept a file.
        vendors, cache = folder / 'vendors', folder / 'cache'
        vendors.mkdir(parents=True)
        cache.mkdir()
        library = icd.read_text().strip() if icd.suffix == '.icd' else icd
        (vendors / 'only.icd').write_text(f'{library}\n')

        self.env = dict(os.environ, OCL_ICD_VENDORS=f'{vendors}/',
                        XDG_CACHE_HOME=str(cache), CUDA_CACHE_PATH=str(cache))
        self.env.pop('OCL_ICD_FILENAMES', None)
        self.env.update(env)

    def execute(self, program: str, *args: object) -> Outcome:
        command = [*self.launcher, str(self.programs / program)]
        if self.device:
            command += ['--device', self.device]
        command += map(str, args)

        # A timer and a blocking wait: waiting with a time-out would poll, and
        # so add milliseconds to the wall time.
        with tempfile.TemporaryFile('w+', errors='replace') as out, \
                tempfile.TemporaryFile('w+', errors='replace') as err:
            start = time.perf_counter()
            process = subprocess.Popen(command, env=self.env, stdout=out,
                                       stderr=err, stdin=subprocess.DEVNULL,
                                       start_new_session=True)
            timer = threading.Timer(self.timeout, kill_group, [process])
            timer.start()
            try:
                code = process.wait()
                wall = time.perf_counter() - start
            finally:
                timer.cancel()
                if process.returncode is None:
                    kill_group(process)

            out.seek(0)
            err.seek(0)
            return Outcome(code if wall < self.timeout else None, wall,
                           out.read(), err.read())

    def run(self, program: str, *args: object) -> Result:
        """Runs one case.  If it reports no time, the process's is used."""
        outcome = self.execute(program, *args)
        if outcome.code is None:
            return Result('TIMEOUT', message=f'over {self.timeout:g} s')

        # The last result line counts: a crash may follow a success.
        status, value = 'CRASH', 'no result'
        for line in outcome.stdout.splitlines():
            fields = line.split('\t', 2)
            if len(fields) == 3 and fields[1] in ('ok', 'skip', 'FAIL', 'CRASH'):
                status, value = fields[1:]

        if status == 'ok' and outcome.code == 0:
            return Result('ok', outcome.wall if value == '-' else float(value))
        if status == 'ok' or outcome.code < 0:
            status, value = 'CRASH', f'exit status {outcome.code}'
        for line in outcome.stderr.splitlines():
            if 'error' in line.lower():
                value += f' ({line.strip()[:160]})'
                break
        return Result(status, message=value)

    def describe(self) -> str:
        outcome = self.execute('startup', 'describe')
        for line in outcome.stdout.splitlines():
            if line.startswith('selected: '):
                return line.split(': ', 1)[1]
        return 'no usable device'
