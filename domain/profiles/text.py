"""Reading what people write on a profile: fancy fonts, addresses and words."""

import unicodedata

import regex

# Instagram's longest text, a caption. Reading no further bounds the work that one profile causes.
MAX_LENGTH = 2200

# The fancy fonts that Unicode does not itself equate with plain letters.
_FANCY_LETTERS = {
    **dict(zip(map(ord, "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘǫʀꜱᴛᴜᴠᴡʏᴢғ"), "abcdefghijklmnopqrstuvwyzf", strict=True)),
    **{start + n: chr(ord("A") + n) for start in (0x1F150, 0x1F170) for n in range(26)},
}
# Small capitals borrow ǫ and ғ, which are real letters anywhere else.
_HAS_FANCY = regex.compile(r"[ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ🅐-🅩🅰-🆉]")
_RUN = regex.compile(r"\S+")
# Signs that would turn into letters and stick to the word before them.
_LETTERLIKE = regex.compile("[™℠ℹ№\u200b]")
# Joiners, emoji selectors, Arabic stretching, and the strokes that underline or cross out.
_DECORATION = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Me}\u0640\u0332-\u0338\u035f]")

# Most endings are also words ("Eat.Travel.Love"), so few make an address without a scheme.
_ENDINGS = (
    "ae|ai|app|ar|at|au|be|bio|biz|blog|br|ca|cc|ch|cl|co|cz|de|dev|dk|edu|ee|es|eu|fi|fm|fr|gg"
    "|gl|gov|gr|hu|id|ie|in|info|io|ir|it|jp|kr|link|ly|ma|me|mx|nl|no|nz|online|ph|pk|pl|pt|ro"
    "|ru|se|sg|shop|site|store|tn|to|tr|tv|ua|uk|us|xyz|za"
)
_LABEL = r"[\p{Latin}\p{Cyrillic}\d-]++"
_TAIL = r"[^\s<>\"|\p{So}\p{Extended_Pictographic}]"
ADDRESS = regex.compile(
    rf"""
      (?P<url> (?i:https?://|\bwww\.){_TAIL}+ )
    | (?<![\w.+-]) (?P<email> [\w.+-]++ @ [\w-]++ (?:\.[\w-]++)+ )
    | (?<![A-Za-z\d]) @(?P<mention> [A-Za-z\d_.]++ ) (?![\p{{Latin}}@])
    | (?<![\p{{Latin}}\p{{Cyrillic}}\d]\.?) (?P<url>
        (?:{_LABEL}\.){{1,4}}
        (?: (?i:com|net|org) | {_ENDINGS} | {_ENDINGS.upper()} | [a-z]{{2}}(?=/) )
        (?![\w@]) (?:[/?]{_TAIL}*)?
      )
    """,
    regex.VERBOSE,
)
_MAY_HOLD_ADDRESS = regex.compile(r"[@/]|\.\w")
# Marks belong to their word: Devanagari and Arabic write vowels with them.
WORD = regex.compile(r"[\p{L}\p{Nd}][\p{L}\p{Nd}\p{M}]*")


def plain(text: str) -> str:
    """The text in ordinary letters with composed accents. Letter case stays."""
    text = text[:MAX_LENGTH]
    if text.isascii():
        return text
    if _HAS_FANCY.search(text):
        text = _RUN.sub(lambda run: _without_fancy_letters(run[0]), text)
    return unicodedata.normalize("NFKC", _DECORATION.sub("", _LETTERLIKE.sub(" ", text)))


def _without_fancy_letters(run: str) -> str:
    return run.translate(_FANCY_LETTERS) if _HAS_FANCY.search(run) else run


def addresses(text: str) -> list[regex.Match[str]]:
    """The URLs, e-mail addresses and mentions; `lastgroup` tells which each is."""
    runs = filter(_MAY_HOLD_ADDRESS.search, plain(text).split())
    return [match for run in runs for match in ADDRESS.finditer(run)]


def prose(text: str, *, mentions: bool = True) -> str:
    """The plain text without its URLs and e-mail addresses."""

    def replacement(address: regex.Match[str]) -> str:
        return address[0] if mentions and address["mention"] else " "

    return " ".join(
        ADDRESS.sub(replacement, run) if _MAY_HOLD_ADDRESS.search(run) else run
        for run in plain(text).split()
    )


def words(plain_text: str) -> list[str]:
    # Folding the Turkish İ leaves its dot behind as a second one.
    folded = plain_text.casefold().replace("i\u0307", "i")
    return WORD.findall(unicodedata.normalize("NFC", folded))
