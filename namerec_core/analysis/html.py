"""The templates. They escape every value, since most are crawled text."""

from jinja2 import Environment, PackageLoader, StrictUndefined

_TEMPLATES = Environment(loader=PackageLoader("namerec_core.analysis"), autoescape=True, undefined=StrictUndefined)


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)
