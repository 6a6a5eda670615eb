"""Turn the output of `tmux capture-pane -e -p -N` into an SVG picture.

usage: screen-to-svg.py COLUMNS <screen >picture.svg
"""

import re
import sys
import unicodedata
from dataclasses import dataclass, replace
from html import escape
from itertools import groupby

WIDTH, HEIGHT, MARGIN = 8, 17, 10
INK, PAPER = "#d8d8d8", "#16181d"
BASIC = "000000 f0605c 6cc070 e5c050 5c9cf0 c678dd 56c2d0 d8d8d8".split()


@dataclass(frozen=True)
class Look:
    ink: str = INK
    paper: str = PAPER
    attributes: frozenset[int] = frozenset()


BOLD, DIM, UNDERLINE, REVERSE = 1, 2, 4, 7
CLEARED_BY = {22: {BOLD, DIM}, 24: {UNDERLINE}, 27: {REVERSE}}


def color(number: int) -> str:
    if number < 16:
        return "#" + BASIC[number % 8]
    if number >= 232:
        return "#" + f"{8 + 10 * (number - 232):02x}" * 3
    levels = [(number - 16) // 6**i % 6 for i in (2, 1, 0)]
    return "#" + "".join(f"{level and 55 + 40 * level:02x}" for level in levels)


def apply(look: Look, codes: list[int]) -> Look:
    """The look after one escape sequence."""
    while codes:
        code = codes.pop(0)
        if code == 0:
            look = Look()
        elif code < 30:
            kept = look.attributes - CLEARED_BY.get(code, set())
            look = replace(look, attributes=kept if code > 9 else kept | {code})
        else:
            number = code % 10
            if number == 8:
                number, codes = codes[1], codes[2:]
            if code < 40:
                look = replace(look, ink=INK if code == 39 else color(number))
            else:
                look = replace(look, paper=PAPER if code == 49 else color(number))
    return look


def rectangle(x: float, y: float, width: float, height: float, paint: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" {paint}/>'


def columns_of(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def kind_of(character: str) -> str:
    """Blocks are drawn as shapes, since fonts leave gaps between them."""
    return character if "▁" <= character <= "▏" else "text"


def draw(text: str, look: Look, x: int, y: int) -> list[str]:
    """The shapes for a run of one look and one kind."""
    ink, paper = look.ink, look.paper
    if REVERSE in look.attributes:
        ink, paper = paper, ink
    width = columns_of(text) * WIDTH
    paint = f'fill="{ink}"' + (' opacity=".6"' if DIM in look.attributes else "")
    shapes = [rectangle(x, y, width, HEIGHT, f'fill="{paper}"')] * (paper != PAPER)
    eighths = ord(text[0]) - ord("▀")
    if kind_of(text[0]) != "text" and eighths <= 8:
        height = HEIGHT * eighths / 8
        shapes.append(rectangle(x, y + HEIGHT - height, width, height, paint))
    elif kind_of(text[0]) != "text":
        for left in range(x, x + width, WIDTH):
            shapes.append(rectangle(left, y, WIDTH * (16 - eighths) / 8, HEIGHT, paint))
    else:
        paint += ' font-weight="bold"' * (BOLD in look.attributes)
        paint += ' text-decoration="underline"' * (UNDERLINE in look.attributes)
        # Browsers collapse runs of spaces, so each phrase is placed by itself.
        for phrase in re.finditer(r"\S+(?: \S+)*", text):
            left = x + columns_of(text[: phrase.start()]) * WIDTH
            shapes.append(
                f'<text x="{left}" y="{y + 13}" '
                f'textLength="{columns_of(phrase[0]) * WIDTH}" '
                f"{paint}>{escape(phrase[0], quote=False)}</text>"
            )
    return shapes


def main() -> None:
    lines = sys.stdin.buffer.read().decode().splitlines()
    width = int(sys.argv[1]) * WIDTH + 2 * MARGIN
    height = len(lines) * HEIGHT + 2 * MARGIN
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" shape-rendering="crispEdges" font-size="13.3" '
        'font-family="DejaVu Sans Mono,Menlo,Consolas,monospace">',
        rectangle(0, 0, width, height, f'rx="6" fill="{PAPER}"'),
    ]
    look = Look()
    for row, line in enumerate(lines):
        x = MARGIN
        for codes, text in re.findall(r"(\x1b\[[\d;]*m)|([^\x1b]+)", line):
            if codes:
                look = apply(look, [int(n or 0) for n in codes[2:-1].split(";")])
            for _, characters in groupby(text, kind_of):
                run = "".join(characters)
                shapes += draw(run, look, x, MARGIN + row * HEIGHT)
                x += columns_of(run) * WIDTH
    sys.stdout.buffer.write("\n".join([*shapes, "</svg>\n"]).encode())


main()
