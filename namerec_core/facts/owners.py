"""Whose page is this, as far as the page alone says?"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from namerec_core.facts.both_scripts import is_latin, parted
from namerec_core.facts.citations.citation import Citation
from namerec_core.facts.page import Mention, NamedPage
from namerec_core.facts.site_signs import title_parts
from namerec_core.names.name import fold
from namerec_core.names.person_name import PersonName, compatible

Kind = Literal["personal", "group", "directory", "other"]

_GROUP = re.compile(r"(?i:\blab(?:oratory)?\b|\bgroup\b)|[a-z]Lab\b")
_INTRODUCTION = re.compile(
    r"(?i)(?:\bI am|\bI['\u2019]m|my name is|(?:page|site) of|je suis|ich bin|soy|sou),? (?:(?:dr|prof)\w*\.? )*$"
)
_COPYRIGHT = re.compile(r"(?i)(?:\u00a9|copyright|\(c\))[\s\d,.\u2013-]*(?:by )?(?:(?:dr|prof)\w*\.? )*$")
_HEAD = (
    r"principal investigator|\bP\.?I\b(?!s)|(?:group|lab(?:oratory)?|team) (?:leader|head|director)"
    r"|(?:head|director|leader)(?: of|,) (?:the )?(?:[\w&-]+ ){0,5}(?:lab(?:oratory)?|group)\b"
)
_HEAD_BEFORE = re.compile(
    rf"(?i)(?<!co-)(?:{_HEAD}|(?:led|headed|directed|run) by|(?:lab(?:oratory)?|group|direction|leadership) of"
    rf"|\ndirector)"
    r"\W{0,6}(?:(?:dr|prof|ass)\w*\.? )*$"
)
_HEAD_AFTER = re.compile(rf"(?i)[^\n]{{0,30}}?\n*+(?:[^\n]{{0,45}}\n++)??[^\n]{{0,30}}?(?<!co-)(?:{_HEAD})")
_ROLE_AFTER = re.compile(
    r" (?:is|works|received|joined|studies) |[\s\S]{0,60}?(?:Professor|Lecturer|Ph\.?D|Student|Fellow|Research"
    r"|Postdoc|@)"
)
_ROLE_IN_GROUP = re.compile(r"(?i)\b(?:principal investigator|lab members|group members|our (?:lab|group))\b")
_ABOUT_A_PERSON = re.compile(
    r"(?i)\b(?:profess|lecturer|ph\.? ?d|student|fellow|researcher|scientist|post-?doc|assistant|e-?mail|cv\b"
    r"|curriculum|bio(?:graphy)?\b|publications|research interests|s?he is|I am|my )|@"
    r"|\u6559\u6388|\u535a\u58eb|\u7814\u7a76"
)
_TOP_CHARACTERS = 400
_ENOUGH = 3.0
_PEOPLE_IN_A_DIRECTORY = 5
_MAX_COMPARED, _MAX_CANDIDATES = 20, 5


class Candidate(NamedTuple):
    mention: Mention
    cues: Mapping[str, float]
    """What speaks for this being the owner, and how loudly."""


class Claim(NamedTuple):
    owner: Mention | None
    kind: Kind
    candidates: Sequence[Candidate] = ()
    """The likeliest first. With the site's other pages, one of them may yet be the owner."""
    is_about_a_person: bool = False
    """Whether the page speaks of a post, a degree or the like."""


def claim_of(page: NamedPage, citations: Sequence[Citation]) -> Claim:
    cited = {person for citation in citations for person in (*citation.authors, *citation.editors)}
    loose = [mention for mention in page.mentions if mention not in cited]
    n_people = len({mention.name for mention in loose if mention.name.is_whole})
    top = f"{page.title} {page.text[:_TOP_CHARACTERS]}"
    is_group = bool(_GROUP.search(page.title) or (_GROUP.search(top) and _ROLE_IN_GROUP.search(page.text)))

    cues: dict[PersonName, dict[str, float]] = defaultdict(dict)
    spelled: dict[PersonName, Mention] = {}
    for mention, cue, weight in _cues(page, loose, citations, n_people):
        name = parted(mention)[0].name
        cues[name][cue] = weight
        spelled.setdefault(name, mention)
    names = sorted(cues, key=lambda name: -sum(cues[name].values()))[:_MAX_COMPARED]
    pooled = {name: {cue: w for x in names if _fit(name, x) for cue, w in cues[x].items()} for name in names}
    scores = {name: sum(found.values()) for name, found in pooled.items()}
    names.sort(key=lambda name: (-scores[name], not name.has_full_given))
    candidates = [Candidate(spelled[name], pooled[name]) for name in names[:_MAX_CANDIDATES]]
    is_about_a_person = bool(_ABOUT_A_PERSON.search(page.text))

    if names and _stands_out(names[0], scores, is_an_author="author" in pooled[names[0]]):
        kind: Kind = "group" if is_group or "head" in pooled[names[0]] else "personal"
        return Claim(spelled[names[0]], kind, candidates, is_about_a_person)
    kind = "group" if is_group else "directory" if n_people >= _PEOPLE_IN_A_DIRECTORY + len(citations) else "other"
    return Claim(None, kind, candidates, is_about_a_person)


def _fit(a: PersonName, b: PersonName) -> bool:
    return a == b or (a.is_whole and b.is_whole and compatible(a, b))


def _stands_out(best: PersonName, scores: Mapping[PersonName, float], *, is_an_author: bool) -> bool:
    if scores[best] < _ENOUGH or (is_an_author and not best.has_full_given and scores[best] <= 5):
        return False
    # The same person's name in another script is no rival.
    rivals = (name for name in scores if not _fit(name, best) and is_latin(name) == is_latin(best))
    return scores[best] - max((scores[name] for name in rivals), default=0) >= 1


def _cues(
    page: NamedPage, loose: Sequence[Mention], citations: Sequence[Citation], n_people: int
) -> Iterator[tuple[Mention, str, float]]:
    text, whole = page.text, [mention for mention in loose if mention.name.is_whole]
    yield from ((mention, "title", 4.0) for mention in _named_in_title(page, whole))
    yield from ((mention, "title", 4.0) for mention in _single_name_in_title(page, loose))
    if whole:
        yield whole[0], "first", _weight_of_first(text, whole, is_long_list=n_people >= _PEOPLE_IN_A_DIRECTORY)

    address, top = re.sub("[^a-z]", "", fold(page.url)), fold(f"{page.title} {text[:_TOP_CHARACTERS]}")
    short_forms = Counter(mention.name.family or mention.name.given for mention in loose if not mention.name.is_whole)
    has_group = bool(_GROUP.search(text) or _GROUP.search(page.title))
    for previous, mention in pairwise([None, *whole]):
        assert mention
        name, before = mention.name, text[max(0, mention.start_char - 70) : mention.start_char]
        if _INTRODUCTION.search(before):
            yield mention, "introduction", 4
        if _COPYRIGHT.search(before):
            yield mention, "copyright", 2 if has_group else 3
        follows_a_name = previous and previous.name != name and mention.start_char - previous.end_char < 45
        if has_group and not follows_a_name and _HEAD_BEFORE.search(before):
            yield mention, "head", 3.5
        elif has_group and _HEAD_AFTER.match(text, mention.end_char):
            yield mention, "called head", 3
        if any(word in address for word in (*name.family, name.given[0] + name.family[-1]) if len(word) > 3):
            yield mention, "address", 2
        if any(f"{name.family[-1]}{word}" in top for word in (" lab", "lab", " group", " research", "'s ")):
            yield mention, "named after", 3
        if n := short_forms[name.family] + short_forms[name.given[:1]]:
            yield mention, "short form", min(n, 2) / 2
    yield from _constant_authors(citations)


def _named_in_title(page: NamedPage, in_text: Sequence[Mention]) -> list[Mention]:
    """A title gives a model little to go by, so the page's own reading of a name wins."""
    in_title = [mention for mention in page.title_mentions if mention.name.is_whole]
    if found := [mention for mention in in_text if mention.text in page.title]:
        scripts = {is_latin(mention.name) for mention in found}
        return found + [mention for mention in in_title if is_latin(parted(mention)[0].name) not in scripts]
    words = set(re.findall(r"\w+", fold(page.title)))
    return [*in_title, *(m for m in in_text[:1] if len(words & {*m.name.given, *m.name.family}) > 1)]


def _single_name_in_title(page: NamedPage, loose: Sequence[Mention]) -> list[Mention]:
    """Someone who has one name, or uses one, heads the page with it and gives a role below."""
    first = loose[:1] if loose and not loose[0].name.is_whole and loose[0].start_char < _TOP_CHARACTERS else []
    parts = title_parts(page.title)
    return [one for one in first if one.text.casefold() in parts and _ROLE_AFTER.match(page.text, one.end_char)]


def _weight_of_first(text: str, people: Sequence[Mention], *, is_long_list: bool) -> float:
    """A page of one's own starts with one's name. So does a list, but there the others follow alike."""
    first = people[0]
    others = [mention for mention in people if mention.name.family != first.name.family]
    n_near = len({mention.name for mention in others if mention.start_char < first.end_char + _TOP_CHARACTERS / 2})
    n_with_role = len({mention.name for mention in others if _ROLE_AFTER.match(text, mention.end_char)})
    before = text[max(0, first.start_char - 100) : first.start_char].rpartition("\n")[2]
    if first.start_char < 3 and not (others and others[0].start_char < first.end_char + 60) and n_with_role <= 3:
        return 3
    if n_near > 2 or n_with_role > 3 or re.search(r"(?i)(?:by|with|to|of|from|photo:)\s*$", before):
        return 0
    stands_alone = len(before) < 15 and bool(
        re.match(r"[^\n]{0,15}(?:\n|$)", text[first.end_char : first.end_char + 17])
    )
    is_repeated = (
        len(people) > 1 and people[1].name == first.name and not any(a.name == b.name for a, b in pairwise(others[:6]))
    )
    return (
        1.5
        + (stands_alone or bool(_ROLE_AFTER.match(text, first.end_char)))
        + is_repeated
        + (1 if first.start_char < 20 else 0.5 if first.start_char < _TOP_CHARACTERS or not is_long_list else 0)
        - (n_near > 1 or n_with_role > 1)
    )


def _constant_authors(citations: Sequence[Citation]) -> Iterator[tuple[Mention, str, float]]:
    listed = [citation.authors for citation in citations if not citation.implies_owner]
    counts = Counter(block for authors in listed for block in {author.name.block(0) for author in authors})
    for authors in listed if len(listed) >= 3 else ():
        for author in authors:
            if (share := counts[author.name.block(0)] / len(listed)) >= 0.5:
                yield author, "author", 4 * share
