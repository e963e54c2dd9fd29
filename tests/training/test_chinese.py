from random import Random

import pytest
from tokenizers import Tokenizer, models
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from namerec_core.cli.main import main
from namerec_core.errors import UsageError
from namerec_core.names.entities import Entity, EntitySentence
from namerec_core.training.chinese.made_up import MadeUpChinese
from namerec_core.training.chinese.pretrained import dictionary
from namerec_core.training.corpora.characters import read_character_columns
from namerec_core.training.recipe import Recipe
from tests.support.crawls import write

BMES = "王 B-PER\n小 M-PER\n明 E-PER\n李 S-PER\n在 O\n北 B-LOC\n京 E-LOC\n\n"
SENTENCE = EntitySentence("王小明李在北京", [Entity(0, 3, "PER"), Entity(3, 4, "PER"), Entity(5, 7, "LOC")])


@pytest.mark.parametrize(
    "content",
    [
        BMES,
        "王\tB-PER\n小\tI-PER\n明\tI-PER\n李\tB-PER\n在\tO\n北\tB-LOC\n京\tI-LOC",
        BMES.replace(" ", "0\t"),
        ("\n" + BMES.lower()).replace("\n", "\r\n").encode("utf-8-sig"),
    ],
)
def test_bmes_and_bio_files_give_the_same_entities(tmp_path, content):
    assert read_character_columns(write(tmp_path / "corpus", content)) == [SENTENCE]


def test_a_wrong_row_is_named(tmp_path):
    with pytest.raises(UsageError, match="line 9: expected a character and a tag"):
        read_character_columns(write(tmp_path / "corpus", BMES + "王 PER"))


def test_made_up_pages_have_names_that_start_and_end_with_a_character():
    made_up, rng = MadeUpChinese([SENTENCE], dictionary()), Random(0)
    pages = [made_up.page(rng) for _ in range(300)]
    names = [page.text[start:end] for page in pages for start, end, *_ in page.entities]
    assert len(names) > 300
    assert all(name[0].isalpha() and name[-1].isalpha() for name in names)
    assert not any("{" in page.text for page in pages)


def test_a_transcribed_name_is_swapped_for_halves_of_two():
    sentence = EntitySentence("克林顿和布莱尔说", [Entity(0, 3, "PER"), Entity(4, 7, "PER")])
    made_up, rng = MadeUpChinese([sentence], dictionary()), Random(0)
    swapped = [made_up.swapped(sentence, rng) for _ in range(30)]
    assert {"克莱尔", "布林顿"} <= {one.text[start:end] for one in swapped for start, end, *_ in one.entities}


def test_swapping_people_leaves_other_entities_as_they_are():
    swapped = MadeUpChinese([SENTENCE], dictionary()).swapped(SENTENCE, Random(0))
    [person, _, place] = [(swapped.text[start:end], kind) for start, end, kind, _ in swapped.entities]
    assert person[0] != "王小明"
    assert (person[1], place) == ("PER", ("北京", "LOC"))


def test_neighbouring_examples_are_set_aside_together(tmp_path):
    stages = [{"epochs": 1, "learning_rate": 1}]
    recipe = Recipe(architecture="lattice", pretrained="", train="corpus", set_aside_run=3, stages=stages)
    train, dev = recipe.read_splits(tmp_path, lambda _: list(range(100)))
    assert dev[:6] == [0, 1, 2, 18, 19, 20]
    assert sorted(train + dev) == list(range(100))


@pytest.mark.parametrize(("lexicon", "n_bigram_buckets"), [("true", 0), ("false", 50)])
def test_training_learns_every_entity_type_of_a_character_file(tmp_path, capsys, lexicon, n_bigram_buckets):
    pieces = ["[UNK]", "[CLS]", "[SEP]", "[unused1]", *SENTENCE.text]
    tokenizer = Tokenizer(models.WordPiece({piece: i for i, piece in enumerate(pieces)}, unk_token="[UNK]"))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(tmp_path / "bert")
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1, "num_hidden_layers": 1}
    BertModel(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(tmp_path / "bert")
    corpus, bundle = write(tmp_path / "corpus", BMES * 30), str(tmp_path / "bundle")
    recipe = f"""
        architecture = "lattice"
        pretrained = "{tmp_path / "bert"}"
        train = "{corpus}"
        lexicon = {lexicon}
        word_vectors = true
        stages = [{{ epochs = 4, patience = 4, learning_rate = 0.05, batch_tokens = 14 }}]
        [model]
        character_width = 6
        word_width = 4
        hidden_width = 16
        dropout = 0.0
        n_bigram_buckets = {n_bigram_buckets}
    """
    assert main(["train", str(write(tmp_path / "recipe.toml", recipe)), "--out", bundle]) == 0
    assert main(["evaluate", str(corpus), "--model", bundle]) == 0
    lines = list(map(str.split, capsys.readouterr().out.splitlines()))
    assert all([level, "100.00", "100.00", "100.00"] in lines for level in ("name", "LOC", "PER"))
