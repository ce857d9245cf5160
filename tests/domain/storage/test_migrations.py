import asyncio
import subprocess
import sys
from hashlib import sha256

import asyncpg
import pytest
from tortoise import Tortoise
from tortoise.migrations.autodetector import MigrationAutodetector

from domain.storage.migration_config import CONFIG
from tests.support.databases import MIGRATE
from tests.support.stack import ROOT


async def test_every_model_has_its_table_and_columns(db):
    rows = await db.fetch(
        "SELECT table_name, column_name, is_nullable = 'YES' FROM information_schema.columns"
        " WHERE table_schema = 'public' AND is_generated = 'NEVER'"
    )
    for model in Tortoise.apps["models"].values():
        meta = model._meta
        declared = {
            (column, meta.fields_map[name].null)
            for name, column in meta.fields_db_projection.items()
        }
        assert declared == {(row[1], row[2]) for row in rows if row[0] == meta.db_table}


async def test_the_models_and_the_migrations_agree(connected):
    """Else the next generated migration could drop and re-add a column that holds history."""
    detector = MigrationAutodetector(Tortoise.apps, CONFIG["apps"])
    assert [writer.operations for writer in await detector.changes()] == []


def test_the_released_migration_never_changes():
    """Databases that have run it would not run it again. Add a new migration instead."""
    folder = ROOT / "domain" / "migrations"
    files = [folder / "0001_initial.py", *sorted(folder.glob("initial/*.sql"))]
    digest = sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
    assert digest == "c0da6076881d14d32b8357287aed2af401f9ea3140892989d170dae85cd68af5"


async def test_two_migrators_at_once_both_succeed(databases):
    url = databases.create(migrated=False).database_url

    def migrate():
        return subprocess.run([sys.executable, "-c", MIGRATE, url], cwd=ROOT).returncode

    assert await asyncio.gather(*(asyncio.to_thread(migrate) for _ in range(2))) == [0, 0]


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE import_runs SET succeeded = succeeded + 1",
        "UPDATE collector_jobs SET finished_at = NULL",
        "UPDATE collector_jobs SET result = NULL",
        "INSERT INTO profiles (handle) VALUES ('anna')",
        "INSERT INTO profiles (handle, external_id) VALUES ('ben', '1')",
        "INSERT INTO daily_metrics SELECT * FROM daily_metrics",
        "INSERT INTO post_metrics SELECT * FROM post_metrics",
        "INSERT INTO tokens (digest, name) VALUES ('d', 'ownerless')",
        "DELETE FROM profiles",
    ],
)
async def test_the_database_itself_holds_the_invariants(queue, db, statement):
    post = {"shortcode": "A", "likes_count": 1}
    await queue.imported("anna", external_id="1", followers_count=1, recent_posts=[post])
    with pytest.raises(asyncpg.IntegrityConstraintViolationError):
        await db.execute(statement)
