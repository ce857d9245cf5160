"""The types of a paged list. `Connection[Post]` is PostConnection in the schema."""

from typing import Annotated, Generic, TypeVar

import strawberry

from api.planner.arguments import MAX_PAGE_SIZE

T = TypeVar("T")

First = Annotated[int, strawberry.argument(description=f"How many, at most {MAX_PAGE_SIZE}.")]
After = Annotated[
    str | None, strawberry.argument(description="The `endCursor` of the previous page.")
]


@strawberry.type(description="Where a page lies in its list.")
class PageInfo:
    has_next_page: bool = strawberry.field(description="More follows this page.")
    has_previous_page: bool = strawberry.field(description="The page was asked for with `after`.")
    start_cursor: str | None = strawberry.field(description="Null if the page is empty.")
    end_cursor: str | None = strawberry.field(description="Pass it as `after` for the next page.")


@strawberry.type(description="An entry of a page, with its cursor.")
class Edge(Generic[T]):
    cursor: str = strawberry.field(description="Pass it as `after` to go on from this entry.")
    node: T = strawberry.field(description="The entry.")


@strawberry.type(description="A page of a list. A late page is as quick as the first.")
class Connection(Generic[T]):
    nodes: list[T] = strawberry.field(description="The page's entries.")
    edges: list[Edge[T]] = strawberry.field(description="The page's entries, with cursors.")
    page_info: PageInfo = strawberry.field(description="Where the page lies in the list.")
    total_count: int = strawberry.field(
        description="The whole list's length. It is counted each time: ask on the first page only."
    )
