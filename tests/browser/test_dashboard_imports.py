from playwright.sync_api import expect

from tests.browser.dashboard import button, drop, figure, section, sign_in
from tests.support.site import FAIL

CSV = """name,instagram
Bakery,https://www.instagram.com/bakery/
Gone,https://www.instagram.com/gone/
A post,https://www.instagram.com/p/abc123/
Again,https://www.instagram.com/Bakery
"""


def test_a_dropped_csv_is_previewed_and_imported_with_live_progress(page, site):
    sign_in(page, site.user, "import")
    drop(page, "brands.csv", CSV)

    preview = section(page, "Preview: brands.csv")
    expect(preview.locator(".figure")).to_have_text(["2", "0", "1", "1"])
    expect(preview.get_by_role("row").last).to_contain_text("4https://www.instagram.com/p/abc123/")
    assert site.sql("SELECT FROM import_runs") == []

    button(page, "Import 2 profiles").click()
    expect(page.get_by_text("2 of 4 rows done")).to_be_visible()
    expect(page.get_by_text("No collector is connected")).to_be_visible()

    site.deliver(site.lease(), {"handle": "bakery", "followers_count": 1234})
    expect(page.get_by_text("3 of 4 rows done")).to_be_visible()
    expect(page.get_by_text("No collector is connected")).to_be_hidden()

    site.collector(FAIL, id=site.lease()["id"], code="NOT_FOUND")
    expect(page.get_by_text("Completed")).to_be_visible()
    expect(page.locator(".figure")).to_have_text(["1", "1", "2", "0"])
    failed = section(page, "Rows").locator("tbody tr")
    expect(failed).to_contain_text(["The profile was not found.", "post"])
    with page.expect_download() as saved:
        button(page, "Failed rows").click()
    assert "instagram.com/gone" in saved.value.path().read_text("utf-8-sig")

    page.get_by_role("link", name="See watchers").click()
    expect(page.get_by_role("row", name="@bakery")).to_contain_text("1,234")


def test_an_unclear_file_asks_for_its_column(page, site):
    sign_in(page, site.user, "import")
    content = b"brand,owner\ninstagram.com/shop,instagram.com/keeper\n"
    file = {"name": "two.csv", "mimeType": "text/csv", "buffer": content}
    page.get_by_label("Drop a file").set_input_files(file)
    expect(page.get_by_role("alert")).to_contain_text("Several columns")

    page.get_by_label("Column", exact=True).fill("owner")
    button(page, "Read again").click()
    button(page, "Import 1 profile").click()

    assert site.lease()["job"]["handle"] == "keeper"


def test_a_pasted_list_shows_its_pause_and_can_be_stopped(page, site):
    sign_in(page, site.user, "import")
    page.get_by_label("paste links or handles").fill("@one\nhttps://instagram.com/two")
    button(page, "Preview").click()
    button(page, "Import 2 profiles").click()

    site.collector(FAIL, id=site.lease()["id"], code="RATE_LIMITED")
    expect(page.get_by_text("Every collector has been told to wait")).to_be_visible()

    button(page, "Stop").click()
    button(page, "Stop the import").click()
    expect(page.get_by_text("Cancelled")).to_be_visible()
    expect(figure(page, "Skipped")).to_have_text("2")


def test_someone_elses_import_is_not_found(page, site):
    run = site.start_import("secret")
    sign_in(page, site.outsider, f"run?id={run['id']}")

    expect(page.get_by_role("alert")).to_contain_text("There is no such import run.")
