"""Chooses the sheet of a workbook that holds the profiles."""

from domain.errors import InvalidInput
from domain.imports.files.candidates import Evidence, candidates
from domain.imports.files.layout import Layout, find_layout
from domain.imports.files.table import Table, label, listed
from domain.imports.files.workbook import Workbook


def choose_sheet(workbook: Workbook, sheet: str | None, column: str | None) -> Table:
    if sheet:
        for name in workbook.sheets:
            if label(name).casefold() == label(sheet).casefold():
                return workbook.read(name)
        raise InvalidInput(
            f'There is no sheet "{label(sheet)}". The sheets are {listed(workbook.sheets)}.',
            "sheet",
        )

    tables = [table for table in map(workbook.read, workbook.visible) if table.rows]
    if len(tables) == 1:
        return tables[0]
    if not tables and workbook.visible == workbook.sheets:
        raise InvalidInput("The workbook is empty.", "file")

    layouts = [find_layout(table, column) for table in tables]
    if column:
        layouts = [each for each in layouts if each.find(column) is not None] or layouts
    found = _with_profiles(layouts) or layouts
    if len(found) == 1:
        return found[0].table
    if _with_profiles(found):
        names = listed(layout.table.sheet or "" for layout in found)
        raise InvalidInput(f"Several sheets hold profiles: {names}. Set sheet to one.", "sheet")
    raise InvalidInput(
        f"No visible sheet holds Instagram URLs or handles. The sheets are "
        f"{listed(workbook.sheets)}.",
        "sheet",
    )


def _with_profiles(layouts: list[Layout]) -> list[Layout]:
    """Words on a sheet of notes could be handles, so they count only if nothing else does."""
    rated = [(layout, candidates(layout)[0]) for layout in layouts]
    return [layout for layout, evidence in rated if evidence is Evidence.CLEAR] or [
        layout for layout, evidence in rated if evidence is Evidence.WEAK
    ]
