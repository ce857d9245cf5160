from playwright.sync_api import expect

from tests.support.stack import wait_until


def test_a_new_extension_is_slow_and_says_what_it_needs(new_extension):
    new_extension.expect_state("Not set up", "Enter a server and a token")
    expect(new_extension.options.get_by_label("Seconds between profiles")).to_have_value("30")


def test_it_has_no_access_to_cookies_tabs_or_other_sites(new_extension):
    granted = new_extension.popup.evaluate("chrome.permissions.getAll()")
    assert sorted(granted["permissions"]) == ["alarms", "storage"]
    assert granted["origins"] == ["https://www.instagram.com/*"]


def test_options_that_do_not_work_are_refused_with_the_reason(postbox, new_extension):
    url = postbox.stack.url
    for server, token, reason in [
        (url, "wrong", "Postbox does not accept this token."),
        (url, postbox.user.token, "This is not a collector's token."),
        (f"{url}/elsewhere", postbox.collector.token, f"does not answer at {url}/elsewhere."),
    ]:
        new_extension.save_options(server, token)
        expect(new_extension.options.get_by_role("alert")).to_contain_text(reason)
    assert new_extension.stored("options") is None


def test_a_pasted_address_and_token_are_tidied(postbox, new_extension):
    url, token = postbox.stack.url, postbox.collector.token
    new_extension.save_options(f"{url}/graphql/#top", f" {token} ", pace=45)
    expect(new_extension.options.get_by_role("status")).to_contain_text("collects as collector.")
    assert new_extension.stored("options") == {"server": url, "token": token, "paceSeconds": 45}


def test_a_revoked_token_is_shown_and_a_new_one_takes_over(postbox, extension, instagram):
    extension.press("Pause")
    postbox.sql("UPDATE tokens SET revoked_at = now()")
    wait_until(lambda: "errors" in postbox.collector.response("{ collector { name } }"))
    extension.press("Resume")
    extension.expect_state("Not connected", "Postbox does not accept this token.")
    extension.connect(postbox.add_collector("second"))
    postbox.start_import("rye")
    assert wait_until(lambda: instagram.asked) == ["rye"]
