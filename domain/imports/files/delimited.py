"""CSV, TSV and plain lists."""

import csv
import io
import re
from collections.abc import Iterator

from domain.errors import InvalidInput, TooLarge
from domain.imports.files.cells import link_of_formula
from domain.imports.files.table import Table, check_cells, filled_rows
from domain.imports.inputs import check_count

# Where they fit equally well the earlier wins, since commas also stand in names and numbers.
_SEPARATORS = "\t;,|"
_SEPARATOR_LINE = re.compile(r'"?sep=([^\r\n])"?[,;\t]*(\r\n?|\n)', re.IGNORECASE)
_SAMPLE_LENGTH = 20_000
_MAX_LINES = 2_000_000


def read_delimited(text: str) -> Table:
    if stated := _SEPARATOR_LINE.match(text):
        # Excel does not show this line, so it is no row.
        separator, text = stated[1], text[stated.end() :]
    else:
        separator = _guess_separator(text.lstrip()[:_SAMPLE_LENGTH])
    if max(text.count("\n"), text.count("\r")) > _MAX_LINES:
        raise TooLarge(f"The file has more than {_MAX_LINES:,} lines.", "file")

    table = Table(filled_rows(_records(text, separator)))
    table.is_typed = _is_typed(text, separator)
    if re.search("=(?i:hyperlink)", text):
        for row in table.rows:
            for column, cell in enumerate(row.cells):
                if cell.startswith("=") and (link := link_of_formula(cell[1:], row)):
                    table.links.setdefault(column, {})[row.number] = link
    return table


def _guess_separator(sample: str) -> str:
    # Loads slowly, and workbooks do without it.
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    # Left to itself, the library also takes apostrophes for quotes and backslashes for escapes.
    dialects = [SimpleDialect(each, '"', "") for each in _SEPARATORS if each in sample]
    if not dialects:
        return ","
    scores = ConsistencyDetector(skip=False).compute_consistency_scores(sample, dialects)
    return max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter or ","


def _is_typed(text: str, separator: str) -> bool:
    if separator == "\t" or '"' in text:
        return False
    counts = {line.count(separator) for line in _lines(text) if line.strip()}
    return len(counts) > 1 or text.count(f"{separator} ") * 2 >= text.count(separator)


def _lines(text: str) -> Iterator[str]:
    # A StringIO would hold four bytes for each character.
    return io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8")


def _records(text: str, separator: str) -> Iterator[list[str]]:
    lines: list[str] = []  # those of the record being read
    cells = 0

    def remembered() -> Iterator[str]:
        for line in _lines(text):
            check_count(line.count(separator), "file")  # before a huge list is split
            lines.append(line)
            yield line

    number = 1
    try:
        for record in csv.reader(remembered(), delimiter=separator, skipinitialspace=True):
            if len(lines) > 1 and _has_stray_quote(lines, separator, len(record)):
                raise csv.Error
            yield record
            cells += len(record) if any(record) else 0
            check_cells(cells)
            number += 1
            lines.clear()
    except csv.Error:
        cause = (
            'opens a quote (") that is not closed there, and would swallow the rows below it'
            if len(lines) > 1
            else f"has a cell of more than {csv.field_size_limit():,} characters"
        )
        raise InvalidInput(f"Row {number} {cause}.", "file") from None


def _has_stray_quote(lines: list[str], separator: str, width: int) -> bool:
    """Tells rows that a quote has run together from one row with line breaks in a cell."""
    try:
        list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    # A second stray quote may have closed the first. Then each line is a whole row by itself.
    counts = [line.count(separator) - line.count(f"{separator} ") for line in lines if line.strip()]
    return set(counts) == {width - 1} and sum(counts) >= 3
