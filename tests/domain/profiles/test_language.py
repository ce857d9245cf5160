import pytest

from domain.profiles.language import detect_language


@pytest.mark.parametrize(
    ("bio", "language"),
    [
        ("Ich koche jeden Tag frisch und zeige euch meine Rezepte", "de"),
        ("Sharing the places we love with everyone who likes to travel ✈️", "en"),
        ("Pâtissière passionnée, je partage mes recettes avec vous", "fr"),
        ("Comparto mis recetas favoritas todos los días con ustedes", "es"),
        ("Готовлю каждый день и делюсь с вами своими рецептами", "ru"),
        ("أشارككم كل يوم وصفات جديدة من المطبخ العربي", "ar"),
        ("𝐒𝐡𝐚𝐫𝐢𝐧𝐠 𝐭𝐡𝐞 𝐩𝐥𝐚𝐜𝐞𝐬 𝐰𝐞 𝐥𝐨𝐯𝐞 𝐰𝐢𝐭𝐡 𝐞𝐯𝐞𝐫𝐲𝐨𝐧𝐞", "en"),
    ],
)
def test_a_sentence_tells_its_language(bio, language):
    assert detect_language(bio) == language


@pytest.mark.parametrize(
    "bio",
    [
        "",
        "🌴🌴🌴",
        "Anna",
        "London | Dubai",
        "@the_best_of_everything https://example.com/about-us",
    ],
)
def test_names_and_addresses_tell_none(bio):
    assert detect_language(bio) is None
