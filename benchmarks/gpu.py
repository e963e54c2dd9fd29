"""Checks and times the GPU path. It needs neither Spark nor a network.

    python -m benchmarks.gpu [--text FOLDER] [--processes N...]

The pages are the .txt files below FOLDER, or else made-up publication lists. `--device cpu` tries the
script itself, without the out-of-memory check.
"""

import argparse
import multiprocessing
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from threading import Barrier

import torch
from transformers import BertConfig, BertForTokenClassification

from benchmarks.made_up import citations
from namerec_core.batching import batched
from namerec_core.inference.bundles import find_bundles
from namerec_core.inference.recognition import OUT_OF_MEMORY
from namerec_core.inference.recognizer import Recognizer
from namerec_core.inference.weights import load_model
from namerec_core.models.name_model import NameModel
from namerec_core.names.name import Name

_CHARACTERS_ON_THE_CPU = 500_000
_PEER_BATCH_CHARACTERS = 200_000
_PATIENCE_SECONDS = 600


def rates(texts: list[str], device: str, n_processes: int) -> list[float]:
    """Ours and bert-base's. Each process reads all the texts on one thread, as Spark tasks that share a GPU do."""
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, context.Pool(n_processes) as pool:
        seconds = pool.starmap(_seconds, [(texts, device, manager.Barrier(n_processes))] * n_processes, chunksize=1)
    return [n_processes * sum(map(len, texts)) / max(of_system) for of_system in zip(*seconds, strict=True)]


def _seconds(texts: list[str], device: str, start_line: Barrier) -> list[float]:
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    torch.set_num_threads(1)
    seconds = []
    for read in Recognizer.load("auto", device).recognize, bert_base(device):
        read(texts[: 1 + len(texts) // 5])
        start_line.wait(_PATIENCE_SECONDS)
        started = time.perf_counter()
        read(texts)
        seconds.append(time.perf_counter() - started)
        start_line.wait(_PATIENCE_SECONDS)
    return seconds


def bert_base(device: str) -> Callable[[list[str]], object]:
    """Random weights, full windows without overlap and no decoding, which all favour it."""
    tokenizer = load_model(find_bundles("cognn")[0], NameModel).vocabulary.tokenizer
    model = BertForTokenClassification(BertConfig(num_labels=9)).to(device, torch.bfloat16).eval()

    @torch.inference_mode()
    def classes(texts: list[str]) -> torch.Tensor:
        ids = torch.tensor([piece for encoding in tokenizer.encode_batch_fast(texts) for piece in encoding.ids])
        windows = torch.nn.functional.pad(ids, (0, -len(ids) % 512)).view(-1, 512).to(device, non_blocking=True)
        return model(windows).logits.argmax(-1)

    # The GPU works on one batch while the next is tokenised.
    return lambda texts: torch.cat(list(map(classes, batched(texts, len, _PEER_BATCH_CHARACTERS)))).cpu()


def agreement(texts: list[str], device: str) -> float:
    def places(found: list[list[Name]]) -> set[tuple[int, int, int, str]]:
        return {(page, n.start_char, n.end_char, n.form) for page, names in enumerate(found) for n in names}

    ours = places(Recognizer.load("auto", device).recognize(texts))
    exact = places(Recognizer.load("auto", "cpu", precision="float32").recognize(texts))
    return 100 * len(ours & exact) / max(len(ours), len(exact))


def falls_back_without_memory(text: str, device: str) -> bool:
    recognizer = Recognizer.load("auto", device)
    torch.cuda.empty_cache()
    # Only this process is limited, to what it holds now.
    torch.cuda.set_per_process_memory_fraction(torch.cuda.memory_reserved() / torch.cuda.mem_get_info()[1])
    ballast = []
    try:
        while True:
            ballast.append(torch.empty(1 << 18, dtype=torch.uint8, device=device))
    except torch.OutOfMemoryError:
        [recognition] = recognizer.attempt([text])
    return recognition.problem == OUT_OF_MEMORY and {name.model[:5] for name in recognition.names} == {"cognn"}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--text", type=Path, metavar="FOLDER")
    parser.add_argument("--characters", type=int, default=8_000_000, metavar="N", help="the pages repeat up to this")
    parser.add_argument("--processes", type=int, nargs="+", default=[1, 12], metavar="N", help="that share the GPU")
    parser.add_argument("--device", default="cuda")
    arguments = parser.parse_args()
    rng, device = Random(0), arguments.device
    if arguments.text:
        pages = [file.read_text("utf-8") for file in sorted(arguments.text.rglob("*.txt"))]
    else:
        pages = ["\n".join(citations(rng, rng.randint(2, 100))) for _ in range(500)]

    def as_much_as(n_characters: int) -> list[str]:
        n_pages = max(2, n_characters * len(pages) // sum(map(len, pages)))
        return [pages[number % len(pages)] for number in range(n_pages)]

    texts = as_much_as(arguments.characters)
    same = agreement(as_much_as(min(arguments.characters, _CHARACTERS_ON_THE_CPU)), device)
    print(f"{same:.2f}% of names are as on the CPU in float32 (at least 99.8)")
    print("| Processes | auto | bert-base | Ratio |\n|---|---|---|---|")
    for n_processes in arguments.processes:
        ours, peer = rates(texts, device, n_processes)
        print(f"| {n_processes} | {ours:,.0f} | {peer:,.0f} | {ours / peer:.2f} |")
    print("In characters a second.")
    fell_back = device == "cpu" or falls_back_without_memory("\n".join(citations(rng, 200)), device)
    print(f"out of memory ends in CogNN: {'not tried' if device == 'cpu' else fell_back}")
    return int(same < 99.8 or ours < 3 * peer or not fell_back)


if __name__ == "__main__":
    sys.exit(main())
