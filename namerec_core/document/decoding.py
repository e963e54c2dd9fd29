"""Bytes -> text, by libraries alone."""

import re

from turbohtml.detect import detect
from w3lib.encoding import html_to_unicode

# ftfy mends a stretch best if nothing else in it is wrong, and is slow on very long ones.
_STRETCH = re.compile(r"[^\n<]{0,2000}[^\n <]{0,200}[\n< ]?")


def decode(body: bytes, content_type: str = "") -> str:
    """By the byte order mark, the HTTP header, the <meta> tag, or else a guess, as a browser does."""
    # w3lib alone would let a stale XML declaration win over the <meta> tag.
    encoding, text = html_to_unicode(f"{content_type}; charset={detect(body).encoding}", body)
    return text if encoding.startswith("utf") or text.isascii() else _mended(text)


def _mended(text: str) -> str:
    """One stray byte makes a browser take UTF-8 for another encoding, which garbles every accent."""
    import ftfy  # slow to load, and few pages need it

    return "".join(map(ftfy.fix_encoding, _STRETCH.findall(text)))
