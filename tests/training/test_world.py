import gzip
import json
import tarfile
from random import Random

import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from namerec_core.models.inputs import INSIDE_TOKEN
from namerec_core.models.multilingual.vocabulary import MultilingualVocabulary, pruned
from namerec_core.names.labelling import name_at, word_classes
from namerec_core.names.matching import word_forms
from namerec_core.names.tokens import tokenize
from namerec_core.training.corpora.bibliographies import Person
from namerec_core.training.corpora.world_prose import read_world_prose
from namerec_core.training.world.made_up import WorldPages
from namerec_core.training.world.people import people_of


# Japanese differs only in its people, whose dictionary takes too long to load.
@pytest.mark.parametrize("language", ["ko", "ru", "uk", "de", "fr", "es", "pt"])
def test_the_labels_of_a_made_up_page_give_its_names_back(language):
    pages, rng = WorldPages(people_of(language, [Person(("Jane",), ("Doe",))]), ["A line"]), Random(0)
    n_names = 0
    for page in (pages.page(rng) for _ in range(60)):
        assert "{" not in page.text
        tokens = tokenize(page.text)
        forms = word_classes(tokens, page.names).form
        for name, words in zip(page.names, word_forms(tokens, page.names), strict=True):
            found = name_at(tokens, min(words), forms[list(words)].tolist(), 1, None)
            assert found.text.rstrip(".") == name.text.rstrip(".")
            assert found.last_name.rstrip(".") == name.last_name.rstrip(".") if name.last_name else not found.last_name
            n_names += 1
    assert n_names > 100


def test_a_pruned_vocabulary_gives_each_character_the_piece_that_it_is_in():
    pieces = [
        "<s>",
        "<pad>",
        "</s>",
        "<unk>",
        "▁",
        "▁ฟิสิกส์",
        "研究",
        "我们",
        "室",
        "研",
        "究",
        "▁Jane",
        "▁교수",
        "교",
        "수",
    ]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 3, False))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer, kept = pruned(tokenizer)
    assert {pieces[number] for number in set(range(len(pieces))) - set(kept)} == {"▁ฟิสิกส์", "我们"}
    passage = MultilingualVocabulary(tokenizer).encode(tokenize("研究室 Jane 교수"))
    assert [pieces[kept[piece]] for piece in passage.pieces] == ["研究", "研究", "室", "▁Jane", "▁교수", "▁교수"]
    assert (passage.spacings == INSIDE_TOKEN).tolist() == [False, True, False, False, False, True]


def test_each_corpus_of_prose_gives_its_persons(tmp_path):
    def write(path, text):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_bytes(gzip.compress(text.encode()) if path.endswith(".gz") else text.encode())

    entities = [{"span": [0, 2], "type": "地名"}, {"span": [3, 5], "type": "人名"}]
    write("ja-wikipedia/ner.json.gz", json.dumps([{"text": "京都の森川です。", "entities": entities}] * 5))
    write("klue-ner/klue-ner-v1.1_dev.tsv.gz", "## id\ttext\n또\tO\n \tO\n박\tB-PS\n준\tI-PS\n은\tO\n\n" * 5)
    write("uner/pt_bosque-ud-train.iob2.gz", "1\tAna\tB-PER\t-\t-\n2\tlê\tO\t-\t-\n")
    write("book/1.txt", "Пишет Лыкова Ольга")
    write("book/1.spans", "7 surname 6 6 1 1\n8 name 13 5 2 1\n9 job 0 5 0 1\n")
    write("book/1.objects", "1 Person 8 7 9 # Ольга Лыкова\n")
    (tmp_path / "factrueval").mkdir()
    with tarfile.open(tmp_path / "factrueval/devset.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "book", "book")

    corpora = read_world_prose(tmp_path, held_out=False)
    found = {
        key: [one.text[n.start_char : n.end_char] for one in texts for n in one.names] for key, texts in corpora.items()
    }
    assert found == {"ja": ["森川"], "ko": ["박준"], "ru": ["Лыкова Ольга"], "pt": ["Ana"]}
    assert corpora["ru"][0].names[0].parts == ("Ольга", None, "Лыкова")
