#!/usr/bin/python3
# SPDX-License-Identifier: MIT
"""Writes fitted.cl, the library's polynomials and split constants. Needs mpmath.

    ./fit.py > fitted.cl
"""

from typing import Any, Callable, NamedTuple

import mpmath as mp  # type: ignore

Real = Any
Function = Callable[[Real], Real]

mp.mp.prec = 200
SAMPLES = 300
PRECISION = {32: 24, 64: 53}


class Fit(NamedTuple):
    """A polynomial p that minimises weight(x) * |p(x) - target(x)| from low to high."""

    name: str
    purpose: str
    target: Function
    weight: Function
    low: Real
    high: Real
    terms: int


def round_to(value: Real, bits: int) -> Real:
    with mp.workprec(bits):
        return +value


def literal(value: Real, size: int) -> str:
    mantissa, exponent = float(value).hex().split("p")
    return f"{mantissa.rstrip('0')}p{exponent}{'f' if size == 32 else ''}"


def alternating_peaks(errors: list[Real], count: int) -> list[int]:
    peaks = [0]
    for i, error in enumerate(errors):
        if (error > 0) != (errors[peaks[-1]] > 0):
            peaks.append(i)
        elif abs(error) > abs(errors[peaks[-1]]):
            peaks[-1] = i
    while len(peaks) > count:
        peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
    return peaks


def errors_of(p: list[Real], xs: list[Real], ys: list[Real], weights: list[Real]) -> list[Real]:
    return [(mp.polyval(p[::-1], x) - y) * w for x, y, w in zip(xs, ys, weights)]


def remez(xs: list[Real], ys: list[Real], weights: list[Real], terms: int) -> list[Real]:
    nodes = [round((i + 0.3) * (len(xs) - 1) / (terms + 0.6)) for i in range(terms + 1)]
    for _ in range(12):
        rows = [[xs[n]**k for k in range(terms)] + [(-1)**i / weights[n]]
                for i, n in enumerate(nodes)]
        solution = list(mp.lu_solve(rows, [ys[n] for n in nodes]))[:terms]
        peaks = alternating_peaks(errors_of(solution, xs, ys, weights), terms + 1)
        if peaks == nodes or len(peaks) <= terms:
            break
        nodes = peaks
    return solution


def solve(fit: Fit, size: int) -> tuple[list[Real], Real]:
    middle, radius = (fit.high + fit.low) / 2, (fit.high - fit.low) / 2
    xs = [middle - radius * mp.cospi(mp.mpf(2 * i + 1) / (2 * SAMPLES)) for i in range(SAMPLES)]
    ys = [fit.target(x) for x in xs]
    weights = [abs(fit.weight(x)) for x in xs]
    coefficients = [round_to(c, PRECISION[size]) for c in remez(xs, ys, weights, fit.terms)]
    return coefficients, max(abs(e) for e in errors_of(coefficients, xs, ys, weights))


def power_fit(name: str, base: Real, terms: int) -> Fit:
    reach = mp.log(2, base) * 0.501
    return Fit(name, "(base^x - 1) / x", lambda x: (base**x - 1) / x, lambda x: x / base**x,
               -reach, reach, terms)


def odd_fit(name: str, function: Function, reach: Real, terms: int, known: int = 1) -> Fit:
    """The series of an odd function that starts with x, after its known terms."""
    series = mp.taylor(function, 0, 2 * known)[1::2]
    return Fit(name, f"the odd series from x^{2 * known + 1} on, in x^2",
               lambda z: (function(z**0.5) / z**0.5 - mp.polyval(series[::-1], z)) / z**known,
               lambda z: z**(known + 0.5) / function(z**0.5), mp.mpf(0), reach**2, terms)


def scaled_erfc(t: Real) -> Real:
    x = 3 * (1 + t) / (1 - t)
    return mp.erfc(x) * mp.exp(x * x) * (x + 3)


def fits(size: int) -> list[Fit]:
    def pick(single: Any, double: Any) -> Any:
        return single if size == 32 else double

    half, root2 = mp.mpf(0.5), mp.sqrt(2)
    atanh_reach = (root2 - 1) / (root2 + 1)
    quarter = mp.pi / 4 * pick(1.03, 1.001)
    erfc_end = mp.mpf(pick(10.1, 27.3))
    log1p = Fit("log1p", "(log(1 + x) - x) / x^2", lambda x: (mp.log1p(x) - x) / x**2,
                lambda x: x * x / mp.log1p(x), 1 / root2 - 1, root2 - 1, 8)
    return [
        power_fit("exp", mp.e, pick(5, 11)),
        power_fit("exp2", mp.mpf(2), pick(5, 11)),
        power_fit("exp10", mp.mpf(10), pick(6, 11)),
        Fit("expm1", "(e^x - 1 - x) / x^2", lambda x: (mp.expm1(x) - x) / x**2,
            lambda x: x * x / mp.expm1(x), -mp.ln2 * 0.501, mp.ln2 * 0.501, pick(5, 11)),
        pick(log1p, odd_fit("atanh", mp.atanh, atanh_reach, 7)),
        odd_fit("atanh_tail", mp.atanh, atanh_reach, pick(3, 7), pick(1, 2)),
        odd_fit("sin_wide", mp.sin, mp.pi / 2 * pick(1.015, 1.001), pick(4, 8)),
        odd_fit("sin", mp.sin, quarter, pick(3, 6)),
        Fit("cos", "(cos(x) - 1) / x^2, in x^2", lambda z: (mp.cos(z**0.5) - 1) / z,
            lambda z: z / mp.cos(z**0.5), mp.mpf(0), quarter**2, pick(4, 7)),
        odd_fit("asin", mp.asin, half, pick(5, 12)),
        odd_fit("atan", mp.atan, mp.mpf(1), pick(8, 19)),
        odd_fit("sinh", mp.sinh, mp.mpf(2), pick(4, 9)),
        Fit("erf", "erf(x) / x, in x^2", lambda z: mp.erf(z**0.5) / z**0.5,
            lambda z: z**0.5 / mp.erf(z**0.5), mp.mpf(0), mp.mpf(1), pick(6, 12)),
        Fit("erf_tail", "log2(erfc(x + 1))", lambda x: mp.log(mp.erfc(x + 1), 2),
            lambda x: mp.erfc(x + 1), mp.mpf(0), mp.mpf(pick(3, 5)), pick(6, 16)),
        Fit("erfc", "erfc(x) * e^(x^2) * (x + 3), in (x - 3) / (x + 3)", scaled_erfc,
            lambda t: 1 / scaled_erfc(t), mp.mpf(-1), (erfc_end - 3) / (erfc_end + 3),
            pick(10, 22)),
        Fit("rgamma", "(1 / gamma(1 + x) - 1) / x", lambda x: (mp.rgamma(1 + x) - 1) / x,
            lambda x: x * mp.gamma(1 + x), -half, half, pick(8, 15)),
    ]


def print_polynomial(fit: Fit, size: int) -> None:
    coefficients, error = solve(fit, size)
    print(f"\n/* {fit.purpose}; error 2^{float(mp.log(error, 2)):.1f} */")
    print(f"static real\nF({fit.name}_polynomial)(real x)\n{{")
    print(f"   real p = {literal(coefficients.pop(), size)};")
    for coefficient in reversed(coefficients):
        print(f"   p = mad(p, x, {literal(coefficient, size)});")
    print("   return p;\n}")


def print_split(name: str, value: Real, widths: list[int], size: int) -> None:
    for suffix, width in zip(("HI", "LO", "LOWEST"), widths):
        part = round_to(value, width)
        print(f"static constant real F({name}_{suffix}) = {literal(part, size)};")
        value -= part


def print_inverse_pi(size: int) -> None:
    words = {32: 8, 64: 20}[size]
    with mp.workprec(words * size + 64):
        bits = int(mp.ldexp(1 / mp.pi, (words - 1) * size))
    print("\n/* A word of zeros, then the bits of 1 / pi. */")
    print("static constant ureal F(inverse_pi)[] = {")
    for i in reversed(range(words)):
        print(f"   {bits >> (i * size) & (2**size - 1):#0{size // 4 + 2}x},")
    print("};")


def main() -> None:
    print("/* SPDX-License-Identifier: MIT */\n\n/* Written by fit.py. */\n")
    for size, full in PRECISION.items():
        print("#if REAL_BITS == 32\n" if size == 32 else "\n#else\n")
        # The product of a short part and any exponent is exact.
        short = full - {32: 9, 64: 12}[size]
        print_split("LN2", +mp.ln2, [short, full], size)
        print_split("LOG10_2", mp.log10(2), [short, full], size)
        print_split("PI", +mp.pi, [full] * 3, size)
        print_inverse_pi(size)
        for fit in fits(size):
            print_polynomial(fit, size)
    print("\n#endif")


if __name__ == "__main__":
    main()
