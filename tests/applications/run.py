#!/usr/bin/python3
# SPDX-License-Identifier: MIT
"""Runs Debian's OpenCL applications and checks their results.

The environment selects the implementation: see docs/applications.md.
"""

import argparse
import hashlib
import os
import re
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable

import numpy

HERE = Path(__file__).resolve().parent

# No implementation can pass these: see docs/applications.md.
BROKEN_CLBLAST_TESTS = ("iHAMAX", "HAXPYBATCHED", "HGEMMBATCHED")


class Failure(Exception):
    pass


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Failure(complaint)


def run(*command: str | Path, worst_status: int = 0, **variables: str) -> str:
    """Returns all that the command printed."""
    done = subprocess.run(command, env=os.environ | variables, text=True,
                          errors="replace", stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    require(0 <= done.returncode <= worst_status,
            f"{command[0]} gave {done.returncode}:\n{done.stdout[-3000:]}")
    return done.stdout


def hashcat() -> None:
    password = "t7foil"
    for mode, name in ("0", "md5"), ("100", "sha1"), ("1700", "sha512"):
        digest = hashlib.new(name, password.encode()).hexdigest()
        output = run("hashcat", "--quiet", "--potfile-disable", "-D", "1,2",
                     "-m", mode, "-a", "3", digest, "?l?d?l?lil",
                     XDG_DATA_HOME=os.getcwd())
        require(f"{digest}:{password}" in output, f"{name}:\n{output}")


def clblast() -> None:
    pattern = os.environ.get("CLBLAST_ROUTINES", ".*")
    programs = [path for path in Path("/usr/bin").glob("clblast_test_x*")
                if re.fullmatch(f"clblast_test_x({pattern})", path.name)]
    require(programs, "no test of CLBlast is installed")

    for program in sorted(programs):
        output = run(program, worst_status=1)
        require(re.search(r"[1-9]\d* test\(s\) passed", output), output)

        for part in output.split("Starting tests for the ")[1:]:
            require(any(name in part for name in BROKEN_CLBLAST_TESTS) or
                    re.search(r"\b0 test\(s\) failed",
                              re.sub("\x1b.*?m", "", part)), part)

        # A kernel that does not build counts as skipped, with a backslash.
        require(output.count("\\") == output.count("compilation error"),
                f"a kernel of {program.name} did not build")


def pyopencl() -> None:
    tests = os.environ.get("PYOPENCL_TESTS", "")
    require(tests, "set PYOPENCL_TESTS to the test folder of its source")
    run(sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", tests)


def opencv() -> None:
    # OpenCV falls back to its own code without a word.
    output = run(HERE / "opencv_umat.py", TREFOIL_DEBUG="perf",
                 OPENCV_OPENCL_DEVICE=":GPU|CPU:0")
    require("OpenCL error" not in output and "build log" not in output, output)

    # Other implementations do not list the kernels that they ran.
    if not re.search(r"^device: .*Trefoil", output, re.MULTILINE):
        return
    for kernel in ("RGB2Gray RGB2YUV BGR2Lab medianFilter5 bilateral morph "
                   "resizeLN warpAffine pyrDown transpose calcLUT reduce "
                   "integral_sum_rows minmaxloc fft_multi_radix_rows gemm"
                   ).split():
        require(re.search(rf"^trefoil:.* {kernel}\b", output, re.MULTILINE),
                f"Trefoil did not run {kernel}")


def filter_frames(graph: str) -> numpy.ndarray:
    run("ffmpeg", "-y", "-v", "error", "-init_hw_device", "opencl=cl:0.0",
        "-filter_hw_device", "cl", "-f", "lavfi", "-i",
        "testsrc2=size=320x240:duration=0.12,format=yuv420p",
        "-vf", graph, "-f", "rawvideo", "frames.yuv")
    frames = numpy.fromfile("frames.yuv", numpy.uint8)
    require(frames.size, f"{graph} made no frame")
    return frames.astype(float)


def ffmpeg() -> None:
    sharpen = "0 -1 0 -1 5 -1 0 -1 0"
    for name, options in [
        ("avgblur", "=3"), ("boxblur", "=2:1"), ("dilation", ""),
        ("erosion", ""), ("sobel", ""), ("prewitt", ""), ("unsharp", ""),
        ("convolution", "=" + ":".join([sharpen] * 3)), ("transpose", ""),
        ("pad", "=400:300:20:20"), ("nlmeans", "=s=3:p=3:r=5"),
    ]:
        want = filter_frames(name + options)
        got = filter_frames(
            f"hwupload,{name}_opencl{options},hwdownload,format=yuv420p")

        # The two versions of a filter round and treat edges differently.
        share = (abs(got - want) > 2).mean()
        require(share < 0.03, f"{name}: {share:.1%} of the samples differ")


def write_dng(path: str, width: int, height: int) -> None:
    """Writes a Bayer mosaic of smooth colours, as a camera's raw file."""
    y, x = numpy.mgrid[:height, :width]
    wave = numpy.sin(x / 23 + 2 * (x % 2 + y % 2)) * numpy.cos(y / 31)
    pixels = (9000 + 8000 * wave).astype("<u2").tobytes()
    matrix = [3.24, -1.54, -0.5, -0.97, 1.88, 0.04, 0.06, -0.2, 1.06]

    def shorts(*values: int) -> tuple[int, int, bytes]:
        return 3, len(values), struct.pack(f"<{len(values)}H", *values)

    def ratios(kind: int, values: list[float]) -> tuple[int, int, bytes]:
        return kind, len(values), b"".join(
            struct.pack("<ii", round(v * 100), 100) for v in values)

    tags = {
        254: (4, 1, bytes(4)), 256: shorts(width), 257: shorts(height),
        258: shorts(16), 259: shorts(1), 262: shorts(32803),
        271: (2, 5, b"Test\0"), 272: (2, 5, b"Test\0"), 273: shorts(8),
        277: shorts(1), 278: shorts(height),
        279: (4, 1, struct.pack("<I", len(pixels))), 33421: shorts(2, 2),
        33422: (1, 4, bytes([0, 1, 1, 2])), 50706: (1, 4, bytes([1, 4, 0, 0])),
        50708: (2, 5, b"Test\0"), 50721: ratios(10, matrix),
        50728: ratios(5, [1, 1, 1]), 50778: shorts(21),
    }
    body, directory = pixels, struct.pack("<H", len(tags))
    for tag, (kind, count, value) in tags.items():
        if len(value) > 4:
            body, value = body + value, struct.pack("<I", 8 + len(body))
        directory += struct.pack("<HHI4s", tag, kind, count, value)
    Path(path).write_bytes(b"II*\0" + struct.pack("<I", 8 + len(body)) +
                           body + directory + bytes(4))


def develop(*options: str) -> tuple[numpy.ndarray, str]:
    Path("out.pfm").unlink(missing_ok=True)
    log = run("darktable-cli", "in.dng", "out.pfm", "--core", "--configdir",
              "config", "-d", "opencl", "-d", "perf", *options)
    pixels = Path("out.pfm").read_bytes().split(b"\n", 3)[3]
    return numpy.frombuffer(pixels, "<f4"), log


def darktable() -> None:
    write_dng("in.dng", 1200, 800)
    want, _ = develop("--disable-opencl")

    # The first run records a new CPU device as disabled.
    develop()
    settings = Path("config/darktablerc")
    settings.write_text(re.sub(r"(?m)^(cldevice_v4_\w+=(?:\S+ ){7})1 ",
                               r"\g<1>0 ", settings.read_text()))
    got, log = develop("--conf", "opencl=TRUE")

    for module in "demosaic", "input color profile", "filmic rgb":
        require(re.search(rf"processed `{module}' on GPU", log),
                f"{module} did not run through OpenCL:\n{log[-3000:]}")
    require("falling back" not in log, log[-3000:])
    difference = abs(got - want).mean()
    require(difference < 1e-3, f"the images differ by {difference:g}")


def libreoffice() -> None:
    x = numpy.arange(1, 2001)
    Path("in.csv").write_text("".join(
        f"{i},=SIN(A{i})*EXP(A{i}/1000)+POWER(A{i};2)\n" for i in x))
    Path("user").mkdir()
    Path("user/registrymodifications.xcu").write_text("""
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc">
<prop oor:name="UseOpenCL"><value>true</value></prop>
<prop oor:name="OpenCLAllowList"><value><it>//Mesa//</it></value></prop>
</item></oor:items>""")
    output = run("soffice", f"-env:UserInstallation={Path.cwd().as_uri()}",
                 "--headless", "--convert-to", "csv", "--outdir", "out",
                 "in.csv", TREFOIL_DEBUG="perf")

    require(re.search(r"(?m)^trefoil:.*_Sin_Exp_", output), output)
    got = numpy.loadtxt("out/in.csv", delimiter=",")[:, 1]
    want = numpy.sin(x) * numpy.exp(x / 1000) + x * x
    require(numpy.allclose(got, want, rtol=1e-12), "a cell is wrong")


def compile_test(compiler: str, name: str, *libraries: str) -> None:
    run(compiler, "-D_GNU_SOURCE", "-DCL_TARGET_OPENCL_VERSION=300", "-o",
        name, HERE / f"{name}.c", *libraries, "-lOpenCL", "-lm")


def clfft() -> None:
    compile_test("cc", "clfft", "-lclFFT")
    run("./clfft")


def mpi() -> None:
    compile_test("mpicc", "mpi_ranks")

    # The ranks race to fill one empty kernel cache, and then use it.
    for ranks, binding in ("2", "core"), ("8", "none"), ("2", "hwthread"):
        run("mpirun", "--allow-run-as-root", "--oversubscribe", "-n", ranks,
            "--bind-to", f"{binding}:overload-allowed", "./mpi_ranks",
            XDG_CACHE_HOME=f"{os.getcwd()}/cache-{ranks}")


APPLICATIONS: list[Callable[[], None]] = [
    hashcat, clblast, pyopencl, opencv, ffmpeg, darktable, libreoffice, clfft,
    mpi]


def main() -> int:
    known = {check.__name__: check for check in APPLICATIONS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(known))
    names = parser.parse_args().names or list(known)
    if unknown := set(names) - set(known):
        parser.error(f"no such application: {', '.join(unknown)}")

    failed = 0
    for name in names:
        start, verdict = time.monotonic(), "pass"
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            try:
                known[name]()
            except (Failure, OSError) as error:
                verdict = f"FAIL: {error}"
                failed += 1
        print(f"{name} ({time.monotonic() - start:.0f} s): {verdict}",
              flush=True)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
