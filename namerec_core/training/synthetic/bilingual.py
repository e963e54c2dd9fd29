"""A Chinese name in both scripts, as in "张伟 (Wei Zhang)". These are two mentions."""

from random import Random

from pypinyin import lazy_pinyin

from namerec_core.names.name import Name
from namerec_core.training.corpora.bibliographies import Person
from namerec_core.training.synthetic.writing import NameStyle, make_name

_SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭田董袁潘蒋蔡余杜叶程苏魏丁沈姚崔"
_GIVEN = "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平刚华文建国志小海峰宇浩欣雨晨博思佳俊鹏飞红玉梅斌辉琳婷凯"
_BRACKETS = ((" (", ")"), (" (", ")"), ("(", ")"), ("（", "）"), (" ", ""), (" / ", ""))


def in_both_scripts(rng: Random) -> list[str | Name]:
    family, given = rng.choice(_SURNAMES), "".join(rng.choices(_GIVEN, k=rng.randint(1, 2)))
    person = Person((_spelled(given),), (_spelled(family),))
    latin = NameStyle("family first" if rng.random() < 0.15 else "given first").write(person)
    first, second = rng.sample([make_name([("", family, "Last", "Full"), ("", given, "First", "Full")]), latin], 2)
    opening, closing = rng.choice(_BRACKETS)
    return [first, opening, second, closing]


def _spelled(characters: str) -> str:
    return "".join(lazy_pinyin(characters)).capitalize()
