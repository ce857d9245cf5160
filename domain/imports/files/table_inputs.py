"""Turns a table into inputs: those of one column, or of every cell if it is a plain list."""

from collections.abc import Callable

from domain.errors import InvalidInput, TooLarge
from domain.imports.files import columns
from domain.imports.files.cells import handle_in, is_marked, is_number, unescaped
from domain.imports.files.column_inputs import column_inputs
from domain.imports.files.layout import Layout, find_layout
from domain.imports.files.table import Row, Table, check_cells
from domain.imports.inputs import Input, InputList, check_count, parse_input, watcher_name

_MAX_COLUMNS = 16_384  # as in Excel


def inputs_of(table: Table, column: str | None, name_column: str | None) -> InputList:
    if not table.rows:
        raise InvalidInput(f"The {'sheet' if table.sheet else 'file'} is empty.", "file")
    layout = find_layout(table, column, name_column)
    if not layout.body:
        raise InvalidInput("The file has a header, but no rows below it.", "file")
    if not (column or name_column) and _is_list(layout):
        layout = _one_cell_a_row(layout)
    check_count(len(layout.body), "file")
    check_cells(len(layout.body) * layout.width)
    if layout.width > _MAX_COLUMNS:
        raise TooLarge(f"The table has more than {_MAX_COLUMNS:,} columns.", "file")

    profiles = columns.profile_column(layout, column)
    names = columns.name_column(layout, name_column, profiles)
    inputs = list(column_inputs(layout, profiles))
    if names is not None:
        for at, row in enumerate(layout.body):
            inputs[at] = inputs[at]._replace(name=watcher_name(unescaped(row.cell(names))))
    return InputList(
        _profiles_above_header(layout, profiles) + inputs,
        column=layout.name(profiles) if layout.header or layout.width > 1 else None,
        name_column=None if names is None else layout.name(names),
        sheet=table.sheet,
    )


def _is_list(layout: Layout) -> bool:
    """Whether "anna, ben, carl" are three profiles rather than three columns."""
    table, rows = layout.table, layout.body[:200]
    if layout.header or layout.width == 1 or table.links:
        return False
    cells = [cell for row in rows for cell in row.cells[:200] if cell]
    handles = [cell for cell in cells if handle_in(cell) and not is_number(cell)]
    if len(rows) == 1:
        # A table of one row has a single profile, beside a name or numbers.
        return table.is_typed or len(handles) != 1 or not is_marked(handles[0])
    if len(handles) < 0.8 * len(cells):
        return False
    if all(map(is_marked, handles)):
        return True
    # Many repeats are the categories of a table.
    if len(cells) - len(set(cells)) > max(4, len(cells) / 4):
        return False
    return table.is_typed and not any(
        _sets_a_column_apart(rows, trait) for trait in (is_marked, str.istitle)
    )


def _sets_a_column_apart(rows: list[Row], trait: Callable[[str], bool]) -> bool:
    """In a table, one column has all the URLs, or all the capitalised names."""
    full = [row.cells[:200] for row in rows if len(row.cells) > 1]
    places = [at for cells in full for at, cell in enumerate(cells) if trait(cell)]
    return len(set(places)) == 1 and len(places) > max(1, len(full) / 2)


def _one_cell_a_row(layout: Layout) -> Layout:
    check_count(sum(len(row.cells) - row.cells.count("") for row in layout.body), "file")
    rows = [Row(row.number, [cell]) for row in layout.body for cell in row.cells if cell]
    return Layout(layout.table, [], None, rows, 1)


def _profiles_above_header(layout: Layout, column: int) -> list[Input]:
    """Probably part of the title, but nothing that names a profile is dropped without a word."""
    return [
        parse_input(row.number, row.cell(column))._replace(
            handle=None, problem="This stands above the header. Move it below to import it."
        )
        for row in layout.titles
        if is_marked(row.cell(column))
    ]
