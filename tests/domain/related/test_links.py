import pytest

from domain import clock
from domain.errors import InvalidInput, NotFound
from domain.profiles.models import FormerHandle, Profile
from domain.profiles.state import ProfileState
from domain.related import link_parsing, links
from domain.related.models import LinkStatus, ProfileLink
from tests.support.related import related, scrape, settle

BEN = "https://www.instagram.com/ben.k/"


def extract(**values):
    found = link_parsing.extract(ProfileState(1, "x", **values))
    return [(link.url, link.kind, link.platform) for link in found]


@pytest.mark.parametrize(
    ("bio", "expected"),
    [
        ("Married to @Ben.K.", [(BEN, "mention", "instagram")]),
        ("📸@ben.k❤️", [(BEN, "mention", "instagram")]),
        ("@ben.k instagram.com/Ben.K?igsh=1", [(BEN, "url", "instagram")]),
        ("mail: anna@ben.de", []),
        ("(https://youtu.be/AbC).", [("https://youtu.be/AbC", "url", "youtube")]),
        ("tiktok.com/@anna", [("https://tiktok.com/@anna", "url", "tiktok")]),
        ("WWW.Anna.Berlin/👈", [("https://www.anna.berlin", "url", "website")]),
        ("instagram.com/p/AbC", [("https://instagram.com/p/AbC", "url", "instagram")]),
        ("https://x.com.example.org", [("https://x.com.example.org", "url", "website")]),
    ],
)
def test_links_in_a_bio(bio, expected):
    assert extract(bio=bio) == expected


def test_link_fields_are_unwrapped_and_only_web_addresses_are_kept():
    assert extract(
        external_url="https://l.instagram.com/?u=https%3A%2F%2Flinktr.ee%2Fanna&e=1",
        bio_links=["linktr.ee/anna", "javascript:alert(1.0)", "ftp://a.de", "mailto:a@b.de", "[:"],
    ) == [("https://linktr.ee/anna", "url", "linktree")]


async def test_the_best_link_counts_and_a_review_survives_scrapes(db):
    await scrape("bo")
    anna = await scrape("anna", bio="@bo")
    await settle()
    assert await related(anna) == [("bo", 20)]

    await scrape("anna", external_url="https://instagram.com/bo")
    await settle()
    assert await related(anna) == [("bo", 25)]

    link = await ProfileLink.get()
    await links.review(link.id, LinkStatus.APPROVED)
    await scrape("anna", bio="", external_url="")
    await settle()
    assert await related(anna) == [("bo", 30)]

    await links.review(link.id, LinkStatus.REJECTED)
    await scrape("anna", bio="again @bo")
    await settle()
    assert await related(anna) == []


async def test_an_unreviewed_link_goes_with_its_text(db):
    await scrape("anna", bio="@ben example.com")
    await scrape("anna", bio="example.com")
    assert await ProfileLink.all().values_list("url", flat=True) == ["https://example.com"]


async def test_a_mention_follows_a_rename(db):
    ben = await scrape("benjamin")
    await FormerHandle.create(profile_id=ben, handle="ben", replaced_at=clock.now())
    anna = await scrape("anna", bio="@ben")
    await settle()
    assert await related(anna) == [("benjamin", 20)]


async def test_an_approval_does_not_pass_to_whoever_takes_the_handle(db):
    anna, ben = await scrape("anna"), await scrape("ben")
    await links.add(anna, "@ben")
    await Profile.filter(id=ben).update(handle="benjamin")
    await scrape("ben")
    await settle()
    assert await related(anna) == [("benjamin", 30)]


async def test_adding_needs_a_profile_and_an_address(db):
    anna = await scrape("anna")
    with pytest.raises(InvalidInput):
        await links.add(anna, "not a link")
    with pytest.raises(NotFound):
        await links.add(anna + 1, "@ben")
    assert await links.add(anna, "@ben") == await links.add(anna, "instagram.com/ben")
