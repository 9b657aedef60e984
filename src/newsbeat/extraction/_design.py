"""What a page's markup shows of its design."""

import re
from itertools import pairwise

_ELEMENT = re.compile(rb'<(\w++)(?:[^<>]*? (?:class|name|property|type)="([^"]*))?')
_SERIAL = re.compile(rb"\d{3,}")  # as in "post-48211"


def marks_of_design(html: bytes) -> set[object]:
    """Its kinds of element, and which follows which. Renaming, moving, wrapping or dropping one changes them."""
    elements = _ELEMENT.findall(_SERIAL.sub(b"", html))
    return {*elements, *pairwise(elements)}
