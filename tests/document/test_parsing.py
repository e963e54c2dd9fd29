import codecs
import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namerec_core.document.limits import Limits, UnreadableError
from namerec_core.document.parsing import parse_page


def text_of(body, content_type="text/html"):
    return parse_page(body.encode() if isinstance(body, str) else body, content_type, Limits())[0].text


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
        ("<style>a::after{content:'}'} /* b{ */ b{display:none}</style>a<b>b</b>", "a"),
        ("<i style=\"background:url('a;display:none')\">a</i>", "a"),
        ("<ruby>林<rp>(</rp><rt>lín</rt><rp>)</rp>风<rt>fēng</rt></ruby>", "林风"),
        ("&#x202b;Dana &lrm; Le&rlm;vi&#x202c;", "Dana Levi"),
        ("<body style='display:none'>shown by a script", "shown by a script"),
    ],
)
def test_text_is_what_a_browser_shows(html, expected):
    assert text_of(html) == expected


def test_the_title_is_kept_apart_from_the_text():
    page, _ = parse_page(b"<title> Jane\n Doe </title><svg><title>icon</title></svg>a", "text/html", Limits())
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


@pytest.mark.parametrize(("stale", "encoding"), [("ISO-8859-1", "utf-8"), ("Shift_JIS", "utf-8"), ("UTF-8", "latin1")])
def test_a_meta_tag_wins_over_an_xml_declaration(stale, encoding):
    html = f'<?xml version="1.0" encoding="{stale}"?><meta charset={encoding}>Zoë Brännström'
    assert text_of(html.encode(encoding)) == "Zoë Brännström"


@pytest.mark.parametrize("content_type", ["text/html", "text/plain"])
@pytest.mark.parametrize("stray", [b" caf\xe9 ", b"\n\xa9 2020"])
def test_a_stray_byte_garbles_no_other_accent(content_type, stray):
    text = "José Müller and Zoë Brännström work with François Lefèvre."
    assert text_of(text.encode() + stray, content_type).startswith(text)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("José Müller and Zoë", "cp1252"), ("Иван Петров преподаёт физику", "cp1251"), ("王小明教授主持了会议", "gbk")],
)
def test_an_old_page_that_declares_no_encoding_is_read_as_a_browser_guesses(text, encoding):
    assert text_of(text.encode(encoding)) == text


def test_blocks_and_links_lead_to_their_words():
    html = """<div><div><h2> Papers </h2></div><ul><li>By <a href=" /doe ">Jane Doe</a> <a href=x><img></a>
              <ul><li>More</ul><li></ul></div><table><tr><td>a<td>b</table>"""
    page, _ = parse_page(html.encode(), "text/html", Limits())
    assert [(page.text[start:end], kind, level) for start, end, kind, level in page.blocks] == [
        ("Papers\nBy Jane Doe\nMore", "division", 1),
        ("Papers", "heading", 2),
        *[("By Jane Doe\nMore", kind, 1) for kind in ("list", "item")],
        *[("More", kind, 2) for kind in ("list", "item")],
        *[("a\tb", kind, 1) for kind in ("table", "row")],
        *[(text, "cell", 1) for text in "ab"],
    ]
    assert page.links == [(10, 18, "/doe"), (18, 18, "x")]
    assert page.text[10:18] == "Jane Doe"


def test_empty_lines_part_the_paragraphs_of_a_text_file():
    page, html = parse_page(b" One\r\n two \r\n \r\nThree\n", "text/plain", Limits())
    assert ([page.text[block.start_char : block.end_char] for block in page.blocks], html) == (
        ["One\n two", "Three"],
        None,
    )


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Ich unterrichte seit vielen Jahren Physik an der Universität.", "de"),
        ("我是北京大学物理学院的教授，主要研究方向是凝聚态物理，欢迎有兴趣的同学报考。", "zh"),
        ("12", None),
    ],
)
def test_the_language_is_that_of_the_text_whatever_the_template_says(text, language):
    assert parse_page(f"<html lang=en>{text}\x7f".encode(), "text/html", Limits())[0].language == language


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


def test_emphases_are_kept_with_their_kind():
    html = b"<p><b>Doe </b>Heat. <em>J. <span class=x>Therm.</span></em> <span>4</span><i></i>"
    document, _ = parse_page(html, "text/html", Limits())
    found = [(document.text[start:end], kind) for start, end, kind in document.emphases]
    assert found == [("Doe", "bold"), ("J. Therm.", "italic"), ("Therm.", "styled")]


def test_a_text_file_loses_its_direction_marks():
    assert text_of("\u200fDana Levi\u200e", "text/plain") == "Dana Levi"
