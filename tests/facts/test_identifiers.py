import pytest

from namerec_core.facts.identifiers import arxiv_id_in, doi_in, doi_of_link

SICI = "10.1002/(sici)1097-4636(199823)43:3<223::aid-jbm1>3.0.co;2-#"


@pytest.mark.parametrize(
    ("text", "doi"),
    [
        (f"doi:{SICI.upper()}.", SICI),
        ("(10.1175/1520-0469(1963)020<0130:DNF>2.0.CO;2)", "10.1175/1520-0469(1963)020<0130:dnf>2.0.co;2"),
        ("10.1890/0012-9658(2006)87[1465:ATTFHF]2.0.CO;2", "10.1890/0012-9658(2006)87[1465:attfhf]2.0.co;2"),
        ("<https://doi.org/10.1000/heat>", "10.1000/heat"),
        ("10.1000/heat<br>", "10.1000/heat"),
        ("10.1000/heat。下一篇", "10.1000/heat"),
        ("10.1000/heat[pdf]", "10.1000/heat"),
        ("10.1000/heat.(PDF)", "10.1000/heat"),
        ("10.1000/heat\u2013flow \u2013 more", "10.1000/heat-flow"),
        ("10.1101/2020.03.22.002386v2.full", "10.1101/2020.03.22.002386"),
        ("10.1093/bioinformatics/btab083/6128680", "10.1093/bioinformatics/btab083"),
        ("10.1088/1748-9326/10/1/014001", "10.1088/1748-9326/10/1/014001"),
        ("10.1093/ref:odnb/123456", "10.1093/ref:odnb/123456"),
        ("10.6084/m9.figshare.1234.v2", "10.6084/m9.figshare.1234.v2"),
        ("10.1000/...", None),
    ],
)
def test_a_doi_is_whole_and_no_more(text, doi):
    assert doi_in(text) == doi


@pytest.mark.parametrize(
    ("target", "doi"),
    [
        ("https://doi.org/10.1002/(SICI)1097-4636(199823)43%3A3%3C223%3A%3AAID-JBM1%3E3.0.CO%3B2-%23", SICI),
        ("https://example.org/content/10.1101/002386v1.full.pdf+html", "10.1101/002386"),
        ("https://example.org/nar/advance-article/doi/10.1093/nar/gkab083/6128680?x=1", "10.1093/nar/gkab083"),
        ("https://example.org/tacl/article/doi/10.1162/tacl_a_00349/96482/A-Title", "10.1162/tacl_a_00349"),
        ("https://example.org/articles/10.3389/fpsyg.2020.00001/full#top", "10.3389/fpsyg.2020.00001"),
    ],
)
def test_a_publishers_address_adds_nothing_to_a_doi(target, doi):
    assert doi_of_link(target) == doi


def test_arxiv_ids_of_both_schemes_are_found():
    texts = ["https://arxiv.org/pdf/2106.01234v3.pdf", "arXiv preprint arXiv:hep-th/9901001", "arXiv, 2021"]
    assert list(map(arxiv_id_in, texts)) == ["2106.01234", "hep-th/9901001", None]
