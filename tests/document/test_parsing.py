import codecs
import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namerec_core.document.limits import Limits, UnreadableError
from namerec_core.document.parsing import parse_page


def text_of(body, content_type="text/html"):
    return parse_page(body.encode() if isinstance(body, str) else body, content_type, Limits()).text


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>Jane\n   <b>D</b>oe</p><p>Roe</p>", "Jane Doe\n\nRoe"),
        ("<ul><li>Doe<li>Roe</ul>Poe<br>Moe", "Doe\nRoe\nPoe\nMoe"),
        ("<table><tr><td>Jane </td><td> Doe<tr><td>Roe</table>", "Jane\tDoe\nRoe"),
        ("<pre>a  b\nc</pre>", "a  b\nc"),
        ("Doe<sup>a</sup>, <sup>b</sup>Roe, 2<sup>nd</sup>", "Doe a, b Roe, 2nd"),
        ("a<script>b</script><!-- c --><template>d</template><noscript> e</noscript>", "a e"),
        ("a<span hidden>b</span><span style='display: none'>c</span><dialog>d</dialog>", "a"),
        ("<i style='visibility:hidden'>a<b style='visibility:visible'>b</b></i>", "b"),
        ("<details><summary>a</summary>b</details><details open>c</details>", "a\nc"),
        ("<style>.x{display:none} p.x{display:block}</style><p class=x>a</p><div class=x>b</div>", "a"),
        ("<style>.x{display:none!important} #y{display:block}</style>a<p class=x id=y>b", "a"),
        ("<style>@media print{b{display:none}} @media (min-width:600px){i{display:none}}</style><b>a</b><i>b</i>", "a"),
        ("<style>@media (max-width:600px){b{display:none}} b:hover{display:none}</style><b>a</b>", "a"),
        ("<style>h1{text-transform:uppercase}</style><h1>Jane <i>Doe</i></h1>", "JANE DOE"),
        ("<p style='text-transform:capitalize'>ja<b>ne</b> doe", "Jane Doe"),
        ("<div style='display:flex'><span>Doe</span><span>Roe</span></div>", "Doe\nRoe"),
        ("<body style='display:none'>shown by a script", "shown by a script"),
    ],
)
def test_text_is_what_a_browser_shows(html, expected):
    assert text_of(html) == expected


def test_the_title_is_kept_apart_from_the_text():
    page = parse_page(b"<title> Jane\n Doe </title><svg><title>icon</title></svg>a", "text/html", Limits())
    assert (page.title, page.text) == ("Jane Doe", "a")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "start", "charset"),
    [
        ("utf-8", b"", ""),
        ("utf-8", codecs.BOM_UTF8, "; charset=latin1"),
        ("utf-16-le", codecs.BOM_UTF16_LE, ""),
        ("utf-16-be", codecs.BOM_UTF16_BE, ""),
        ("cp1252", b"", "; charset=iso-8859-1"),
        ("gb18030", b"", "; charset=gb18030"),
    ],
)
def test_encoding_and_line_ends_make_no_difference(encoding, start, charset, line_end):
    text = f"José Müller{line_end}O’Neil"
    assert text_of(start + text.encode(encoding), "text/plain" + charset) == "José Müller\nO’Neil"
    assert text_of(start + f"<pre>{text}".encode(encoding), "text/html" + charset) == "José Müller\nO’Neil"


def test_a_meta_tag_declares_the_encoding():
    assert text_of("<meta charset=koi8-r>Иван".encode("koi8-r")) == "Иван"


REFUSED = {
    "nothing": (b"", "empty"),
    "a PDF": (b"%PDF-1.7\n1 0 obj", "not_text"),
    "a JPEG": (b"\xff\xd8\xff\xe0\x00\x10JFIF\x00\x01\x01\x00", "not_text"),
    "size": (b"a" * 10_000_001, "too_large"),
    "tags": (b"<br>" * 200_001, "too_many_tags"),
    "attributes": (b"<a " + b" ".join(b"a%d" % i for i in range(100_000)) + b">", "too_many_tags"),
    "nesting": (b"<div>" * 100_000, "too_deeply_nested"),
    "nesting with stray end tags": (b"<div></span>" * 50_000, "too_deeply_nested"),
    "reopened fonts": (b"".join(b"<p><font size=%d>a" % i for i in range(1_900)), "too_deeply_nested"),
    "a reopened link": (b"<p><a href=" + b"x" * 100_000 + b">" + b"<p>a" * 50_000, "too_deeply_nested"),
    "attributes behind a quote": (b'<a b=">" ' + b"a " * 100_000 + b">", "too_many_tags"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_what_is_no_page_or_past_a_limit_is_refused(kind):
    body, reason = REFUSED[kind]
    with pytest.raises(UnreadableError) as refusal:
        text_of(body)
    assert refusal.value.reason == reason


def test_a_long_list_without_end_tags_is_not_deep():
    assert len(text_of("<ul>" + "<li><p><a name=x>a" * 5_000).split()) == 5_000


FRAGMENTS = [
    *"<p> </p> <td> <table> <sup> <pre> <b> </b> <style> </style> <svg> <details> <!-- --> <frameset> <title>".split(),
    *"{ } ; , . # [ ] > @media display:none white-space:pre-line text-transform:capitalize &#0; &#xD800; é".split(),
    *["<a class>", "<i style>", "<style media>", "<b id='x' style='", "'>", " ", "\n", "\0"],
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join).map(str.encode) | st.binary())
def test_any_bytes_give_storable_text_or_a_reason(body):
    with contextlib.suppress(UnreadableError):
        assert text_of(body).encode().decode() == text_of(body)
