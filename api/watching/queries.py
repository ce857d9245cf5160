from enum import Enum
from typing import Annotated

import strawberry

from api.accounts.types import Workspace
from api.planner import After, Connection, First, Key, Page, Rows, Scope, field, mapped
from api.profiles.filters import profiles_matching
from api.watching.types import Watcher
from domain.profiles.search import like_pattern, search_term


@strawberry.enum(description="To order by a profile's figures, use `profiles` with a workspaceId.")
class WatcherOrder(Enum):
    NAME_ASC = "name_asc"
    NAME_DESC = "name_desc"
    NEWEST_FIRST = "newest_first"
    OLDEST_FIRST = "oldest_first"


Search = Annotated[
    str | None,
    strawberry.argument(description="Part of its name, or what finds one of its profiles."),
]


@field(Workspace, Connection[Watcher], "Also those whose profiles are unavailable.")
def watchers(
    q: Scope,
    search: Search = None,
    order_by: WatcherOrder = WatcherOrder.NAME_ASC,
    first: First = 25,
    after: After = None,
) -> Page:
    rows = Rows(
        [f"{q.row}.workspace_id = {q.parent}.id", None if search is None else _matches(q, search)],
        is_visible=True,
    )
    keys = [Key(f"{q.row}.id")]
    if order_by in (WatcherOrder.NAME_ASC, WatcherOrder.NAME_DESC):
        keys.insert(0, Key(f"{q.row}.folded_name", "text"))
    descending = order_by in (WatcherOrder.NAME_DESC, WatcherOrder.NEWEST_FIRST)
    return Page(rows, keys, first, after, descending)


def _matches(q: Scope, search: str) -> str:
    # Of an excluded profile only the handle may be found.
    return f"""{q.row}.id IN (
        SELECT id FROM watchers
        WHERE workspace_id = {q.parent}.id AND folded_name LIKE {mapped(search, like_pattern)}
        UNION ALL
        SELECT s.watcher_id FROM watcher_sources s JOIN profiles p ON p.id = s.profile_id
        WHERE s.workspace_id = {q.parent}.id AND p.id IN ({profiles_matching(search)})
            AND (NOT p.is_excluded OR strpos(p.handle, {mapped(search, search_term)}) > 0)
    )"""
