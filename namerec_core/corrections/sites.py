"""A user's word on which pages are one site, and whose it is."""

from collections.abc import Mapping, Sequence

from namerec_core.corrections.effects import Owned
from namerec_core.identity.site_owners import Owner, Ownership


def corrected_sites(
    settled: Mapping[str, Ownership], same_sites: Sequence[tuple[str, str]], owned: Sequence[Owned]
) -> dict[str, Ownership]:
    """The new ownership of each site that changes. `settled` has that of each page which a correction names."""
    now = {ownership.site: ownership for _, ownership in sorted(settled.items())}
    changed: set[str] = set()

    def put(ownership: Ownership, *instead_of: Ownership) -> None:
        sites = [site for site, one in now.items() if one.site in {old.site for old in instead_of}]
        now.update(dict.fromkeys(sites, ownership))
        changed.update(sites)

    for pages in same_sites:
        a, b = (now[settled[page].site] for page in pages)
        headed = a if a.owner or not b.owner else b
        put(a._replace(kind=headed.kind, owner=headed.owner, is_shared=True), a, b)
    for page, url, person in owned:
        old = now[settled[page].site]
        if person:
            owner = Owner(page, person, old.owner.homepage if old.owner else url)
            put(old._replace(kind="group" if old.kind == "group" else "personal", owner=owner, is_shared=True), old)
        else:
            put(old._replace(kind="other" if old.kind == "personal" else old.kind, owner=None), old)
    return {site: now[site] for site in changed}
