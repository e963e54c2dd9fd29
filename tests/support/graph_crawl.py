"""Homepages of invented people, who list one paper in three styles."""

from tests.support.crawls import write

PAPER = "Heat flow in thin films of silicon"
FORMULA = "=SUM(A1) and <b> & other marks in the cells of a table"
OKAFOR, NOVAK, WANG = (f"https://example.edu/~{name}/index.html" for name in ("okafor", "novak", "wang"))
STAFF = "https://example.edu/staff.html"
_CROWD = ", ".join(f"{initial}. {name}" for initial in "ABCDEFGHJK" for name in "Abel Bell Cole Dunn Earl Ford".split())

_PAGES = {
    "~okafor/index.html": (
        "<title>Adaeze Okafor</title><p>I teach physics at the University of Aston."
        "<p><a href=https://orcid.org/0000-0002-1825-0097>ORCID</a>"
    ),
    "~okafor/publications.html": (
        f"<h1>Publications</h1><p>Okafor, A., Novak, P., & Wang, W. (2020). {PAPER}. Journal of Heat, 12(3), 1-9."
        " <a href=https://doi.org/10.1000/heat>link</a>"
        f"<p>Okafor, A., & Novak, P. (2022). {PAPER} revisited. In M. Keller (Ed.), Films (pp. 1-9). Routledge."
        f"<p>{_CROWD}, A. Okafor (2023). A survey of everything in the sky. Nature, 1(2), 3-4."
    ),
    "~novak/index.html": (
        f"<h1>Peter Novak</h1><h2>Papers</h2><p>{PAPER.title()}<br>Adaeze Okafor, Peter Novak and Wei Wang<br>HEAT 2020"
        f"<p>Peter Novak and Ana García López, “{FORMULA.replace('<', '&lt;')}”, Journal of Tables 3(4), 2021."
    ),
    "~wang/index.html": f"<h1>Wei Wang</h1><h2>Papers</h2>{PAPER}, J. Heat 12 (2020) (with A. Okafor and P. Novak)",
    "staff.html": "<title>Staff</title>"
    + "".join(
        f"<p>{name}<br>Professor"
        for name in ("Wei Wang", "Adaeze N. Okafor", "Ana García", "Laura Tanaka", "David Smith", "Elena Petrov")
    ),
}


def write_homepages(folder):
    for path, markup in _PAGES.items():
        write(folder / "example.edu" / path, "<meta charset=utf-8>" + markup)
    return folder
