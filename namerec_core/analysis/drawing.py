"""Lays out the largest groups of the collaboration graph. All of a real one would be a blot."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import networkx

_N_GROUPS, _PEOPLE_IN_A_GROUP = 4, 16


class Dot(NamedTuple):
    """`x` and `y` are from -1 to 1, and `size` up to 1."""

    name: str
    x: float
    y: float
    size: float


class Group(NamedTuple):
    dots: list[Dot]
    lines: list[tuple[Dot, Dot, float]]
    n_people: int


def draw_groups(edges: Iterable[dict[str, Any]]) -> list[Group]:
    graph = networkx.Graph()
    for edge in edges:
        graph.add_node(edge["person_a"], name=edge["name_a"])
        graph.add_node(edge["person_b"], name=edge["name_b"])
        graph.add_edge(edge["person_a"], edge["person_b"], weight=edge["weight"])
    groups = sorted(networkx.connected_components(graph), key=lambda people: (-len(people), min(people)))
    return [_drawn(graph.subgraph(people)) for people in groups[:_N_GROUPS]]


def _drawn(group: networkx.Graph) -> Group:
    """The person with most collaboration, and then always the strongest who is linked to those drawn."""
    strength = dict(group.degree(weight="weight"))
    people: list[str] = []
    candidates = set(group)
    while candidates and len(people) < _PEOPLE_IN_A_GROUP:
        people.append(max(candidates, key=lambda person: (strength[person], person)))
        candidates = networkx.node_boundary(group, people)
    shown = group.subgraph(people)
    # Around a circle no label covers another. Depth-first order keeps close collaborators side by side.
    around = list(networkx.dfs_preorder_nodes(shown, people[0], sort_neighbors=sorted))
    dots = {
        person: Dot(group.nodes[person]["name"], float(x), float(y), (strength[person] / strength[people[0]]) ** 0.5)
        for person, (x, y) in networkx.circular_layout(around).items()
    }
    heaviest = max(weight for _, _, weight in shown.edges(data="weight"))
    lines = sorted((dots[a], dots[b], weight / heaviest) for a, b, weight in shown.edges(data="weight"))
    return Group(list(dots.values()), lines, len(group))
