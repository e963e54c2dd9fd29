"""A person's advisers and students, over the generations, drawn."""

from dataclasses import dataclass
from typing import NamedTuple

import networkx
from duckdb import DuckDBPyConnection

from namerec_core.analysis.html import render
from namerec_core.errors import UsageError


class Relative(NamedTuple):
    name: str
    generation: int
    row: float
    is_chosen: bool


@dataclass(frozen=True)
class FamilyTree:
    people: list[Relative]
    links: list[tuple[Relative, Relative]]
    """From adviser to student."""

    def _repr_html_(self) -> str:
        return render("family_tree.html", people=self.people, links=self.links)


def family_tree(tables: DuckDBPyConnection, person_id: str, generations: int = 3) -> FamilyTree:
    """Advisers' advisers and students' students, up to so many generations each way. A notebook draws it."""
    graph = networkx.DiGraph(tables.sql("SELECT adviser_id, student_id FROM advising ORDER BY ALL").fetchall())
    graph.add_node(person_id)
    elders = networkx.single_source_shortest_path_length(graph.reverse(), person_id, generations)
    steps = {person: -n for person, n in elders.items()}
    steps |= networkx.single_source_shortest_path_length(graph, person_id, generations)
    query = "SELECT person_id, display_name FROM people WHERE person_id IN ?"
    names = dict(tables.execute(query, [list(steps)]).fetchall())
    if person_id not in names:
        raise UsageError(f"{person_id}: no such person_id in `people`")

    by_step = networkx.utils.groups(steps)
    tallest, relatives = max(map(len, by_step.values())), {}
    for step, generation in by_step.items():
        # In the order of the search, the students of one adviser stand together.
        for row, person in enumerate(one for one in steps if one in generation):
            centred = row + (tallest - len(generation)) / 2
            relatives[person] = Relative(names[person], step - min(by_step), centred, person == person_id)
    links = [(relatives[adviser], relatives[student]) for adviser, student in graph.subgraph(steps).edges]
    return FamilyTree(list(relatives.values()), links)
