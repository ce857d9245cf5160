"""Strawberry's GraphiQL page, opening on our examples."""

import json
import re
from pathlib import Path

from starlette.responses import HTMLResponse
from strawberry.http.ides import get_graphql_ide_html

EXAMPLES = Path(__file__).with_name("examples.graphql")


def graphiql_page() -> HTMLResponse:
    examples = json.dumps(EXAMPLES.read_text("utf-8"))
    page = re.sub(
        r"(?<=const EXAMPLE_QUERY = )`.*?(?<!\\)`",
        lambda _: examples,
        get_graphql_ide_html("graphiql"),
        count=1,
        flags=re.DOTALL,
    )
    return HTMLResponse(page)
