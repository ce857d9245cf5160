import re

from playwright.sync_api import expect

from tests.browser.dashboard import button, figure, sign_in

OUTAGE = "The connection to Postbox is lost"


def test_a_link_signs_in_and_its_token_is_in_no_address(page, site):
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    page.on("websocket", lambda socket: addresses.append(socket.url))

    sign_in(page, site.user)

    expect(page.get_by_text("Nobody is watched yet")).to_be_visible()
    expect(page.get_by_text("No collector is connected")).to_be_visible()
    assert not any(site.user.token in address for address in [page.url, *addresses])
    assert all(re.match(r"(http|ws)://127\.0\.0\.1:", address) for address in addresses)
    page.reload()
    expect(page.get_by_role("heading", name="Watchers")).to_be_visible()
    page.go_back()
    assert page.url == "about:blank"


def test_the_form_refuses_a_wrong_token_and_then_opens_the_view_that_was_asked_for(page, site):
    page.goto(f"{site.stack.url}/#/leaderboards")
    for token, complaint in (("pbx_wrong", "unknown"), (site.collector.token, "collector")):
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text(complaint)

    page.get_by_label("Token").fill(site.user.token)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Leaderboards")).to_be_visible()

    button(page, "Sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()
    assert page.evaluate("localStorage.length") == 0


def test_revoking_the_token_signs_an_idle_dashboard_out(page, site):
    sign_in(page, site.user, "leaderboards")
    [token] = site.user("{ viewer { tokens { id } } }")["tokens"]

    site.user("mutation ($id: ID!) { revokeToken(tokenId: $id) { errors { code } } }", **token)

    expect(page.get_by_role("alert")).to_contain_text("revoked")


def test_workspaces_are_switched_and_the_address_keeps_the_choice(page, site):
    made = site.user('mutation { createWorkspace(name: "Clients") { workspace { id } } }')
    site.watch({"handle": "ours"})
    site.watch({"handle": "theirs"}, workspaceId=made["workspace"]["id"])
    sign_in(page, site.user)
    expect(page.locator(".handle")).to_have_text(["@ours"])

    page.get_by_label("Workspace").select_option(label="Clients")
    page.get_by_role("link", name="Leaderboards").click()
    page.get_by_role("link", name="Watchers").click()
    page.reload()

    expect(page.locator(".handle")).to_have_text(["@theirs"])


def test_it_reconnects_and_catches_up_after_the_api_restarts(page, site):
    site.watch({"handle": "known"})
    run = site.start_import("first", "second")
    sign_in(page, site.user, f"run?id={run['id']}")
    expect(figure(page, "Waiting")).to_have_text("2")
    other = page.context.new_page()
    other.goto(f"{site.stack.url}/#/leaderboards")
    expect(other.get_by_text("Nobody to rank yet").first).to_be_visible()

    [api] = site.stack.apis
    api.stop()
    try:
        expect(page.get_by_text(OUTAGE)).to_be_visible()
        other.get_by_role("link", name="Watchers").click()
        expect(other.get_by_role("alert")).to_contain_text("Postbox does not answer")
    finally:
        api.start()
        api.wait_until_ready(site.stack.url)
    lease = site.lease()
    site.deliver(lease, {"handle": lease["job"]["handle"]})

    expect(figure(page, "Imported")).to_have_text("1")
    expect(page.get_by_text(OUTAGE)).to_be_hidden()
    expect(other.get_by_text("@known")).to_be_visible()
