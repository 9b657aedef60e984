"""Writes small PDF files, with each line of text in a stated place."""

import textwrap
import zlib
from hashlib import md5

from support.web import Answer

WIDTH = 0.6  # of the type's size: the font is Courier
_PADDING = bytes.fromhex("28BF4E5E4E758A4164004E56FFFA01082E2E00B6D0683E802F0CA9FE6453697A")
PICTURE = b"q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q\n"


def line(text, x=60, y=100, size=10, bold=False):
    """`y` is counted from the top."""
    return (text, x, y, size, bold)


def column(paragraphs, x=60, y=150, letters=78, size=10, gap=8, indent=""):
    lines = []
    for paragraph in paragraphs:
        wrapped = (
            paragraph.split("\n")
            if "\n" in paragraph
            else textwrap.wrap(paragraph, letters, initial_indent=indent, break_on_hyphens=False)
        )
        for text in wrapped:
            lines.append(line(text.lstrip(), x + (len(text) - len(text.lstrip())) * WIDTH * size, y, size))
            y += 1.2 * size
        y += gap
    return lines


def release(title, paragraphs, dateline="4 March 2026", **options):
    top = [line("Ministry of Transport", y=60, size=20), line("PRESS RELEASE", y=85, size=16, bold=True)]
    top += [line(dateline, x=380, y=105)] * bool(dateline) + [line(title, y=130, size=14, bold=True)] * bool(title)
    return pdf([top + column(paragraphs, y=160, letters=options.pop("letters", 78))], **options)


def served(data, kind="application/pdf", **headers):
    return Answer(data, headers={"Content-Type": kind, **headers})


def pdf(pages, *, info=(), password=None, mapped=True, turned=False, packed=False):
    """A page is its lines, or a content stream. An empty `password` leaves only the owner's."""
    letters = sorted({char for page in pages if isinstance(page, list) for each in page for char in each[0]})
    codes = {char: code if mapped else code % 26 + 1 for code, char in enumerate(letters, 1)}
    pairs = "".join(f"<{code:02x}> <{char.encode('utf-16-be').hex()}>\n" for char, code in codes.items())
    cmap = "begincmap 1 begincodespacerange <00> <ff> endcodespacerange"
    cmap += f" {len(codes)} beginbfchar\n{pairs}endbfchar endcmap"
    font = "<</Type/Font/Subtype/Type1/BaseFont/Courier{}/Encoding<</Differences[1 {}]>>"
    font += "/FirstChar 0/LastChar 255/Widths[{}]{}>>"
    fonts = [
        font.format(face, "/x" * 255 * mapped, "600 " * 256, "/ToUnicode 5 0 R" * mapped) for face in ("", "-Bold")
    ]
    kids = " ".join(f"{7 + 2 * number} 0 R" for number in range(len(pages)))
    facts = "".join(f"/{key}<feff{text.encode('utf-16-be').hex()}>" for key, text in dict(info).items())
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>", *fonts]
    objects += [cmap.encode(), f"<<{facts}>>"]
    for page in pages:
        box = "/MediaBox[0 0 842 595]/Rotate 90" if turned else "/MediaBox[0 0 595 842]"
        objects.append(
            f"<</Type/Page/Parent 2 0 R{box}/Contents {len(objects) + 2} 0 R/Resources<</Font<</F0 3 0 R/F1 4 0 R>>>>>>"
        )
        content = page if isinstance(page, bytes) else "".join(_drawn(each, codes) for each in page).encode()
        objects.append(content if packed else b"0 1 -1 0 842 0 cm\n" * turned + content)
    return _file(objects, password, packed)


def bomb(megabytes):
    packer, blank = zlib.compressobj(1), b" " * 1_000_000
    return pdf([b"".join(packer.compress(blank) for _ in range(megabytes)) + packer.flush()], packed=True)


def _drawn(each, codes):
    text, x, y, size, bold = each
    return f"BT /F{bold:d} {size} Tf {x:.1f} {842 - y:.1f} Td <{bytes(map(codes.get, text)).hex()}> Tj ET\n"


def _file(objects, password, packed):
    key, lock = (None, "") if password is None else _lock(password)
    data, places = b"%PDF-1.4\n", []
    for number, each in enumerate(objects, 1):
        if isinstance(each, bytes):
            stream = _rc4(md5(key + number.to_bytes(3, "little") + b"\0\0").digest()[:10], each) if key else each
            flate = b"/Filter/FlateDecode" * (packed and number > 6)
            body = b"<</Length %d%s>>\nstream\n%s\nendstream" % (len(stream), flate, stream)
        else:
            body = each.encode()
        places.append(len(data))
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    table, size = "".join(f"{place:010} 00000 n \n" for place in places), len(places) + 1
    trailer = f"trailer\n<</Size {size}/Root 1 0 R/Info 6 0 R{lock}>>\nstartxref\n{len(data)}\n%%EOF\n"
    return data + f"xref\n0 {size}\n0000000000 65535 f \n{table}{trailer}".encode()


def _lock(password):
    """The standard security handler, revision 2, with every permission withheld."""
    padded, permissions = (password.encode() + _PADDING)[:32], -64
    owner = _rc4(md5((b"owner" + _PADDING)[:32]).digest()[:5], padded)
    key = md5(padded + owner + permissions.to_bytes(4, "little", signed=True) + b"id").digest()[:5]
    handler = f"/Filter/Standard/V 1/R 2/P {permissions}/O<{owner.hex()}>/U<{_rc4(key, _PADDING).hex()}>"
    return key, f"/Encrypt<<{handler}>>/ID[(id)(id)]"


def _rc4(key, data):
    state, j, out = list(range(256)), 0, bytearray()
    for i in range(256):
        j = (j + state[i] + key[i % len(key)]) % 256
        state[i], state[j] = state[j], state[i]
    i = j = 0
    for byte in data:
        i = (i + 1) % 256
        j = (j + state[i]) % 256
        state[i], state[j] = state[j], state[i]
        out.append(byte ^ state[(state[i] + state[j]) % 256])
    return bytes(out)
