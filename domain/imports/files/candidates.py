"""Finds the columns that could hold the profiles."""

from enum import Enum, auto

from domain.imports.files import headings
from domain.imports.files.cells import (
    handle_in,
    is_instagram_url,
    is_marked,
    is_number,
    is_placeholder,
    unescaped,
)
from domain.imports.files.column_inputs import column_texts
from domain.imports.files.layout import Layout

_SAMPLE_SIZE = 1000


class Evidence(Enum):
    NONE = auto()
    WEAK = auto()  # a stray link, or cells that could be handles and could be any other words
    CLEAR = auto()  # URLs, @mentions, or handles under a heading that says so


def candidates(layout: Layout) -> tuple[Evidence, list[int]]:
    """The columns with the best claim: by their URLs, else by heading, else by their cells."""
    plausible = [
        each for each in range(layout.width) if not headings.is_decoy(layout.heading(each))
    ]
    headed = [each for each in plausible if headings.suggests_profiles(layout.heading(each))]
    with_handles = _of_handles(layout, headed) or _of_numeric_handles(layout, headed)
    with_urls, with_stray_urls = _of_urls(layout)
    if with_urls:
        # A few URLs do not outweigh a full column of handles.
        most = max(with_urls.values())
        fuller = [each for each in with_handles if _filled(layout, each) > 2 * most]
        return Evidence.CLEAR, list(dict.fromkeys([*with_urls, *fuller]))
    if with_handles:
        return Evidence.CLEAR, with_handles

    with_words = _of_handles(layout, plausible)
    if with_mentions := [each for each in with_words if _are_mentions(_sample(layout, each))]:
        return Evidence.CLEAR, with_mentions
    if layout.width == 1:
        # A list whose entries mostly fail is still a list: each gets its reason.
        texts = _sample(layout, 0)
        is_list = headed or all(map(str.isdigit, texts)) or any(map(is_marked, texts))
        with_words = [0] if with_words or is_list else []
    elif headed:
        # The column for profiles is there but has none. Other words do not stand in for it.
        with_words = []
    else:
        with_words = [each for each in with_words if not _are_other_words(layout, each)]
    weak = sorted({*with_words, *with_stray_urls})
    return (Evidence.WEAK if weak else Evidence.NONE), weak


def _of_urls(layout: Layout) -> tuple[dict[int, int], list[int]]:
    """The columns of profile URLs with their number, and the other columns that have some."""
    suspects = set(layout.table.links) | {
        column
        for row in layout.body
        for column, cell in enumerate(row.cells)
        if "nstagr" in cell or "NSTAGR" in cell
    }
    convincing, stray = {}, []
    for column in sorted(suspects):
        texts = column_texts(layout, column)
        urls = [text for text in texts if is_instagram_url(text)]
        if not any(map(handle_in, urls)):
            continue
        heading = layout.heading(column)
        # A tool's export repeats in each row the account that the list was taken from.
        is_source = headings.is_decoy(heading) or (len(urls) > 2 and len(set(urls)) == 1)
        # A column of websites or notes has the odd link to Instagram.
        is_mostly_urls = len(urls) * 2 >= len(set(texts) - {""})
        if not is_source and (is_mostly_urls or headings.names_instagram(heading)):
            convincing[column] = len(urls)
        else:
            stray.append(column)
    return convincing, stray


def _of_handles(layout: Layout, columns: list[int]) -> list[int]:
    """Many display names pass for handles, so a column must do about as well as the best."""
    shares = {}
    for column in columns:
        texts = _sample(layout, column)
        handles = [text for text in texts if handle_in(text)]
        if sum(map(is_number, handles)) * 2 <= len(handles) and not all(map(_is_flag, handles)):
            shares[column] = len(handles) / len(texts)
    needed = max(0.5, max(shares.values(), default=0) - 0.25)
    return [column for column, share in shares.items() if share >= needed]


def _of_numeric_handles(layout: Layout, columns: list[int]) -> list[int]:
    """Where most handles are numbers, only the heading tells them from counts."""
    return [
        column
        for column in columns
        if headings.says_handles(layout.heading(column))
        and any(map(handle_in, _sample(layout, column)))
    ]


def _is_flag(word: str) -> bool:
    return word.lower() in ("true", "false", "yes", "ja") or is_placeholder(word)


def _are_mentions(texts: set[str]) -> bool:
    return sum(text.startswith("@") for text in texts) * 2 > len(texts)


def _are_other_words(layout: Layout, column: int) -> bool:
    """Countries and categories repeat. Names have capitals, and some have spaces."""
    cells = [cell for row in layout.body if (cell := row.cell(column)) and not is_placeholder(cell)]
    are_capitalised = sum(cell[0].isupper() for cell in cells) * 2 > len(cells)
    return len(set(cells)) < 0.65 * len(cells) or (
        are_capitalised and any(" " in cell for cell in cells)
    )


def _filled(layout: Layout, column: int) -> int:
    return sum(bool(row.cell(column)) for row in layout.body)


def _sample(layout: Layout, column: int) -> set[str]:
    """The first distinct texts, so that a frequent placeholder counts once."""
    texts: set[str] = set()
    for row in layout.body:
        if cell := row.cell(column):
            texts.add(unescaped(cell))
            if len(texts) == _SAMPLE_SIZE:
                break
    return texts
