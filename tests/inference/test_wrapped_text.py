import textwrap

import pytest

PARAGRAPHS = (
    "The survey of river gravel was begun by Margaret Okafor and carried on by Jean-Baptiste Moreau, who had studied"
    " with Peter R. Lindqvist. The maps were redrawn by Tomas Herrera and Ingrid van der Meulen.",
    "Okafor, M., Herrera, T., Lindqvist, P. R., & Moreau, J.-B. (2019). Gravel size and the survival of trout eggs in"
    " lowland rivers. Stream Biology, 22, 145-158.",
)


@pytest.mark.parametrize("indent", ["", "    "])
def test_a_text_gives_the_same_names_wrapped_or_not(recognizer, indent):
    texts = [
        "\n\n".join(textwrap.fill(paragraph, width, subsequent_indent=indent) for paragraph in PARAGRAPHS)
        for width in (1000, *range(40, 90, 3))
    ]
    plain, *wrapped = recognizer.recognize(texts)
    assert len(plain) == 9
    assert any("\n" in name.text for names in wrapped for name in names)
    for text, names in zip(texts[1:], wrapped, strict=True):
        assert [name.parts for name in names] == [name.parts for name in plain]
        assert all(text[name.start_char : name.end_char] == name.text for name in names)
