"""The language of a bio, for profiles whose collector names none."""

from functools import cache
from typing import Any

from domain.profiles.text import prose, words

# Bios are short and full of names. Below these, guesses are wrong too often to earn points.
MIN_LETTERS = 12
MIN_CONFIDENCE = 0.6


def detect_language(text: str) -> str | None:
    """An ISO 639-1 code, or None when the text does not tell."""
    sample = " ".join(word for word in words(prose(text, mentions=False)) if not word.isdigit())
    if len(sample) < MIN_LETTERS:
        return None
    language, confidence = _identifier().classify(sample)
    return str(language) if confidence >= MIN_CONFIDENCE else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # takes half a second

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    # Choosing languages leaves the table in column order, which is slow to read by row.
    identifier.nb_ptc = identifier.nb_ptc.copy()
    return identifier
