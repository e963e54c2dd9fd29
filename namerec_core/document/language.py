import re

import pycld2

_SAMPLE_CHARACTERS = 20_000
# The detector refuses control characters and those that Unicode leaves undefined.
_REFUSED = re.compile(r"[^\w\u00a0-\ud7ff]+")
_OLD_CODES = {"iw": "he", "jw": "jv"}


def language_of(text: str) -> str | None:
    """From the text, as many pages keep the `lang="en"` of their template."""
    is_reliable, _, [(_, code, *_), *_] = pycld2.detect(_REFUSED.sub(" ", text[:_SAMPLE_CHARACTERS]), isPlainText=True)
    code = code.partition("-")[0]
    return _OLD_CODES.get(code, code) if is_reliable and code not in ("un", "xx") else None
