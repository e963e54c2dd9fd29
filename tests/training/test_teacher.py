from random import Random

import torch
from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast

from namerec_core.training.synthetic.written import write_prose
from namerec_core.training.teacher import taught
from tests.support.crawls import publications
from tests.support.tiny_models import tiny_vocabulary


def test_the_teacher_labels_the_first_lines_of_a_page(recognizer):
    text = publications(0, 800)
    parts = taught(recognizer, [text, ""])
    assert len(parts) > 1
    assert text[:-1000].startswith("".join(part.text for part in parts))
    assert [len(part.names) for part in parts] == [3 * part.text.count("\n") for part in parts]


def test_the_writer_keeps_two_samples_in_three_and_is_seeded(tmp_path):
    vocabulary = tiny_vocabulary()
    PreTrainedTokenizerFast(tokenizer_object=vocabulary.tokenizer, eos_token="[SEP]").save_pretrained(tmp_path)
    GPT2LMHeadModel(GPT2Config(vocab_size=vocabulary.size, n_embd=8, n_layer=1, n_head=1)).save_pretrained(tmp_path)
    lines = ["Jane Doe wrote a b. " * 5, "too short"]
    first, again, other = (write_prose(str(tmp_path), lines, 9, torch.device("cpu"), Random(n)) for n in (0, 0, 1))
    assert [len(text.splitlines()) for text in first] == [3, 3]
    assert first == again != other
