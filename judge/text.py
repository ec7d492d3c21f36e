"""Text as people save and type it: the one place that decodes a file, and that folds a name."""

import codecs
import re
from pathlib import Path

BYTE_ORDER_MARK = codecs.BOM_UTF8


def decode(saved: bytes) -> str:
    """A saved file as text, without its byte-order mark. Bytes that are not UTF-8 become U+FFFD."""
    return saved.decode("utf-8-sig", "replace")


def decode_output(written: bytes) -> str:
    """What a program writes or reads, as text. A byte-order mark stays: it may be a bug."""
    return written.decode("utf-8", "replace")


def valid_unicode(text: str) -> str:
    """With `?` for each lone surrogate. A file's name or JSON may hold one, and UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def read_text(path: Path) -> str:
    """As `decode`, and with every line ending made a line feed."""
    return path.read_text("utf-8-sig", "replace")


def without_mark(saved: bytes) -> bytes:
    """For a file that must otherwise stay byte for byte as it is."""
    return saved.removeprefix(BYTE_ORDER_MARK)


def is_utf16(saved: bytes) -> bool:
    """Whether it starts as the files do that Windows saves as "Unicode"."""
    return saved.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def fold(name: str) -> str:
    """A name's letters and digits, in one case: TwoSum, two_sum and two-sum fold alike."""
    return re.sub(r"[\W_]", "", name).casefold()


def tidy(name: str) -> str:
    """A name with single spaces and composed accents, so that names that look alike are equal."""
    import unicodedata

    return unicodedata.normalize("NFC", " ".join(name.split()))


def fold_login(name: str) -> str:
    """A tidy name in one case. Unlike in `fold`, punctuation counts: C and C++ are two teams."""
    return tidy(name).casefold()


def without_accents(name: str) -> str:
    import unicodedata

    return "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))


def name_words(name: str) -> list[str]:
    """The words of a person's name, in one case and without accents."""
    return re.findall(r"[^\W_]+", without_accents(name).casefold())


def name_letters(name: str) -> str:
    """Gives the same for `Lée, Ann` and leeann, as a course site may write it."""
    return fold(without_accents(name))
