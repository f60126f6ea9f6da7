#!/usr/bin/python3
# SPDX-License-Identifier: MIT
"""Draws the kernel rows of compare.py's JSON as an SVG chart, on standard output."""

import argparse
import json
import math
from pathlib import Path
from xml.sax.saxutils import escape

ROW_HEIGHT = 14
TOP = 44
LABEL_WIDTH = 130
OCTAVE_WIDTH = 80
SPEED_UPS = 0.5, 1, 2, 4, 8, 16, 32, 64


def position(speed_up: float) -> float:
    return LABEL_WIDTH + OCTAVE_WIDTH * math.log2(speed_up / SPEED_UPS[0])


def text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x:.0f}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def draw(speed_ups: dict[str, float]) -> str:
    width, height = position(SPEED_UPS[-1]) + 30, TOP + ROW_HEIGHT * len(speed_ups) + 8
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height}" '
        'font-family="sans-serif" font-size="11">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(LABEL_WIDTH, 14, 'start', "The best peer's time over Trefoil's"),
    ]
    for mark in SPEED_UPS:
        parts += [f'<path d="M{position(mark):.0f} {TOP - 4}V{height}" stroke="#ccc"/>',
                  text(position(mark), TOP - 8, 'middle', f'{mark}x')]

    for index, name in enumerate(sorted(speed_ups, key=lambda name: -speed_ups[name])):
        y = TOP + index * ROW_HEIGHT + ROW_HEIGHT // 2
        colour = '#2a7d5f' if speed_ups[name] >= 1 else '#b5432f'
        parts += [f'<path d="M{position(1):.0f} {y}H{position(speed_ups[name]):.0f}" '
                  f'stroke="{colour}" stroke-width="10"/>',
                  text(LABEL_WIDTH - 6, y + 4, 'end', name)]
    return '\n'.join([*parts, '</svg>'])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('results', type=Path)
    rows = json.loads(parser.parse_args().results.read_text())['groups']['kernels']['rows']
    print(draw({name: 1 / row['ratios']['best'] for name, row in rows.items()
                if row['ratios']['best']}))


if __name__ == '__main__':
    main()
