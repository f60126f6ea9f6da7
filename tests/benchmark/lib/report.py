# SPDX-License-Identifier: MIT
"""Ratios, tables and verdicts.  A ratio below 1 means the first is faster."""

import statistics
from collections.abc import Iterable
from typing import Optional

from .groups import Row
from .implementation import Result

BEST = 'best'


def peer_seconds(row: Row, names: list[str], peer: str) -> Optional[float]:
    times = [row.results[name].seconds
             for name in (names[1:] if peer == BEST else [peer])]
    return min((t for t in times if t is not None), default=None)


def ratio(row: Row, names: list[str], peer: str) -> Optional[float]:
    own, other = row.results[names[0]].seconds, peer_seconds(row, names, peer)
    return own / other if own and other else None


def mean_ratio(rows: list[Row], names: list[str], peer: str) -> tuple[Optional[float], int]:
    """The geometric mean, and the number of rows that it covers."""
    ratios = [r for row in rows if (r := ratio(row, names, peer))]
    return statistics.geometric_mean(ratios) if ratios else None, len(ratios)


def peers(names: list[str]) -> list[str]:
    return names[1:] + [BEST] * (len(names) > 2)


def format_result(result: Result) -> str:
    if result.seconds is None:
        return result.status
    for unit, size in ('s', 1), ('ms', 1e-3), ('us', 1e-6), ('ns', 1e-9):
        if result.seconds >= size:
            break
    return f'{result.seconds / size:.2f} {unit}'


def format_ratio(value: Optional[float]) -> str:
    return f'{value:.3f}' if value else '-'


def print_table(title: str, rows: Iterable[Row], names: list[str]) -> list[Row]:
    """Prints the rows as they are measured, and returns them in a list."""
    against = peers(names)
    headings = names + [f'vs {peer}' for peer in against]

    def line(label: str, cells: list[str]) -> None:
        print(f'{label:20}' + ''.join(cell.rjust(max(11, len(heading) + 2))
                                      for cell, heading in zip(cells, headings)),
              flush=True)

    print()
    line(title, headings)
    done = []
    for row in rows:
        done.append(row)
        line(f'  {row.name}',
             [format_result(row.results[name]) for name in names] +
             [format_ratio(ratio(row, names, peer)) for peer in against])

    if against:
        means = [mean_ratio(done, names, peer) for peer in against]
        blank = [''] * len(names)
        line('geometric mean', blank + [format_ratio(m) for m, _ in means])
        line('rows in the mean', blank + [f'{n}/{len(done)}' for _, n in means])

    for row in done:
        for name, result in row.results.items():
            if result.status != 'ok':
                print(f'{result.status} {row.name} on {name}: {result.message}')
    return done


def judge(rows: list[Row], names: list[str], peer: str, limit: float) -> tuple[bool, str]:
    """Returns whether a requirement is met, and why."""
    missing = [row.name for row in rows
               if peer_seconds(row, names, peer) and not ratio(row, names, peer)]
    if missing:
        return False, f'{names[0]} has no time for {", ".join(missing)}'

    mean, count = mean_ratio(rows, names, peer)
    if mean is None:
        return False, 'nothing to compare'
    return mean <= limit, f'{mean:.3f} over {count} of {len(rows)} rows'


def to_json(rows: list[Row], names: list[str]) -> dict[str, object]:
    return {
        'rows': {
            row.name: {
                'results': {name: dict(row.results[name]._asdict(),
                                       samples=row.samples[name])
                            for name in names},
                'ratios': {peer: ratio(row, names, peer) for peer in peers(names)},
            } for row in rows
        },
        'geometric_means': {peer: mean_ratio(rows, names, peer)[0]
                            for peer in peers(names)},
    }
