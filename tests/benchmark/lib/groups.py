# SPDX-License-Identifier: MIT
"""Measures the rows of each group, with the implementations interleaved."""

import random
import re
import statistics
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, Optional

from .implementation import Implementation, Result

STARTUP_ROWS = ['list', 'small_cold', 'small_warm', 'large_cold', 'large_warm']


class Row(NamedTuple):
    name: str
    results: dict[str, Result]  # by implementation name
    samples: dict[str, list[float]]  # the seconds of each round, likewise


def interleave(name: str, impls: list[Implementation], rounds: int,
               measure: Callable[[Implementation], Result],
               settled: Optional[dict[str, Result]] = None) -> Row:
    """One bad round spoils the row for that implementation."""
    results = dict(settled or {})
    samples: dict[str, list[float]] = {impl.name: [] for impl in impls}

    for turn in range(rounds):
        shift = turn % len(impls)
        for impl in impls[shift:] + impls[:shift]:
            if impl.name in results:
                continue
            result = measure(impl)
            if result.seconds is not None:
                samples[impl.name].append(result.seconds)
            else:
                results[impl.name] = result
                samples[impl.name] = []

    for who, times in samples.items():
        if times:
            results[who] = Result('ok', statistics.median(times))
    return Row(name, results, samples)


def operations(program: str, impls: list[Implementation],
               options: Namespace) -> Iterator[Row]:
    for name in impls[0].execute(program, '--list').stdout.split():
        if re.search(options.only, name):
            yield interleave(name, impls, options.rounds,
                             lambda impl: impl.run(program, name))


def startup(impls: list[Implementation], options: Namespace) -> Iterator[Row]:
    def nonce() -> int:
        return random.getrandbits(32) | 0x80000001

    for name in STARTUP_ROWS:
        if not re.search(options.only, name):
            continue
        mode, _, cache = name.partition('_')

        # An untimed run loads the libraries and sets up the disk cache.  Warm
        # runs repeat its source; cold runs get one that was never seen.
        known = nonce()
        primed = {impl.name: impl.run('startup', mode, known) for impl in impls}
        failed = {who: r for who, r in primed.items() if r.status != 'ok'}

        def measure(impl: Implementation) -> Result:
            return impl.run('startup', mode,
                            nonce() if cache == 'cold' else known)

        # Each run yields a single sample, so take more of them.
        yield interleave(name, impls, 3 * options.rounds, measure, failed)


def kernels(impls: list[Implementation], options: Namespace) -> Iterator[Row]:
    # The first implementation is on trial: it never vouches for itself,
    # unless it is alone or was asked for.
    judges = [impl for impl in impls if impl.name == options.reference]
    judges += [impl for impl in impls[1:] or impls if impl not in judges]

    for path in options.cases:
        if not re.search(options.only, path.stem):
            continue

        def run(impl: Implementation, action: str) -> Result:
            return impl.run('kernels', '--scale', options.scale, action,
                            options.scratch, path)

        settled = {}
        for judge in judges:
            result = run(judge, '--dump')
            if result.status == 'ok':
                break
            settled[judge.name] = result
        else:
            orphan = Result('NOREF', message='no reference to check against')
            settled = {impl.name: settled.get(impl.name, orphan)
                       for impl in impls}

        def measure(impl: Implementation) -> Result:
            result = run(impl, '--check')
            if result.message.startswith('wrong result'):
                return result._replace(
                    message=f'{result.message} (from {judge.name})')
            return result

        yield interleave(path.stem, impls, options.rounds, measure, settled)
        (options.scratch / f'{path.stem}.bin').unlink(missing_ok=True)


GROUPS: dict[str, Callable[[list[Implementation], Namespace],
                           Iterator[Row]]] = {
    'overhead': partial(operations, 'overhead'),
    'startup': startup,
    'kernels': kernels,
    'features': partial(operations, 'features'),
}
