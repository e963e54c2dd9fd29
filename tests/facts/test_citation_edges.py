import pytest

from namerec_core.facts.citations.edges import mended
from namerec_core.facts.citations.tokens import tokenize
from tests.support.marked import page


@pytest.mark.parametrize(
    ("guess", "expected"),
    [
        ("Doe. “<On heat”>. Nature", "On heat"),
        ("Doe. <“On heat,”> Nature", "On heat"),
        ('Doe. <"On heat>." Nature', "On heat"),
        ("Doe. “<Is it hot?” On heat>. Nature", "“Is it hot?” On heat"),
        ("Doe. <“Hot” and “cold”>. Nature", "“Hot” and “cold”"),
        ("Doe. <“Is “hot” a word?”>. Nature", "Is “hot” a word?"),
        ("Doe. <“On the heat of thin films” LA-UR> 01", "On the heat of thin films"),
        ("Doe. <“On the heat of thin films”: a reply>. Nature", "“On the heat of thin films”: a reply"),
        ("Doe. [<18F]FDG uptake>. Nature", "[18F]FDG uptake"),
        ("Doe. <On heat (and light>). Nature", "On heat (and light)"),
        ("Doe. TR-<BERT: on self>-heating. Nature", "TR-BERT: on self-heating"),
        ("Doe (2020). .<NET for all>. Nature", ".NET for all"),
        ("Doe (2020).<On heat>. Nature", "On heat"),
        ("Doe. “#<MeToo>”. Nature", "#MeToo"),
    ],
)
def test_a_field_ends_neither_within_a_word_nor_within_a_pair_of_marks(guess, expected):
    tokens = tokenize(page(guess.replace("<", "").replace(">", "")))
    first, end = tokens.starts.searchsorted([guess.index("<"), guess.index(">") - 1])
    assert tokens.text(*mended(tokens, first, end, range(len(tokens)))) == expected
