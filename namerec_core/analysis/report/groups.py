"""Picks what to draw of the collaboration graph. All of a real one would be a blot."""

from collections.abc import Iterable

import networkx

from namerec_core.storage.schemas import Row

_N_GROUPS, _PEOPLE_IN_A_GROUP = 4, 16


def largest_groups(edges: Iterable[Row]) -> list[Row]:
    graph = networkx.Graph()
    for edge in edges:
        graph.add_node(edge["person_a"], name=edge["name_a"])
        graph.add_node(edge["person_b"], name=edge["name_b"])
        graph.add_edge(edge["person_a"], edge["person_b"], weight=edge["weight"])
    groups = sorted(networkx.connected_components(graph), key=lambda people: (-len(people), min(people)))
    return [_core(graph.subgraph(people)) for people in groups[:_N_GROUPS]]


def _core(group: networkx.Graph) -> Row:
    """The person with most collaboration, and then always the strongest who is linked to those taken."""
    strength = dict(group.degree(weight="weight"))
    people: list[str] = []
    candidates = set(group)
    while candidates and len(people) < _PEOPLE_IN_A_GROUP:
        people.append(max(candidates, key=lambda person: (strength[person], person)))
        candidates = networkx.node_boundary(group, people)
    return {
        "people": [{"id": person, "name": group.nodes[person]["name"]} for person in people],
        "ties": sorted((*sorted((a, b)), weight) for a, b, weight in group.subgraph(people).edges(data="weight")),
        "n_people": len(group),
    }
