from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import Error


class Hello(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"hello")


@pytest.fixture
def port():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hello) as server:
        Thread(target=server.serve_forever).start()
        yield server.server_port
        server.shutdown()


def test_the_browser_reaches_loopback(page, port):
    assert page.goto(f"http://127.0.0.1:{port}").text() == "hello"


# Without the resolver rules, both of these would lead to the test's own server.
@pytest.mark.parametrize("host", ["any.localhost", "[::ffff:127.0.0.1]"])
def test_the_browser_reaches_no_other_name_or_address(page, port, host):
    with pytest.raises(Error, match="ERR_NAME_NOT_RESOLVED"):
        page.goto(f"http://{host}:{port}")
