"""What a work says about who its authors are."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import permutations

from namerec_core.identity.profile import Profile
from namerec_core.names.name import fold
from namerec_core.works.grouping import MAX_AUTHORS
from namerec_core.works.titles import title_key

_SHORT_TITLE = 25
_TOPIC = re.compile(r"[a-z]{4,}")
_EMPTY_WORDS = frozenset(
    """
    about analysis application applications approach based between case conference data design effect effects evaluation
    framework from into journal method methods model models novel over proceedings study system systems that their
    through toward towards under using with without
    """.split()
)


def note_work(authors: Sequence[Profile], title: str, *, doi: str | None = None) -> None:
    """`authors` has one profile for each way that an author is written."""
    names = [author.name for author in authors]
    key, everyone = title_key(title), set(names)
    if len(key) < _SHORT_TITLE:  # many works are called "Introduction"
        key += " ".join(sorted(name.block(0) for name in names)) if len(names) > 1 else authors[0].seed
    label = title[:80]
    n_before: Counter[str] = Counter()
    topics = {word[:7] for word in _TOPIC.findall(fold(title)) if word not in _EMPTY_WORDS}
    for author, name in zip(authors, names, strict=True):
        # The second "Y. Wang" of a work is the second wherever it is cited.
        n_before[block := name.block(0)] += 1
        rank = f" {n_before[block]}" if n_before[block] > 1 else ""
        author.works |= {work + rank: label for work in (key, doi) if work}
        if len(authors) <= MAX_AUTHORS:
            author.topics |= topics
            author.coauthors.update(everyone - author.names)
    _note_rivals(authors)


def _note_rivals(authors: Sequence[Profile]) -> None:
    """Two authors of one work are two people. Only those whose names share a word need to be told."""
    by_word = defaultdict(list)
    for author in authors:
        name = author.name
        for word in {*name.family, *(word for word in name.given if len(word) > 1)}:
            by_word[word, "" if len(authors) <= MAX_AUTHORS else "".join(name.given)[:1]].append(author)
    for alike in by_word.values():
        for author, other in permutations(alike[:MAX_AUTHORS], 2):
            author.rivals.add(other.seed)
