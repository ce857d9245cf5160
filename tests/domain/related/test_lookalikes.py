from tests.support.related import scrape, settle


async def lookalikes(db, profile_id):
    rows = await db.fetch(
        "SELECT handle, shared_terms($1, id) FROM lookalikes($1) JOIN profiles USING (id)"
        " ORDER BY similarity DESC, id",
        profile_id,
    )
    return [tuple(row) for row in rows]


async def test_one_topic_in_two_languages_is_enough(db):
    anna = await scrape("anna", bio="Actress")
    await scrape("bea", bio="Schauspielerin")
    await scrape("carl", bio="Plumbing")
    await settle()
    assert await lookalikes(db, anna) == [("bea", ["topic:acting"])]
