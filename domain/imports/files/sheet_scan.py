"""Two things that calamine does not tell: a sheet's size before it is loaded, and its formulas."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO

from domain.imports.files.table import column_index

_C = rb"<(?:\w+:)?c"
_REFERENCE = rb"""\s(?:[^<>]*?\s)??r=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]*+(?<!/)>"""
# Cells that are only formatted close themselves, and take no room.
_CELL = re.compile(_C + _REFERENCE + rb"(?!</)")
_UNPLACED_CELL = re.compile(_C + rb"(?:>|\s(?!r=|[^<>]*\sr=))")
_ROW = re.compile(rb"""<(?:\w+:)?row\b(?:[^<>]*?\sr=["'](\d{1,10}))?""")
_FORMULA = re.compile(_C + _REFERENCE + rb"\s*<(?:\w+:)?f\b([^<>]*)>([^<]*)")
_SHARED = re.compile(rb"""\ssi=["'](\d+)""")
_CHUNK_BYTES = 1024 * 1024


@dataclass(slots=True)
class SheetScan:
    height: int = 0
    width: int = 0
    # The HYPERLINK formulas, by row number and column index.
    formulas: dict[tuple[int, int], str] = field(default_factory=dict)


def scan_sheet(xml: IO[bytes]) -> SheetScan:
    """The sheet's own <dimension> is often wrong, so the cells are asked."""
    scan = SheetScan()
    shared: dict[bytes, tuple[int, str]] = {}
    last_row = 0
    for chunk in _whole_rows(xml):
        if cells := _CELL.findall(chunk):
            columns, rows = map(set, zip(*cells, strict=True))
            scan.width = max(scan.width, *(column_index(each.decode()) + 1 for each in columns))
            scan.height = max(scan.height, *map(int, rows))
        if _UNPLACED_CELL.search(chunk):
            # Some programs leave positions out: each row and cell then follows the one before.
            for number in _ROW.findall(chunk):
                last_row = int(number) if number else last_row + 1
                scan.height = max(scan.height, last_row)
            widths = (len(_UNPLACED_CELL.findall(row)) for row in chunk.split(b"row>"))
            scan.width = max(scan.width, *widths)
        if shared or b"HYPERLINK" in chunk:
            scan.formulas.update(_hyperlink_formulas(chunk, shared))
    return scan


def _whole_rows(xml: IO[bytes]) -> Iterator[bytes]:
    pending: list[bytes] = []
    while chunk := xml.read(_CHUNK_BYTES):
        rows, end, rest = chunk.rpartition(b"row>")
        if end:
            yield b"".join([*pending, rows, end])
            pending.clear()
        pending.append(rest)
    yield b"".join(pending)


def _hyperlink_formulas(
    chunk: bytes, shared: dict[bytes, tuple[int, str]]
) -> Iterator[tuple[tuple[int, int], str]]:
    """Of a formula that was filled down, only the first cell has the text: `shared` keeps it."""
    for letters, digits, attributes, text in _FORMULA.findall(chunk):
        row, group = int(digits), _SHARED.search(attributes)
        if b"HYPERLINK" in text:
            formula = html.unescape(text[:2000].decode(errors="replace"))
            if group:
                shared[group[1]] = (row, formula)
        elif group and group[1] in shared:
            first_row, formula = shared[group[1]]
            formula = re.sub(rf"(?<=[A-Z]){first_row}(?=\s*[&,)])", str(row), formula)
        else:
            continue
        yield (row, column_index(letters.decode())), formula
