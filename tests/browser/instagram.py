"""A stand-in for Instagram on loopback, with fictional profiles and a throw-away certificate."""

import json
import ssl
import time
import zlib
from collections import defaultdict
from contextlib import suppress
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

import trustme

HOST = "www.instagram.com"
ENDPOINT = "/api/v1/users/web_profile_info/"
# Stands in every field that tells of the person who asks.
VIEWER = "about-the-viewer"


class Answer(NamedTuple):
    status: int
    # A text is sent as a page, and None hangs up.
    body: dict | str | None
    headers: tuple = ()


class Request(NamedTuple):
    handle: str | None
    headers: Message
    time: float


def refusal(status, message, **more):
    return Answer(status, {"message": message, "status": "fail", **more})


PLEASE_WAIT = refusal(401, "Please wait a few minutes before you try again.", require_login=True)
TO_LOGIN = Answer(302, "", (("Location", f"https://{HOST}/accounts/login/?next={ENDPOINT}"),))


def profile(handle, **changes):
    number = zlib.crc32(handle.encode())
    user = {
        "id": str(number),
        "username": handle,
        "full_name": f"Fictional {handle}",
        "biography": "Sourdough bakery and pastry workshops",
        "profile_pic_url": f"https://pictures.example/{handle}-small.jpg",
        "profile_pic_url_hd": f"https://pictures.example/{handle}.jpg",
        "external_url": f"https://{handle}.example/",
        "bio_links": [{"url": f"https://{handle}.example/shop", "lynx_url": VIEWER}],
        "category_name": "Bakery",
        "business_category_name": None,
        "is_business_account": False,
        "is_professional_account": True,
        "is_verified": True,
        "is_private": False,
        "edge_followed_by": {"count": 12_000},
        "edge_follow": {"count": 340},
        "edge_owner_to_timeline_media": {
            "count": 56,
            "page_info": {"end_cursor": VIEWER},
            "edges": [{"node": _post(f"Reel{number}", "GraphVideo", product_type="clips")}],
        },
        "followed_by_viewer": True,
        "edge_mutual_followed_by": {"count": 1, "edges": [{"node": {"username": VIEWER}}]},
        "edge_related_profiles": {"edges": [{"node": {"username": VIEWER}}]},
    }
    user["edge_owner_to_timeline_media"]["edges"] += [
        {"node": _post(f"Post{number}", "GraphSidecar", like_and_view_counts_disabled=True)}
    ]
    return Answer(200, {"data": {"user": user | changes, "viewer": VIEWER}, "status": "ok"})


def _post(shortcode, kind, **more):
    return {
        "__typename": kind,
        "shortcode": shortcode,
        "display_url": f"https://pictures.example/{shortcode}.jpg",
        "thumbnail_src": f"https://pictures.example/{shortcode}-small.jpg",
        "accessibility_caption": "A loaf",
        "taken_at_timestamp": 1_700_000_000,
        "edge_media_to_caption": {"edges": [{"node": {"text": "Fresh today 🥖"}}]},
        "edge_liked_by": {"count": 78},
        "edge_media_preview_like": {"count": 78, "edges": [{"node": {"username": VIEWER}}]},
        "edge_media_to_comment": {"count": 9},
        "like_and_view_counts_disabled": False,
        "viewer_can_reshare": True,
        **more,
    }


class Instagram(ThreadingHTTPServer):
    """Gives a handle's `answers` one by one, and then its profile."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        trustme.CA().issue_cert(HOST).configure_cert(tls)
        self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.answers = defaultdict(list)
        self.requests = []
        # Clear it to keep requests waiting.
        self.may_answer = Event()
        self.may_answer.set()

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.05]).start()
        return self

    def __exit__(self, *_):
        self.may_answer.set()
        self.shutdown()
        self.server_close()

    @property
    def asked(self):
        return [request.handle for request in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def handle(self):
        with suppress(OSError):
            super().handle()

    def do_GET(self):
        address = urlsplit(self.path)
        handle = parse_qs(address.query)["username"][0] if address.path == ENDPOINT else None
        self.server.requests.append(Request(handle, self.headers, time.time()))
        self.server.may_answer.wait()
        if not handle:
            self._send(Answer(404, "<h1>Page not found</h1>"))
        elif not self.headers["X-IG-App-ID"]:
            self._send(refusal(400, "useragent mismatch"))
        else:
            answers = self.server.answers[handle]
            self._send(answers.pop(0) if answers else profile(handle))

    def _send(self, answer):
        if answer.body is None:
            return
        is_page = isinstance(answer.body, str)
        self.send_response(answer.status)
        self.send_header("Content-Type", "text/html" if is_page else "application/json")
        for header in answer.headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write((answer.body if is_page else json.dumps(answer.body)).encode())
