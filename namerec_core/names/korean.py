"""No model reads Korean. But three syllables that open with a surname are a name beside its romanisation or a title."""

import re
from collections.abc import Sequence

from namerec_core.names.editing import Neighbours, Placed, name_of, overlaid
from namerec_core.names.name import Name, fold

_CONFIDENCE = 0.97
_ROMANISED = dict(
    entry.split(":")
    for entry in """
    김:kim,gim 이:lee,yi,rhee,rhie 박:park,pak,bak 최:choi,choe 정:jung,jeong,chung,cheong,joung 강:kang,gang 조:cho,jo
    윤:yoon,yun,youn 장:jang,chang 임:lim,im,yim 한:han,hahn 오:oh 서:seo,suh 신:shin,sin 권:kwon,gwon 황:hwang,whang
    안:ahn,an 송:song 전:jeon,jun,chun,chon 홍:hong 유:yoo,yu,you,ryu 고:ko,go,koh 문:moon,mun 양:yang 손:son,sohn
    배:bae 백:baek,paik,baik 허:heo,hur,huh 남:nam 심:shim,sim 노:noh,roh,no 하:ha 곽:kwak,gwak 성:sung,seong 차:cha
    주:joo,ju,chu 우:woo 구:koo,ku,gu 민:min 류:ryu,ryoo,yoo 나:na,ra 진:jin,chin 지:ji,chi 엄:um,eom 채:chae 원:won
    천:chun,cheon 방:bang 공:kong,gong 현:hyun 함:ham,hahm 변:byun,byeon 염:yeom,yum 여:yeo 추:choo,chu 도:do,doh 소:so
    석:seok,suk 선:sun,seon 설:seol 마:ma 길:gil,kil 연:yeon 위:wi 표:pyo 명:myung 기:ki 반:ban 라:ra 왕:wang 금:keum
    옥:ok 육:yook 인:in 맹:maeng 제:je 모:mo 탁:tak 국:kook 어:eo 은:eun 편:pyun 용:yong
    """.split()
)
_CANDIDATE = re.compile(rf"(?<!\w)[{''.join(_ROMANISED)}][\uac00-\ud7a3]{{2}}")
_TITLE = re.compile(" ?(?:교수|박사|석사|학사|연구원)")
# Fields, places and posts stand before a title too, and so do words that end in a particle or like a verb.
_NO_NAME = re.compile("연구|교수|박사|석사|.(?:학|학?[과부]|[실대팀및는를을에와로된던]|센터|분야)$")


def with_korean_names(text: str, names: Sequence[Name]) -> Sequence[Name]:
    """Once known, a name is found in the page's other places too, where a particle may follow it."""
    candidates = list(_CANDIDATE.finditer(text))
    if not candidates:
        return names
    neighbours = Neighbours(text, names)
    known = {
        found[0]
        for found in candidates
        if not _NO_NAME.search(found[0]) and (_TITLE.match(text, found.end()) or _is_romanised(found, neighbours))
    }
    starts = [found.start() for found in candidates if found[0] in known]
    words = ([Placed(start, start + 1, "Last"), Placed(start + 1, start + 3, "First")] for start in starts)
    return overlaid(names, [name_of(text, some, _CONFIDENCE) for some in words])


def _is_romanised(found: re.Match[str], neighbours: Neighbours) -> bool:
    spellings = _ROMANISED[found[0][0]].split(",")
    is_whole_word = not found.string[found.end() : found.end() + 1].isalpha()
    words = (word.text for name in neighbours.of(*found.span()) for word in name.words)
    return is_whole_word and any(fold(word) in spellings for word in words)
