#!/usr/bin/python3
# SPDX-License-Identifier: MIT
"""Compares OpenCV's results on UMat with those of its own CPU code."""

import sys
from typing import Any, Callable

import cv2
import numpy

Operation = Callable[[Any], Any]

WARP = numpy.array([[0.9, 0.2, 5], [-0.2, 0.9, 40]], numpy.float32)
SQUARE = numpy.ones((5, 5), numpy.uint8)


def grey(image: Any) -> Any:
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)


def real(image: Any) -> Any:
    return cv2.multiply(grey(image), 1 / 255, dtype=cv2.CV_32F)


def square(image: Any) -> Any:
    return cv2.resize(real(image), (160, 160), interpolation=cv2.INTER_NEAREST)


# Each has the difference that OpenCV's two implementations may have.
OPERATIONS: dict[str, tuple[Operation, float]] = {
    "cvtColor grey": (grey, 1),
    "cvtColor YUV": (lambda m: cv2.cvtColor(m, cv2.COLOR_RGB2YUV), 1),
    "cvtColor Lab": (lambda m: cv2.cvtColor(m, cv2.COLOR_RGB2Lab), 2),
    "GaussianBlur": (lambda m: cv2.GaussianBlur(m, (7, 7), 1.5), 2),
    "medianBlur": (lambda m: cv2.medianBlur(grey(m), 5), 1),
    "bilateralFilter": (lambda m: cv2.bilateralFilter(m, 5, 40, 3), 1),
    "Sobel": (lambda m: cv2.Sobel(real(m), cv2.CV_32F, 1, 0), 0.02),
    "erode": (lambda m: cv2.erode(m, SQUARE), 0),
    "resize": (lambda m: cv2.resize(m, (1000, 333)), 1),
    "warpAffine": (lambda m: cv2.warpAffine(m, WARP, (640, 480)), 2),
    "pyrDown": (cv2.pyrDown, 1),
    "transpose": (cv2.transpose, 0),
    "equalizeHist": (lambda m: cv2.equalizeHist(cv2.extractChannel(m, 0)), 1),
    "integral": (lambda m: cv2.integral(cv2.extractChannel(m, 0)), 0),
    "sum": (cv2.sumElems, 0),
    "minMaxLoc": (lambda m: cv2.minMaxLoc(cv2.extractChannel(m, 1))[:2], 0),
    "dft": (lambda m: cv2.dft(real(m), flags=cv2.DFT_COMPLEX_OUTPUT), 5),
    "gemm": (lambda m: cv2.gemm(*[square(m)] * 2, 1, square(m), 1), 0.1),
}


def main() -> int:
    if not cv2.ocl.useOpenCL():
        print("OpenCV does not use OpenCL")
        return 1

    print("device:", cv2.ocl.Device_getDefault().version())

    # The kernel for this size and type reads one byte past the image.
    noise = numpy.random.default_rng(1).integers(0, 256, (60, 80, 3))
    image = cv2.resize(noise.astype(numpy.uint8), (640, 480))

    wrong = 0
    for name, (operation, tolerance) in OPERATIONS.items():
        got = operation(cv2.UMat(image))
        got = got.get() if isinstance(got, cv2.UMat) else got
        want = numpy.asarray(operation(image), float)
        difference = abs(numpy.asarray(got, float) - want).max()
        print(f"{name}: differs by {difference:g}, at most {tolerance:g}")
        wrong += not difference <= tolerance
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
