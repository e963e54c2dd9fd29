"""Cuts a title from the start of a stretch of text, and says how much it looks like one."""

import re
from typing import NamedTuple

from namerec_core.facts.identifiers import DOI_PREFIX

YEAR = r"(?:19|20)\d\d"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_STATUS = (
    r"(?i:in press|forthcoming|accepted|submitted|under review|in review|in revision|in prep\w*|to appear|n\.d"
    r"|working paper|preprint|revise and resubmit)"
)
_LEAD = re.compile(
    rf"(?:[^=\w\"'\u201c\u2018\u00ab\u201e\u300a`(\[$\\\u00bf]"
    rf"|[(\[][^()\[\]]{{0,25}}(?:{YEAR}|{_STATUS})[^()\[\]]{{0,25}}[)\]]|[(\[][\w .*-]{{1,14}}[)\]](?!-)|[)\]]"
    rf"|(?:{_MONTH} )?{YEAR}[a-z]?(?=\s*[.,:;)\t\u2013-]|\s+[A-Z\"\u201c]|$)|{_STATUS}(?=[.,:])"
    rf"|[A-Z]?\d{{1,3}}(?:[.)](?!\d)|\t)|(?i:title):|[^\t\n]{{1,14}}\t|\\\(\^.{{1,12}}?\\\))*+"
)
_QUOTED = re.compile(
    r"(?:\u201c((?:[^\u201c\u201d\n]|\u201c[^\u201c\u201d\n]*+\u201d){4,400}+)\u201d"
    r"|\u201c(.{4,400}?)\u201d|\"(.{4,400}?)\"|[\u201c\u201d\u201e\"](.{4,400}?)[\u201c\u201d\"]"
    r"|\u00ab(.{4,400}?)\u00bb"
    r"|\u300a(.{2,400}?)\u300b|(?:''|``)(.{4,400}?)(?:''|\")"
    r"|[\u2018'](.{4,400}?)['\u2019](?!\w))(?:(?<=[.,].)|(?<=[?!].)(?!: )|(?![:?]| [a-hj-z]| ?[\u2013\u2014-] ))"
)
_VENUE_WORDS = (
    r"Journal|Proceedings|Proc\b|Conference|Conf\b|Workshop|Symposium|Transactions|Trans\.|Letters|Lett\b"
    r"|Annals|Bulletin"
    r"|Congress|Meeting|Colloquium|Quarterly|Revista|Revue|Zeitschrift|Lecture Notes|Press\b|Publish(?:ers?|ing)|Verlag"
    r"|Springer|Elsevier|Wiley|Routledge|IEEE|ACM\b|SIAM\b|PLoS|PLOS|[aA]r[xX]iv|[a-z]+Rxiv|CoRR|SSRN|NBER|LNCS"
    r"|[Tt]hesis|Dissertation|Technical [Rr]eport|Tech\. Rep|Preprint|Working [Pp]aper|Acta\b|Frontiers in|Advances in"
    r"|Physical Review|Review of Econ|Nature(?= [A-Z\d]|[,.]|$)|Scientific Reports|Findings of|Special Issue|ISBN"
    r"|J\.? (?:of )?[A-Z]|(?:Phys|Rev|Chem|Biol|Sci|Med|Math|Int|Res|Appl|Comput|Natl|Nat|Soc|Mol|Ann|Eur"
    r"|Am)\b\.?(?= [A-Z\d])"
)
_VENUE = re.compile(rf"\b(?:{_VENUE_WORDS})")
_NUMBERS = (
    rf"\b(?:[Vv]ol(?:ume)?|pp|[Nn]o|[Pp]ages?)\b\.? ?\d|\d ?\(\d+\)|\d[:,] ?\d+ ?[-\u2013]+ ?\d|\d \({YEAR}\)"
    rf"|{YEAR};|\d, \d+ \({YEAR}|{DOI_PREFIX}|(?i:\bdoi\b)"
)
_DETAILS = re.compile(rf"{_NUMBERS}|{_STATUS}|\b[A-Z][A-Za-z]*[A-Z][ ,'\u2019-]+(?:{YEAR}|\d\d)\b|\b{_MONTH},? {YEAR}")
_SOURCE = re.compile(rf"\b(?:{_VENUE_WORDS})|{_NUMBERS}")
_ABBREVIATION = (
    r"(?<!\b[Vv]s)(?<!\be\.g)(?<!\bi\.e)(?<!\bSt)(?<!\bsp)(?<!\bspp)(?<!\bal)(?<![ .(][A-Z])(?<!\bno)(?<!\bDr)"
)
_HARD_END = re.compile(
    rf"{_ABBREVIATION}(?<!\.\.)\.(?![\w.]| ?[a-z]{{2}}| [IVX]+[.:] )"
    rf"|\.(?= [Ii]n\b| arXiv| [a-z]+Rxiv| doi| npj| e[A-Z])"
    rf"|(?<=[a-z\d]{{2}})\.(?=[A-Z])|(?<=[a-z]) (?=(?:In )?Proc(?:\.|eedings) )|\t|\s{{3}}| [|\u2022\u00b7] "
    rf"|\s*\[|\s*https?:|//"
    rf"|\s*\((?:[^()]{{0,40}}(?<![A-Za-z]){YEAR}|{_STATUS}|(?i:pdf|link|with|joint|pp\.))|[,.]? +(?:In:"
    rf"|{_STATUS}\b[ .,)]*(?:$|in |at |to ))"
)
_SOFT_END = re.compile(r"[,;]\s|(?<=[?!])\s|\s[-\u2013\u2014]\s")
_ANOTHER_FIELD = re.compile(
    rf" ?(?:[Ii]n:? +(?:the )?[A-Z\d]|{YEAR}\b(?![-\u2013]\d)|{_MONTH} \d|(?i:edited|eds?\.)|[\u201c\"][A-Z]|{_STATUS})"
)
# Only a title stands before these words, whatever it looks like.
_IN_A_VOLUME = re.compile(r"[.,]? (?:[Ii]n:? (?:the )?(?:Proc(?:\.|eedings)|Findings of|Actes d)|Proceedings of)")
_PROSE = re.compile(
    r"\b(?:I(?: am| was| have| had| will| did| work\w*|'m|\u2019m| [a-z]+ed)|[Ww]e [a-z]+|[Mm]y|[Oo]ur|[Hh]e"
    r"|[Ss]he|[Hh]is|[Hh]er"
    r"|This (?:paper|study|work|project|article|book)|[Pp]lease|Congrat\w*|[Ww]elcome|[Cc]lick|ha(?:s|ve) been|will be"
    r"|(?:was|is|were|are|got) (?:accepted|published|awarded|available)|^Abstract(?=:|$)|Copyright"
    r"|[Aa]ll [Rr]ights)\b|\u00a9|@"
)
_NOT_A_WORK = re.compile(
    r"(?i)\b(?:professor|lecturer|postdoc\w*|ph\.? ?d|m\.?sc|b\.?sc|fellow(?:ship)?|department|dept|universit[yéä]\w*"
    r"|institute|college|school of|now at|award|prize|scholarship|grant|committee|equal(?:ly)? contrib\w*"
    r"|contributed equally"
    r"|corresponding author|pdf|bibtex|slides|download|read more|google scholar|et al|citations?$|last updated"
    r"|publications?|papers|articles?$|media:|coverage:|keywords|e-?mail)\b"
)
_FUNCTION_WORD = re.compile(r"(?i)\b(?:a|an|the|of|for|in|on|to|with|from|by|via|using|and|de|la|des|und|der|en|do)\b")
_WORD = re.compile(r"[^\W\d_]{2,}")
_LONGEST_TITLE = 350


class Title(NamedTuple):
    text: str
    start: int
    end: int
    score: float
    """Above 0 it is more likely a title than not."""


def is_source(text: str) -> bool:
    """Whether the text names a journal, a conference or a publisher, or gives a volume and pages."""
    return bool(_SOURCE.search(text))


def has_details(text: str) -> bool:
    return is_source(text) or bool(_DETAILS.search(text))


def is_prose(text: str) -> bool:
    return bool(_PROSE.search(text))


def cut_title(text: str, start: int, end: int, *, by_commas: bool = True) -> Title:
    """The title at the start of `text[start:end]`, after any number, year or punctuation.

    `by_commas` says that the source may follow in the same stretch, after no more than a comma.
    """
    end = min(end, start + 2 * _LONGEST_TITLE)
    lead = _LEAD.match(text, start, end)
    start = lead.end() if lead else start
    quoted = _QUOTED.match(text, start, end)
    if whole := _before_volume(text, start, end, quoted):
        return whole
    if quoted:
        title = quoted[quoted.lastindex or 0].strip(" ,.")
        return Title(title, start, quoted.end(), max(_score(title), 0) + 1.5)
    hard_end = _HARD_END.search(text, start, end)
    stop = hard_end.start() if hard_end else end
    stop = _soft_end(text, start, stop, end, by_commas)
    title = text[start:stop].strip(" ,.;:(\u2013\u2014-\xa0")
    title = title.lstrip("`")
    return Title(title, start, stop, _score(title) - 2 * (end - start > _LONGEST_TITLE and not by_commas))


def _before_volume(text: str, start: int, end: int, quoted: re.Match[str] | None) -> Title | None:
    """A sentence before "In Proceedings of" is the title, though it has commas, quotes, a year or a conference."""
    if not (volume := _IN_A_VOLUME.search(text, start, end)) or text[volume.start()] == " ":
        return None
    stop = volume.start()
    if quoted and not (quoted[0][-2] not in ".," and re.match(r" \w+ \w", text[quoted.end() : stop])):
        return None
    if (hard_end := _HARD_END.search(text, start, end)) and hard_end.start() < stop:
        return None
    title = text[start:stop].strip()
    if any(_ANOTHER_FIELD.match(title, found.end()) for found in _SOFT_END.finditer(title)):
        return None
    return Title(title, start, stop, _score(title, may_name_venue=True))


def _soft_end(text: str, start: int, stop: int, end: int, by_commas: bool) -> int:
    """Titles hold commas and question marks too, so one ends a title only before what looks like another field."""
    breaks = list(_SOFT_END.finditer(text, start, stop))
    for here, following in zip(breaks, [*breaks[1:], None], strict=False):
        field_end = following.start() if following else stop
        field, rest = text[here.end() : field_end], text[field_end : min(end, field_end + 30)]
        if _ANOTHER_FIELD.match(text, here.end(), end) or (field[:1].isupper() and has_details(field + rest[:2])):
            return here.start()
        if text[here.start() - 1] in "?!" and len(field.split()) < 4 and rest[:1] in (",", "") and by_commas:
            return here.start()
        is_capitalised = field[:1].isupper() and not re.search(r"\b[a-z]{5}", field)
        is_abbreviated = following is None and len(field.split()) < 4 and bool(re.match(r"\. ?[A-Z]\w{0,7}\.", rest))
        has_numbers = bool(re.search(r"\d$", field) or re.match(r"[,.;]? ?\(?(?:\d|[Vv]ol|pp)", rest))
        if by_commas and is_capitalised and (is_abbreviated or has_numbers):
            return here.start()
    return stop


def _score(title: str, *, may_name_venue: bool = False) -> float:
    n_words = len(_WORD.findall(title)) + sum(character >= "\u3400" for character in title[:20]) / 2
    if not n_words or len(title) > _LONGEST_TITLE:
        return -9
    return (
        min(n_words - 2.5, 4) / 2
        + 0.5 * bool(_FUNCTION_WORD.search(title))
        - (0 if may_name_venue else 3.5 * bool(_VENUE.search(title)) + 2 * bool(_DETAILS.search(title)))
        - 2.5 * bool(_NOT_A_WORK.search(title))
        - 2.5 * is_prose(title)
        - 2 * (title[0].islower() and title.split()[0].islower())
        - 1.5 * title.startswith("In ")
        - 1 * (n_words > 28)
    )
