"""Writes the second half of docs/tables.md from schemas/."""

import tomllib
from pathlib import Path

PROJECT = Path(__file__).parents[1]
PAGE = PROJECT / "docs/tables.md"
_MARK = "<!-- The rest is written from schemas/ by scripts/document_tables.py. -->\n"
_FIRST = """
    pages mentions title_mentions citations career_facts page_claims page_owners people person_mentions works
    authorships collaborations positions degrees advising person_identifiers possible_duplicates
    known_people person_links person_redirects work_redirects changes runs rejects skipped extractions removals
""".split()


def render() -> str:
    text = PAGE.read_text().partition(_MARK)[0] + _MARK
    for name in dict.fromkeys([*_FIRST, *sorted(path.stem for path in PROJECT.glob("schemas/*.toml"))]):
        table = tomllib.loads((PROJECT / f"schemas/{name}.toml").read_text())
        text += f"\n## `{name}`\n\nOne row per {table['one_row_per']}.\n\n| Column | Type | Meaning |\n|---|---|---|\n"
        for column, about in table["columns"].items():
            text += f"| `{column}` | `{about['type']}` | {about['meaning'].replace('<', '&lt;')} |\n"
    return text


if __name__ == "__main__":
    PAGE.write_text(render())
