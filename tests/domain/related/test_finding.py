from tests.support.related import related, scrape, settle


async def test_two_shared_keywords_relate_profiles(db):
    anna = await scrape("anna", bio="vegan recipes from Berlin @zed", followers_count=5000)
    await scrape("ben", bio="Vegan recipes", followers_count=6000)
    await scrape("cleo", bio="vegan shoes", followers_count=6000)
    await scrape("zed")
    await settle()
    assert await related(anna) == [("ben", 12 + 4 + 15), ("zed", 20 + 3)]
