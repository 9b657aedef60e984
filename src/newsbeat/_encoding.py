"""Finds a document's encoding and turns it into UTF-8, which the parser reads directly."""

import codecs
import re
from contextlib import suppress

_MARKS = ((codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"))
_IN_HEADER = re.compile(r"""charset\s*=\s*["']?\s*([\w.:-]+)""", re.I)
_IN_DOCUMENT = re.compile(
    rb"""<!--.{0,4000}?-->|<(?:meta\s[^<>]{0,300}?charset|\?xml\s[^<>]{0,100}?encoding)\s*=\s*["']?\s*([\w.:-]+)""",
    re.I | re.S,
)
_SAYS_UTF8 = re.compile(rb"""(?:[^<]++|<(?!!--|meta[^<>]*?charset))*+<meta[^<>]*?charset=["']?utf-8""", re.I).match
_TAG_WITHIN = 200_000  # browsers promise 1,024 bytes, but real pages put long scripts first
_SAMPLE = 100_000
# Where a browser's decoder is a superset of the Python codec with the same name.
_AS_BROWSERS = {
    "gbk": "gb18030",
    "big5": "big5hkscs",
    "shift_jis": "cp932",
    "euc-kr": "cp949",
    "euc-jp": "euc_jis_2004",
    "iso-2022-jp": "iso2022_jp_ext",
    "iso-8859-8-i": "iso-8859-8",
    "windows-874": "cp874",
    "x-mac-cyrillic": "mac-cyrillic",
    "x-user-defined": "windows-1252",
}


def to_utf8(data: bytes, content_type: str = "") -> bytes:
    """Stray bytes in a UTF-8 document are left for its reader to replace."""
    codec, start = encoding_of(data, content_type)
    return data if codec is None else _recode(data[start:], codec)


def encoding_of(data: bytes, content_type: str = "") -> tuple[str | None, int]:
    """By a byte order mark, else UTF-8 if it is valid as such, else by the header, the tag or detection.

    Gives the codec, or None if the bytes may stay as they are, and where the text begins.
    """
    for mark, marked in _MARKS:
        if data.startswith(mark):
            return marked, len(mark)
    header = _IN_HEADER.search(content_type)
    if (header[1].lower() == "utf-8") if header else _SAYS_UTF8(data, 0, 2000):
        return None, 0  # valid or not, UTF-8 wins, so there is no need to look
    if data.isascii():
        if b"\x1b" not in data and b"\x00" not in data[:100]:
            return None, 0  # only ISO-2022 and UTF-16 could mean something else by these bytes
    else:
        with suppress(UnicodeDecodeError):
            data.decode()
            return None, 0
    codec = (header and _codec(header[1])) or _declared(data)
    # Latin-1 is what a server says when nobody has set it.
    if codec in (None, "cp1252") and _is_nearly_utf8(_sample(data)):
        return "utf-8", 0
    return codec or _detected(_sample(data)), 0


def _recode(data: bytes, codec: str) -> bytes:
    return data.decode(codec, "replace").encode(errors="replace")


def _codec(label: str) -> str | None:
    from webencodings.labels import LABELS

    name = LABELS.get(label.lower(), label.lower())
    try:
        codec = codecs.lookup(_AS_BROWSERS.get(name, name)).name
    except LookupError:
        return None
    # Labels such as "utf_8" or "cp-1251" are no browser's, but leave no doubt. Python's "hex" is no charset.
    return codec if label.lower() in LABELS or codec.startswith(("utf-8", "cp", "iso8859")) else None


def _declared(data: bytes) -> str | None:
    for found in _IN_DOCUMENT.finditer(data, 0, _TAG_WITHIN):
        if found[1] and (codec := _codec(found[1].decode())):
            return "utf-8" if codec.startswith("utf-16") else codec  # the tag was legible as ASCII
    return None


def _sample(data: bytes) -> bytes:
    first = re.search(rb"[\x1b\x80-\xff]", data)
    start = max(0, first.start() - 20) if first else 0
    return data[start : start + _SAMPLE]


def _is_nearly_utf8(sample: bytes) -> bool:
    """But for a stray byte, as where a teaser was cut in mid-character."""
    text = sample.decode(errors="replace")
    broken = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - broken > 4 * broken


def _detected(sample: bytes) -> str:
    from chardetng_py.detector import EncodingDetector

    detector = EncodingDetector()
    detector.feed(sample, last=False)
    return _codec(detector.guess(tld=None, allow_utf8=False)) or "windows-1252"
