import re

from namerec_core.names.name import fold


def title_key(title: str) -> str:
    """What two ways to write one title have in common."""
    return re.sub(r"[\W_]+", "", fold(title).replace("&", "and"))
