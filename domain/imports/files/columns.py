"""Chooses the column that holds the profiles, and the one that names the watchers."""

from domain.errors import InvalidInput
from domain.imports.files import headings
from domain.imports.files.candidates import candidates
from domain.imports.files.column_inputs import column_inputs
from domain.imports.files.layout import Layout
from domain.imports.files.table import label, listed


def profile_column(layout: Layout, wanted: str | None) -> int:
    if wanted:
        return _named(layout, wanted, "column")
    columns = candidates(layout)[1]
    if not columns:
        raise InvalidInput(
            "No column is seen to hold Instagram URLs or handles. "
            f"If one does, set column to it: {_all(layout)}.",
            "file",
        )
    if len(columns) == 1:
        return columns[0]
    # Columns agree if one of them has every profile that the others have, in the same row.
    best, most = columns[0], _profiles(layout, columns[0])
    for column in columns[1:]:
        profiles = _profiles(layout, column)
        if profiles > most:
            best, most = column, profiles
        elif not profiles <= most:
            hint = "" if layout.header else " If this is one list, put each on a line of its own."
            raise InvalidInput(
                "Several columns could hold the profiles, and they disagree: "
                f"{listed(map(layout.name, columns[:31]))}. Set column to one.{hint}",
                "column",
            )
    return best


def name_column(layout: Layout, wanted: str | None, profiles: int) -> int | None:
    if wanted:
        return _named(layout, wanted, "nameColumn")
    named = [each for each in range(layout.width) if headings.suggests_names(layout.heading(each))]
    # Names that link to their profiles serve as both.
    return next((each for each in named if each != profiles or each in layout.table.links), None)


def _profiles(layout: Layout, column: int) -> set[tuple[int, str]]:
    return {(each.row, each.handle) for each in column_inputs(layout, column) if each.handle}


def _named(layout: Layout, name: str, field: str) -> int:
    column = layout.find(name)
    if column is None:
        raise InvalidInput(
            f'There is no column "{label(name)}". The columns are {_all(layout)}.', field
        )
    return column


def _all(layout: Layout) -> str:
    return listed(map(layout.name, range(min(layout.width, 31))))
