"""The orders of a list of profiles.

A list may come in sections: a search's exact handle, the profiles that have the figure, and those
that lack it. Each section follows an index, and is read only once a page reaches it.
"""

from enum import Enum
from functools import partial
from typing import NamedTuple

import strawberry

from api.planner import Key, Page, Rows, Scope
from api.profiles.figures import Figure, GrowthPeriod, figure_column, has_figure
from domain.profiles.counts import MAX_COUNT


@strawberry.enum(
    description="Profiles without the value come last. GAIN and PERCENT are growth over `period`."
)
class ProfileOrder(Enum):
    FOLLOWERS_DESC = "followers_desc"
    FOLLOWERS_ASC = "followers_asc"
    HANDLE_ASC = "handle_asc"
    GAIN_DESC = "gain_desc"
    GAIN_ASC = "gain_asc"
    PERCENT_DESC = "percent_desc"
    PERCENT_ASC = "percent_asc"
    ENGAGEMENT_DESC = "engagement_desc"
    ENGAGEMENT_ASC = "engagement_asc"


_PROFILE_KEYS = {
    ProfileOrder.FOLLOWERS_DESC: ("coalesce({row}.followers_count, -1)", "integer"),
    ProfileOrder.FOLLOWERS_ASC: (f"coalesce({{row}}.followers_count, {MAX_COUNT})", "integer"),
    ProfileOrder.HANDLE_ASC: ("{row}.handle", "text"),
}


class _Section(NamedTuple):
    source: str
    where: list[str]
    # None where the id alone gives the order.
    value: str | None
    id: str


def ordered_page(
    q: Scope,
    where: list[str],
    order: ProfileOrder,
    period: GrowthPeriod,
    exact_handle: str | None,
    first: int,
    after: str | None,
) -> Page:
    """`where` tests the row `q.row`, and implies that the caller may see it."""
    row, profiles = q.row, f"profiles {q.row}"
    name, _, direction = order.value.partition("_")
    descending = direction == "desc"

    if order in _PROFILE_KEYS:
        template, sql_type = _PROFILE_KEYS[order]
        value = template.format(row=row)
        sections = [_Section(profiles, where, value, f"{row}.id")]
        first_value: str | None = value
    else:
        has_it = has_figure("stats", Figure(name), period)
        name, sql_type, first_value = figure_column(Figure(name), period), "float8", None
        source = f"profile_stats stats JOIN {profiles} ON {row}.id = stats.profile_id"
        sections = [
            _Section(source, [*where, has_it], f"stats.{name}", "stats.profile_id"),
            _Section(source, [*where, f"NOT ({has_it})"], None, "stats.profile_id"),
        ]
    if exact_handle is not None:
        is_exact = f"{row}.handle = {exact_handle} AND {row}.holds_handle"
        sections = [
            _Section(profiles, [*where, is_exact], first_value, f"{row}.id"),
            *(part._replace(where=[*part.where, f"NOT ({is_exact})"]) for part in sections),
        ]

    rows = Rows([*where], is_visible=True)
    if len(sections) == 1:
        return Page(rows, [Key(value, sql_type), Key(f"{row}.id")], first, after, descending)
    keys = [Key("found.section", "integer"), Key(f"found.{name}", sql_type), Key("found.id")]
    scan = partial(_scan, row, sections, name, descending, first + 1)
    return Page(rows, keys, first, after, descending, scan)


def _scan(
    row: str, sections: list[_Section], name: str, descending: bool, limit: int, cursor: list[str]
) -> Rows:
    follows, direction = ("<", " DESC") if descending else (">", "")
    selects = []
    for index, section in enumerate(sections):
        number = -index if descending else index
        keys = [key for key in (section.value, section.id) if key]
        starts = ["true"]
        if cursor:
            # Two scans, of which one runs: joined by OR, the cursor could not use the index.
            past = f"({', '.join(keys)}) {follows} ({', '.join(cursor[-len(keys) :])})"
            starts = [f"{number} = {cursor[0]} AND {past}"]
            starts += [f"{number} {follows} {cursor[0]}"] * (index > 0)
        selects += [
            f"(SELECT {number}, {section.value or 0}, {section.id} FROM {section.source}"
            f" WHERE {' AND '.join(f'({part})' for part in (start, *section.where))}"
            f" ORDER BY {', '.join(key + direction for key in keys)} LIMIT {limit})"
            for start in starts
        ]
    found = f"({' UNION ALL '.join(selects)} LIMIT {limit}) found (section, {name}, id)"
    return Rows([], source=f"{found} JOIN profiles {row} ON {row}.id = found.id", is_visible=True)
