"""Prose by a language model. A small model needs far more running text than the corpora have."""

import re
from collections.abc import Sequence
from random import Random

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from namerec_core.inference.devices import choose_dtype

_PROMPT_TOKENS = (0, 4, 12)
_NEW_TOKENS, _BATCH_SIZE, _SAMPLES_PER_TEXT = 112, 4096, 3
_CAPITAL_IN_SENTENCE = re.compile(r"[a-z,] ([A-Z]\w+)")


def write_prose(writer: str, lines: Sequence[str], n_samples: int, device: torch.device, rng: Random) -> list[str]:
    """The writer starts from nothing, or from a line's first words. The samples with most proper nouns are kept."""
    tokenizer = AutoTokenizer.from_pretrained(writer)
    model = AutoModelForCausalLM.from_pretrained(writer, dtype=choose_dtype("auto", device))
    model, end = model.to(device), tokenizer.eos_token_id
    openings = [ids for ids in tokenizer([line[:200] for line in lines]).input_ids if len(ids) >= max(_PROMPT_TOKENS)]
    torch.manual_seed(rng.getrandbits(32))
    samples: list[str] = []
    for number, start in enumerate(range(0, n_samples, _BATCH_SIZE)):
        length = _PROMPT_TOKENS[number % len(_PROMPT_TOKENS)]
        drawn = rng.choices(openings, k=min(_BATCH_SIZE, n_samples - start))
        prompts = torch.tensor([[end, *ids[:length]] for ids in drawn], device=device)
        written = model.generate(
            prompts,
            attention_mask=torch.ones_like(prompts),
            max_new_tokens=_NEW_TOKENS,
            do_sample=True,
            top_k=200,
            pad_token_id=end,
        )
        samples += tokenizer.batch_decode(written.tolist(), skip_special_tokens=True)
    samples.sort(key=lambda sample: len(set(_CAPITAL_IN_SENTENCE.findall(sample))))
    # The last word is often cut short.
    kept = [sample.strip().rpartition(" ")[0] for sample in samples[len(samples) // 3 :]]
    rng.shuffle(kept)
    return ["\n".join(kept[start : start + _SAMPLES_PER_TEXT]) for start in range(0, len(kept), _SAMPLES_PER_TEXT)]
