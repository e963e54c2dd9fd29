"""DOIs, arXiv ids and ORCIDs: what is certain about their syntax."""

import re
from urllib.parse import unquote

DOI_PREFIX = r"\b10\.\d{4,9}/"
# Brackets count only in pairs. Those of a SICI, as in 43:3<223::AID-JBM1>3.0.CO;2-#, hold a colon or digits alone.
DOI = re.compile(
    DOI_PREFIX + r"(?:[\w.;:/+*~$=-]|[\u2010-\u2015](?=\w)|(?<=;2-)#|\([\w.:/+-]{1,40}\)"
    r"|<(?:[\w.-]{0,20}:[^\s<>]{0,80}|\d{0,6})>|\[[\w.-]{1,20}:[^\s\[\]]{0,80}\]){1,200}+",
    re.ASCII,
)
_DASHES = str.maketrans(dict.fromkeys(range(0x2010, 0x2016), "-"))
_AFTER_A_DOI = re.compile(
    r"(?:[.;:/*-]|\([a-z]+\)|;jsessionid=.*|[./](?:full(?:text|-text)?|abstract|meta|e?pdf|html|summary)|\+html)$"
)
_PREPRINT_VERSION = re.compile(r"^(10\.(?:1101|64898)/[\d.]+)v\d+.*")
# These publishers' addresses go on with a number of their own, and then a title or a file's name.
_PUBLISHERS_LINK = re.compile(r"article(?:-\w+)?/doi/")
_PUBLISHERS_NUMBER = re.compile(r"^(10\.\d+/.+?)/\d{4,9}(?:/[^/]*[a-z][^/]*)?$")
_OXFORD_NUMBER = re.compile(r"^(10\.1093/[a-z]+/[a-z]+\d+)/\d{4,9}(?:/.*)?$")
_ARXIV = re.compile(
    r"(?i)arxiv(?:\.org/(?:abs|pdf|html)/|[.: ]{1,3}(?:preprint )?)"
    r"(\d\d(?:0\d|1[0-2])\.\d{4,5}|[a-z.-]{2,20}/\d{7})(?!\d)"
)
ORCID = r"\d{4}[- ]?\d{4}[- ]?\d{4}[- ]?\d{3}[\dXx]"


def doi_in(text: str) -> str | None:
    """The first one, in lower case."""
    if not (found := DOI.search(text)):
        return None
    doi, n_cut = found[0].lower().translate(_DASHES), 1
    while n_cut:
        doi, n_cut = _AFTER_A_DOI.subn("", doi)
    doi = _OXFORD_NUMBER.sub(r"\1", _PREPRINT_VERSION.sub(r"\1", doi))
    if _PUBLISHERS_LINK.search(text, max(0, found.start() - 30), found.start()):
        doi = _PUBLISHERS_NUMBER.sub(r"\1", doi)
    return doi if "/" in doi else None


def doi_of_link(target: str) -> str | None:
    return doi_in(unquote(target))


def arxiv_id_in(text: str) -> str | None:
    """Without its version."""
    return found[1].lower() if (found := _ARXIV.search(text)) else None


def checked_orcid(written: str) -> str | None:
    """`written` matches `ORCID`. None if its check digit (ISO 7064, 11-2) is wrong, or it is a template's zeros."""
    characters, total = re.sub("[- ]", "", written.upper()), 0
    for digit in characters[:-1]:
        total = (total + int(digit)) * 2
    if characters[-1] != "0123456789X"[(12 - total % 11) % 11] or characters.startswith("0" * 8):
        return None
    return "-".join(characters[start : start + 4] for start in range(0, 16, 4))
