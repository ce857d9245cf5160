"""What this process counts for Prometheus."""

from functools import cache

from prometheus_client import Counter, Gauge, Histogram

from api.server import streams

_operation_seconds = Histogram(
    "postbox_operation_seconds",
    "Time to answer a query or mutation, by its first root field.",
    ["field"],
    buckets=(0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10),
)
operation_seconds = cache(_operation_seconds.labels)

faults = Counter("postbox_faults", "GraphQL requests over HTTP that were refused.", ["code"])

Gauge("postbox_sockets", "Open WebSockets and event streams.").set_function(
    lambda: sum(map(len, streams.open_streams.values()))
)
Gauge("postbox_subscribers", "Open subscriptions.").set_function(streams.open_subscriptions.total)
