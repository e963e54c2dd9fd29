from namerec_core.facts.citations.citation import Citation
from namerec_core.facts.page import NamedPage


def find_citations(page: NamedPage) -> list[Citation]:
    # Spark's driver imports this module too, and has no use for torch.
    from namerec_core.facts.citations.reader import shipped_reader

    return shipped_reader().read(page)
