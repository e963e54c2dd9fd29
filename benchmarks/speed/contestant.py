"""Times one system, in a process of its own. Each line of input is a list of texts, and gets a line of result.

spaCy may live in another environment, so nothing but the standard library is imported up here.
"""

import json
import resource
import sys
import time
from collections.abc import Callable, Sequence

Found = list[list[tuple[int, int, str]]]
"""For each text, the start, end and form of its names."""
Tag = Callable[[Sequence[str]], Found]


def spacy_lg() -> dict[int, Tag]:
    import spacy

    nlp = spacy.load("en_core_web_lg", enable=["ner"])

    def batched_by(size: int) -> Tag:
        return lambda texts: [
            [(entity.start_char, entity.end_char, "") for entity in doc.ents if entity.label_ == "PERSON"]
            for doc in nlp.pipe(texts, batch_size=size)
        ]

    return {size: batched_by(size) for size in (1, 4, 16, 64)}


def bert_base() -> dict[int, Tag]:
    from transformers import pipeline

    # With a stride, the pipeline reads long pages to their end.
    ner = pipeline("token-classification", "dslim/bert-base-NER", aggregation_strategy="first", stride=16, device="cpu")

    def batched_by(size: int) -> Tag:
        return lambda texts: [
            [(entity["start"], entity["end"], "") for entity in entities if entity["entity_group"] == "PER"]
            for entities in ner(list(texts), batch_size=size)
        ]

    return {size: batched_by(size) for size in (1, 8)}


def namerec(model: str, precision: str = "auto", batch_tokens: str = "0") -> dict[int, Tag]:
    from namerec_core import Recognizer

    recognizer = Recognizer.load(model, "cpu", precision=precision, batch_tokens=int(batch_tokens))
    return {
        int(batch_tokens): lambda texts: [
            [(name.start_char, name.end_char, name.form) for name in names] for names in recognizer.recognize(texts)
        ]
    }


def with_facts() -> dict[int, Tag]:
    from namerec_core import Recognizer
    from namerec_core.document.limits import Limits
    from namerec_core.document.parsing import parse_text
    from namerec_core.facts.careers.finding import careers_on
    from namerec_core.facts.finding import find_facts
    from namerec_core.facts.page import NamedPage

    recognizer = Recognizer.load("auto", "cpu", precision="float32")

    def tag(texts: Sequence[str]) -> Found:
        documents = [parse_text(text, Limits()) for text in texts]
        found = recognizer.recognize(document.text for document in documents)
        for document, names in zip(documents, found, strict=True):
            page = NamedPage.of("https://example.edu/", document, names, [])
            list(careers_on(page, find_facts("page", page)))
        return [[(name.start_char, name.end_char, name.form) for name in names] for names in found]

    return {0: tag}


def timed(tag: Tag, texts: Sequence[str]) -> tuple[float, Found]:
    started = time.perf_counter()
    found = tag(texts)
    return time.perf_counter() - started, found


def main(system: str) -> None:
    peers = {"spacy": spacy_lg, "bert": bert_base, "facts": with_facts}
    by_batch_size = peers[system]() if system in peers else namerec(*system.split(":"))
    # Other pages than the timed ones warm the system up and choose its batch size, so no cache knows those.
    trial = json.loads(input())
    trial = [text[:1000] for text in trial[:6]] if system == "bert" else trial
    next(iter(by_batch_size.values()))(trial[:1] if system == "bert" else trial)
    best = min(by_batch_size, key=lambda size: timed(by_batch_size[size], trial)[0])
    print(json.dumps({"batch": best}), flush=True)
    for line in sys.stdin:
        seconds, found = timed(by_batch_size[best], json.loads(line))
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
        print(json.dumps({"seconds": seconds, "found": found, "peak_mb": peak_mb}), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
