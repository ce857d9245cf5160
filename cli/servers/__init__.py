"""The PostgreSQL and Valkey that Postbox runs for itself when it is given no others."""

from cli.servers.folders import Urls, default_data_dir
from cli.servers.local import LocalServers, has_database, local_servers, running_servers

__all__ = [
    "LocalServers",
    "Urls",
    "default_data_dir",
    "has_database",
    "local_servers",
    "running_servers",
]
