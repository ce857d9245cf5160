"""Chooses the column that holds the profiles, and the one that names the watchers."""

from enum import Enum, auto

from domain.errors import InvalidInput
from domain.imports.files import headings
from domain.imports.files.cells import (
    handle_in,
    is_instagram_url,
    is_marked,
    is_number,
    is_placeholder,
    unescaped,
)
from domain.imports.files.column_inputs import column_inputs, column_texts
from domain.imports.files.layout import Layout
from domain.imports.files.table import label, listed

_SAMPLE_ROWS = 1000


class Evidence(Enum):
    NONE = auto()
    WORDS = auto()  # cells that could be handles, and could be any other words
    CLEAR = auto()  # URLs, @mentions, or handles under a heading that says so


def profile_column(layout: Layout, wanted: str | None) -> int:
    if wanted:
        return _named(layout, wanted, "column")
    columns = candidates(layout)[1]
    if not columns:
        raise InvalidInput(
            f"No column holds Instagram URLs or handles. The columns are {_all(layout)}.", "file"
        )
    if len(columns) == 1:
        return columns[0]
    # Columns agree if one of them has every profile that the others have, in the same row.
    found: dict[int, set[tuple[int, str]]] = {}
    best = columns[0]
    for column in columns:
        found[column] = {
            (each.row, each.handle) for each in column_inputs(layout, column) if each.handle
        }
        if found[column] > found[best]:
            best = column
        elif not found[column] <= found[best]:
            hint = "" if layout.header else " If this is one list, put each on a line of its own."
            raise InvalidInput(
                "Several columns could hold the profiles, and they disagree: "
                f"{listed(map(layout.name, columns[:31]))}. Set column to one.{hint}",
                "column",
            )
        found = {best: found[best]}
    return best


def name_column(layout: Layout, wanted: str | None, profiles: int) -> int | None:
    if wanted:
        return _named(layout, wanted, "nameColumn")
    others = (column for column in range(layout.width) if column != profiles)
    return next((each for each in others if headings.suggests_names(layout.heading(each))), None)


def candidates(layout: Layout) -> tuple[Evidence, list[int]]:
    """The columns that have the best claim to hold the profiles."""
    columns = range(layout.width)
    plausible = [each for each in columns if not headings.is_decoy(layout.heading(each))]
    headed = [each for each in plausible if headings.suggests_profiles(layout.heading(each))]
    with_handles = _best_for_handles(layout, headed) or [
        # Where all handles are numbers, only the heading tells them from counts.
        each
        for each in headed
        if headings.says_handles(layout.heading(each))
        and any(map(handle_in, _sample(layout, each)))
    ]
    if with_urls := _best_for_urls(layout, with_handles):
        return Evidence.CLEAR, with_urls
    if with_handles:
        return Evidence.CLEAR, with_handles

    with_words = _best_for_handles(layout, plausible)
    with_mentions = [
        column
        for column in with_words
        if sum(text.startswith("@") for text in _sample(layout, column)) * 2
        > len(_sample(layout, column))
    ]
    if with_mentions:
        return Evidence.CLEAR, with_mentions
    if not with_words and layout.width == 1:
        # A list whose entries mostly fail is still a list: each gets its reason.
        texts = _sample(layout, 0)
        if all(map(str.isdigit, texts)) or any(map(is_marked, texts)) or headed:
            with_words = [0]
    return (Evidence.WORDS if with_words else Evidence.NONE), with_words


def _best_for_urls(layout: Layout, with_handles: list[int]) -> list[int]:
    """The columns of profile URLs. If those have only a few, the columns of handles too."""
    suspects = set(layout.table.links) | {
        column
        for row in layout.body
        if "instagr" in "".join(row.cells).lower()
        for column, cell in enumerate(row.cells)
        if "nstagr" in cell or "NSTAGR" in cell
    }
    counts, convincing = {}, []
    for column in sorted(suspects):
        texts = column_texts(layout, column)
        urls = [text for text in texts if is_instagram_url(text)]
        if not any(map(handle_in, urls)):
            continue
        counts[column] = len(urls)
        heading = layout.heading(column)
        # A tool's export repeats in each row the account that the list was taken from.
        is_constant = len(urls) > 2 and len(set(urls)) == 1
        # A column of websites or notes has the odd link to Instagram.
        is_mostly_urls = len(urls) * 2 >= len(set(texts) - {""})
        if not (headings.is_decoy(heading) or is_constant) and (
            is_mostly_urls or headings.names_instagram(heading)
        ):
            convincing.append(column)
    if not convincing:
        return [] if with_handles or not counts else [max(counts, key=counts.__getitem__)]
    most = max(counts[column] for column in convincing)
    return convincing + [
        column
        for column in with_handles
        if column not in convincing
        and sum(bool(row.cell(column)) for row in layout.body) > 2 * most
    ]


def _best_for_handles(layout: Layout, columns: list[int]) -> list[int]:
    """Many display names pass for handles, so a column must do about as well as the best."""
    shares = {}
    for column in columns:
        texts = _sample(layout, column)
        handles = [text for text in texts if handle_in(text)]
        if sum(map(is_number, handles)) * 2 <= len(handles) and not _are_flags(handles):
            shares[column] = len(handles) / len(texts)
    needed = max(0.5, max(shares.values(), default=0) - 0.25)
    return [column for column, share in shares.items() if share >= needed]


def _are_flags(words: list[str]) -> bool:
    return all(word.lower() in ("true", "false", "yes") or is_placeholder(word) for word in words)


def _sample(layout: Layout, column: int) -> set[str]:
    """The first distinct texts, so that a frequent placeholder counts once."""
    texts: set[str] = set()
    for row in layout.body:
        if cell := row.cell(column):
            texts.add(unescaped(cell))
            if len(texts) == _SAMPLE_ROWS:
                break
    return texts


def _named(layout: Layout, name: str, field: str) -> int:
    column = layout.find(name)
    if column is None:
        raise InvalidInput(
            f'There is no column "{label(name)}". The columns are {_all(layout)}.', field
        )
    return column


def _all(layout: Layout) -> str:
    return listed(map(layout.name, range(min(layout.width, 31))))
