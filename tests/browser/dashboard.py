"""Steps that the dashboard's tests share."""

from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect


def sign_in(page, client, view=None):
    page.goto(f"{client.url}/#token={client.token}")
    expect(page.get_by_role("heading", name="Watchers")).to_be_visible()
    if view:
        page.goto(f"{client.url}/#/{view}")


def drop(page, name, text):
    files = page.evaluate_handle(
        """([name, text]) => {
          const files = new DataTransfer();
          files.items.add(new File([text], name));
          return files;
        }""",
        [name, text],
    )
    page.get_by_text("Drop a file").dispatch_event("drop", {"dataTransfer": files})


def days_ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).isoformat()


def figure(scope, label):
    """The number under a label, in a row of figures."""
    return scope.locator(f".stats > div:has(dt:text-is('{label}')) .figure")


def section(page, name):
    return page.get_by_role("region", name=name)


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)
