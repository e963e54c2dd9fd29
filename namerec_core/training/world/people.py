"""Made-up people of each language, and the ways in which its pages write their names."""

# ruff: noqa: RUF001
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from anyascii import anyascii
from pypinyin import lazy_pinyin

from namerec_core.names.chinese import SURNAMES
from namerec_core.names.name import Name, fold
from namerec_core.training.corpora.bibliographies import Person
from namerec_core.training.synthetic.writing import NameStyle, make_name, random_style
from namerec_core.training.world.word_lists import japanese_words, mimesis_words

Style = Callable[[Person], Name]

_KATAKANA = re.compile("[\u30a1-\u30fc]+")
_TO_HIRAGANA = {code: code - 0x60 for code in range(0x30A1, 0x30F7)}
_CHINESE_GIVEN = "偉芳敏静麗強磊軍洋勇傑濤明超秀霞平剛華文建国志海峰宇浩欣雨晨博思佳俊鵬飛玉梅斌輝琳凱子一天嘉"
# The commonest first, each as its bearers most often spell it.
_KOREAN_SURNAMES = dict(
    entry.split(":")
    for entry in """
    김:Kim 이:Lee 박:Park 최:Choi 정:Jung 강:Kang 조:Cho 윤:Yoon 장:Jang 임:Lim 한:Han 오:Oh 서:Seo 신:Shin 권:Kwon
    황:Hwang 안:Ahn 송:Song 전:Jeon 홍:Hong 유:Yoo 고:Ko 문:Moon 양:Yang 손:Son 배:Bae 백:Baek 허:Heo 남:Nam 심:Shim
    노:Noh 하:Ha 곽:Kwak 성:Sung 차:Cha 주:Joo 우:Woo 구:Koo 민:Min 류:Ryu 나:Na 진:Jin 지:Ji 엄:Um 채:Chae 원:Won
    천:Chun 방:Bang 공:Kong 현:Hyun 함:Ham 변:Byun 염:Yeom 여:Yeo 추:Choo 도:Do 소:So 석:Seok 선:Sun 설:Seol 마:Ma
    남궁:Namgoong 황보:Hwangbo 제갈:Jegal 선우:Sunwoo
    """.split()
)
_PARTICLES = {
    "de": ["von", "von", "van", "von der", "zu"],
    "fr": ["de", "Le", "de la", "Du", "Ben"],
    "es": ["de", "de la", "del", "de los"],
    "pt": ["de", "da", "dos", "de", "da", "do"],
}
# The chances of a second given name, of each further surname, and of a particle before a surname.
_LENGTHS = {
    "de": (0.1, [], 0.04),
    "fr": (0.03, [0.04], 0.07),
    "es": (0.35, [0.6], 0.06),
    "pt": (0.35, [0.65, 0.2], 0.2),
}
_GENITIVES = (("ова", "овой"), ("ева", "евой"), ("ина", "иной"), ("ая", "ой"), ("ий", "ого"), ("в", "ва"), ("н", "на"))


@dataclass(frozen=True)
class Native(Person):
    """A person whose name is in another script."""

    latin: Person
    reading: Person | None = None


class People:
    """Of a language in Latin letters. `authors` add real names, in their real shares."""

    def __init__(self, language: str, authors: Sequence[Person]) -> None:
        self.language, self._authors = language, authors

    def draw(self, rng: Random) -> Person:
        if rng.random() < 0.2:
            return rng.choice(self._authors)
        second_given, further_surnames, particle = _LENGTHS[self.language]
        sex = rng.choice(["male", "female"])
        given = [self._given(sex, rng) for _ in range(1 + (rng.random() < second_given))]
        family: list[str] = []
        for _ in range(1 + sum(rng.random() < chance for chance in further_surnames)):
            family += rng.choice(_PARTICLES[self.language]).split() * (rng.random() < particle)
            family += "-".join(self._surname(rng) for _ in range(1 + (rng.random() < 0.04))).split()
        return Person(tuple(given), tuple(family))

    def style(self, rng: Random, *, cited: bool = False) -> Style:
        style = random_style(rng, initials=0.5 if cited else 0.04, inverted=0.5 if cited else 0.15)
        if rng.random() < {"fr": 0.25, "pt": 0.4 * cited}.get(self.language, 0):
            style = replace(style, capitals="family")
        return style.write

    def _given(self, sex: str, rng: Random) -> str:
        if self._compatriots and rng.random() < 0.5:
            return rng.choice(self._compatriots).given[0]
        return rng.choice(self._listed("names", sex)).split()[0]

    def _surname(self, rng: Random) -> str:
        if self._compatriots and rng.random() < 0.4:
            return rng.choice(self._compatriots).family[rng.choice([0, -1])].title()
        return rng.choice(self._listed("surnames"))

    def _listed(self, *keys: str) -> list[str]:
        return mimesis_words(self.language, "person", *keys)

    @cached_property
    def _compatriots(self) -> list[Person]:
        given = set(map(fold, self._listed("names")))
        surnames = set(map(fold, self._listed("surnames")))
        known = [one for one in self._authors if fold(one.family[-1]) in surnames and len(one.family[0]) > 3]
        common = {fold(one.given[0]) for one in known} & given
        return [one for one in known if fold(one.given[0]) in common]


class Slavs(People):
    def draw(self, rng: Random) -> Native:
        sex = rng.choice(["male", "female"])
        given, patronymic = (rng.choice(self._listed(kind, sex)) for kind in ("names", "patronymic"))
        family = rng.choice(mimesis_words(rng.choice(["ru", self.language, self.language]), "person", "surnames", sex))
        return Native((given, patronymic), (family,), Person((anyascii(given),), (anyascii(family),)))

    def style(self, rng: Random, *, cited: bool = False) -> Style:
        initials = rng.random() < (0.9 if cited else 0.2)
        n_given = 2 if rng.random() < (0.85 if initials else 0.45) else 1
        style = NameStyle(
            rng.choice(["given first", "family first"]) if not cited or rng.random() < 0.9 else "family, given",
            initials,
            between_initials=rng.choice(["", " "]),
            capitals="none" if rng.random() < 0.93 else rng.choice(["family", "all"]),
        )
        return lambda person: style.write(Person(person.given[:n_given], person.family))


def in_genitive(person: Person) -> Name:
    """With initials, which spare declining the given names."""
    [family] = person.family
    family = next((family.removesuffix(old) + new for old, new in _GENITIVES if family.endswith(old)), family)
    gap = " " * (len(family) % 2)
    style = NameStyle("given first" if len(person.given[0]) % 2 else "family first", True, between_initials=gap)
    return style.write(Person(person.given, (family,)))


class Japanese(People):
    def draw(self, rng: Random) -> Native:
        kind = rng.random()
        if kind < 0.07:
            family, given = rng.choice(SURNAMES[:60]), "".join(rng.choices(_CHINESE_GIVEN, k=rng.choice([1, 2, 2])))
            family_latin, given_latin = ("".join(lazy_pinyin(word)).title() for word in (family, given))
            return Native((given,), (family,), Person((given_latin,), (family_latin,)))
        if kind < 0.13:
            family_entry, given_entry = (rng.choice(self._names[part, True]) for part in ("family", "given"))
        else:
            family_entry = rng.choice(self._common_surnames if rng.random() < 0.6 else self._names["family", False])
            given_entry, other = rng.choices(self._names["given", False], k=2)
            if rng.random() < 0.25 and len(given_entry[0]) == len(other[0]) == 2:  # the dictionary lacks young names
                given_entry = given_entry[0][0] + other[0][1], given_entry[1]
        (family, family_reading), (given, given_reading) = family_entry, given_entry
        latin = Person((_hepburn(given_reading),), (_hepburn(family_reading),))
        return Native((given,), (family,), latin, Person((given_reading,), (family_reading,)))

    def style(self, rng: Random, *, cited: bool = False) -> Style:
        gap = rng.choice(["", "", "", " "] if cited else ["", "", "", " ", " ", "\u3000"])

        def write(person: Person) -> Name:
            if _KATAKANA.fullmatch(person.family[0]) and (not gap or len(person.given[0]) % 2):
                return make_name([("", person.given[0], "First", "Full"), ("・", person.family[0], "Last", "Full")])
            return family_first(person, gap)

        return write

    @cached_property
    def _names(self) -> dict[tuple[str, bool], list[tuple[str, str]]]:
        """By part, and by whether they are in katakana."""
        return {
            (part, foreign): [one for one in japanese_words()[part] if bool(_KATAKANA.fullmatch(one[0])) == foreign]
            for part in ("family", "given")
            for foreign in (False, True)
        }

    @cached_property
    def _common_surnames(self) -> list[tuple[str, str]]:
        common = set(self._listed("surnames"))
        return [one for one in self._names["family", False] if one[0] in common]


def in_kana(person: Native, rng: Random) -> Name:
    name = person.reading or person
    table = _TO_HIRAGANA if rng.random() < 0.7 else {}
    return family_first(Person((name.given[0].translate(table),), (name.family[0].translate(table),)), " ")


def _hepburn(katakana: str) -> str:
    letters = anyascii(re.sub("ッ(.)", lambda found: anyascii(found[1])[0] + found[1], katakana)).lower()
    letters = re.sub("(?<=[kgnhbpmr])i(?=y[uo])|(?:(?<=sh)|(?<=ch)|(?<=j))iy|(?<=[ou])u|[^a-z]", "", letters)
    return letters.title() or "Ai"


class Koreans(People):
    def draw(self, rng: Random) -> Native:
        weights = [1 / (rank + 2) for rank in range(len(_KOREAN_SURNAMES))]
        [family] = rng.choices(list(_KOREAN_SURNAMES), weights) if rng.random() < 0.95 else [self._surname(rng)]
        one, other = rng.choices(self._listed("names"), k=2)
        given = one if rng.random() < 0.5 else one[0] + other[-1] * (rng.random() < 0.93)
        syllables = [anyascii(syllable).lower() for syllable in given]
        spelled = rng.choice(["", "", "-"]).join(syllables).capitalize()
        return Native((given,), (family,), Person((spelled,), (_KOREAN_SURNAMES.get(family, anyascii(family)),)))

    def style(self, rng: Random, *, cited: bool = False) -> Style:
        gap = " " * (rng.random() < 0.07)
        return lambda person: family_first(person, gap)

    def _surname(self, rng: Random) -> str:
        return rng.choice(self._listed("surnames"))


def family_first(person: Person, gap: str) -> Name:
    return make_name([("", person.family[0], "Last", "Full"), (gap, person.given[0], "First", "Full")])


def people_of(language: str, authors: Sequence[Person]) -> People:
    return {"ja": Japanese, "ko": Koreans, "ru": Slavs, "uk": Slavs}.get(language, People)(language, authors)
