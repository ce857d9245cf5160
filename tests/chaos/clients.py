"""Clients that behave as real ones do: they retry an outage, and nothing else."""

import asyncio
import json
import random
from contextlib import suppress

import httpx
from websockets import ConnectionClosed, InvalidMessage
from websockets.asyncio.client import connect

RETRY_SECONDS = 0.1
# The graphql-ws client reconnects after these close codes, and gives up after most others.
RECONNECTS_AFTER = {1001, 1005, 1006, 1012, 1013, 1014}


class Client:
    def __init__(self, http, api_urls, token):
        self._http = http
        self._api_urls = api_urls
        self._headers = {"Authorization": f"Bearer {token}"}

    async def call(self, query, **variables):
        """The answer's one root field, from whichever API process gives one."""
        while True:
            with suppress(httpx.TransportError):
                response = await self._http.post(
                    f"{random.choice(self._api_urls)}/graphql",
                    json={"query": query, "variables": variables},
                    headers=self._headers,
                )
                answer = response.json()
                if "errors" not in answer:
                    (field,) = answer["data"].values()
                    return field
                assert error_codes(answer) == {"UNAVAILABLE"}, (query, answer)
            await asyncio.sleep(RETRY_SECONDS)

    async def subscribe(self, query, **variables):
        """Yields each event's one root field, across reconnects, until the server ends it."""
        while True:
            try:
                async with self.socket(random.choice(self._api_urls)) as socket:
                    await start(socket, self._headers, query, variables)
                    while (message := json.loads(await socket.recv()))["type"] != "complete":
                        # An error would end a real client's subscription for good.
                        assert message["type"] == "next", message
                        assert "errors" not in message["payload"], message
                        (field,) = message["payload"]["data"].values()
                        yield field
                    return
            except ConnectionClosed as closed:
                assert not closed.rcvd or closed.rcvd.code in RECONNECTS_AFTER, closed
            except (OSError, InvalidMessage):
                pass
            await asyncio.sleep(RETRY_SECONDS)

    @staticmethod
    def socket(api_url):
        url = f"{api_url.replace('http', 'ws')}/graphql"
        return connect(url, subprotocols=["graphql-transport-ws"], proxy=None)


async def start(socket, headers, query, variables):
    await socket.send(json.dumps({"type": "connection_init", "payload": headers}))
    assert json.loads(await socket.recv())["type"] == "connection_ack"
    payload = {"query": query, "variables": variables}
    await socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": payload}))


def error_codes(answer):
    return {error.get("extensions", {}).get("code") for error in answer.get("errors", ())}
