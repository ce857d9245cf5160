"""The domain's pipeline, driven by hand in this process with a clock of the test's own."""

from datetime import UTC, datetime, timedelta

from domain.accounts.collectors import add_collector
from domain.accounts.users import add_user
from domain.accounts.workspaces import find_workspace
from domain.collection import completion, leases
from domain.collection.models import JobType
from domain.imports import dispatch, runs
from domain.imports.inputs import from_urls
from domain.imports.models import ImportRun
from domain.profiles.models import Profile
from domain.results import settling
from domain.scheduling.tracking import refresh_profile
from domain.storage import outbox

START = datetime(2026, 3, 1, 12, tzinfo=UTC)


class Pipeline:
    @classmethod
    async def create(cls):
        self = cls()
        self.now = START
        self.user = await add_user("user")
        self.workspace = await find_workspace(self.user.id, None)
        self.collector = await add_collector("collector")
        return self

    def wait(self, **duration):
        self.now += timedelta(**duration)

    async def work(self):
        for task in (dispatch.TASK, settling.TASK):
            while await outbox.work_off(task, self.now):
                pass

    async def start_import(self, *urls, workspace=None):
        inputs = from_urls(list(urls)).inputs
        run_id = await runs.start_run(
            self.user.id, (workspace or self.workspace).id, inputs, self.now
        )
        await self.work()
        return await ImportRun.get(id=run_id)

    async def lease(self):
        return await leases.lease(self.collector.id, list(JobType), self.now)

    async def complete(self, result, lease=None):
        """Acknowledged, but not yet stored. Returns the warnings."""
        lease = lease or await self.lease()
        self.wait(seconds=1)
        return await completion.complete(self.collector.id, lease.id, result, None, self.now)

    async def imported(self, handle, **result):
        """Imports the handle with this result, and returns the profile that then holds it."""
        await self.start_import(handle)
        await self.complete({"handle": handle, **result})
        await self.work()
        return await Profile.filter(handle=handle.lower()).order_by("-last_scraped_at").first()

    async def scraped(self, profile, **result):
        """Refreshes the profile with this result, and returns it as it then is."""
        await refresh_profile(profile.id, self.now)
        await self.complete({"handle": profile.handle, **result})
        await self.work()
        return await Profile.get(id=profile.id)
