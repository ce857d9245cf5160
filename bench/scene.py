"""A generated installation in the middle of its day, and the things that a request can name."""

from itertools import count, cycle
from pathlib import Path
from typing import Any

from bench import dataset
from bench.dataset import EXCLUDED_EVERY, POSTS, Dataset
from domain.storage.database import pool
from tests.support.client import Client
from tests.support.databases import Databases
from tests.support.site import Site

DAYS = 8
POINTS = 2


async def fill(profiles: int) -> Dataset:
    """Jobs, import runs, links and waiting work, all in proportion to the profiles."""
    data = await dataset.fill(profiles, days=DAYS, points=POINTS, related=10)
    await pool().execute(
        "SET LOCAL enable_seqscan = on;" + Path(__file__).with_suffix(".sql").read_text()
    )
    await pool().execute("VACUUM ANALYZE")
    return data


class Scene:
    def __init__(self, site: Site, data: Dataset, databases: Databases, folder: Path) -> None:
        self.site, self.data, self.databases, self.folder = site, data, databases, folder
        self.clients = {
            "user": Client(site.stack.url, data.token),
            "admin": site.admin,
            "collector": site.collector,
        }
        self._numbers = cycle(n for n in range(10, data.profiles) if n % EXCLUDED_EVERY)
        self._names = (f"fresh{n}" for n in count())

    def subjects(self, names: set[str]) -> dict[str, Any]:
        """Values for one request. Whatever it could use up is new, or has not been used yet."""
        given = {
            "workspace": f"Workspace_{self.data.large_workspace_id}",
            "small_workspace": f"Workspace_{self.data.small_workspace_id}",
            "run": "ImportRun_1",
            "large_run": f"ImportRun_{self.data.profiles // 100 + 1}",
            "name": next(self._names),
            "word": self.data.words[5000],
            "folder": self.folder,
        }
        if names & {"profile", "other_profile", "post", "watcher", "source", "link", "handle"}:
            n = next(self._numbers)
            given |= {
                "profile": f"Profile_{n}",
                "other_profile": "Profile_1",
                "post": f"Post_{n * POSTS}",
                "watcher": f"Watcher_{n}",
                "source": f"WatcherSource_{n}",
                "link": f"ProfileLink_{n}",
                "handle": self.site.sql("SELECT handle FROM profiles WHERE id = $1", n)[0][0],
            }
        if names & {"lease", "leased_job"}:
            lease = self.site.lease()
            job = lease["job"]
            given |= {"lease": lease["id"], "leased_job": job["id"], "leased_handle": job["handle"]}
        return {name: given[name] if name in given else getattr(self, name)() for name in names}

    def queued_job(self) -> str:
        return self._job("queued")

    def failed_job(self) -> str:
        return self._job("failed")

    def new_run(self) -> str:
        handles = (next(self._names) for _ in range(20))
        return str(self.site.start_import(*handles, user=self.clients["user"])["id"])

    def new_token(self) -> str:
        return self._created("user", "createToken", "token")

    def new_collector(self) -> str:
        return self._created("admin", "createCollector", "collector")

    def new_user(self) -> str:
        self.site.add_user(name := next(self._names))
        return name

    def new_member(self) -> str:
        [(user_id,)] = self.site.sql(
            "INSERT INTO memberships (user_id, workspace_id)"
            " SELECT id, $2 FROM users WHERE name = $1 RETURNING user_id",
            self.new_user(),
            self.data.large_workspace_id,
        )
        return f"User_{user_id}"

    def recent_cursor(self) -> str:
        page = self.clients["user"]("{ workspace { changes(first: 2) { nodes { cursor } } } }")
        return str(page["changes"]["nodes"][-1]["cursor"])

    def _job(self, status: str) -> str:
        [(job_id,)] = self.site.sql(
            "SELECT id FROM collector_jobs WHERE status = $1 ORDER BY position DESC LIMIT 1", status
        )
        return f"CollectorJob_{job_id}"

    def _created(self, role: str, mutation: str, field: str) -> str:
        document = f'mutation {{ {mutation}(name: "{next(self._names)}") {{ {field} {{ id }} }} }}'
        return str(self.clients[role](document)[field]["id"])
