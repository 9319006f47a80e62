"""The vocabulary that also fits indexers."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from allennlp.common.checks import ConfigurationError
from allennlp.data import Instance, Vocabulary
from allennlp.data.fields import TextField

from advsrl.bio import respelt
from advsrl.formats.frame_files import read_facts
from advsrl.roles import long_role, short_role
from advsrl_plugin.data import attachments
from advsrl_plugin.data.indexers.fitted import FittedIndexer
from advsrl_plugin.data.namespaces import TAGS, count_facts, labels
from advsrl_plugin.data.sentence_field import SentenceField
from advsrl_plugin.data.stored_vocabulary import vocabulary_of
from advsrl_plugin.data.trees import count_labels


@Vocabulary.register("fitted", constructor="fit")
class FittedVocabulary(Vocabulary):
    """Counts tokens as usual, then fits each `FittedIndexer` on the sentences of its field.

    This is the one place that sees all training sentences exactly once, in distributed training
    too. Neither ids nor clusters depend on the order in which the sentences arrive.

    With `extends`, a trained model, that model's ids and fitted indexers stay, and new words and
    labels are added. With `syntax`, it has the labels of the sentences' trees, for a scaffold.
    """

    @classmethod
    def fit(
        cls,
        instances: Iterable[Instance],
        min_count: dict[str, int] | None = None,
        extends: str | None = None,
        syntax: bool = False,
        serialization_dir: str | None = None,
    ) -> Vocabulary:
        if serialization_dir is not None:
            require_training_data_only(serialization_dir)
            if (saved := Path(serialization_dir, "vocabulary")).is_dir():  # after --recover
                return cls.from_files(saved)

        counter: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        indexers: dict[int, FittedIndexer] = {}
        sentences = defaultdict(list)
        frame_files: set[str] = set()
        for instance in instances:
            if isinstance(annotation := instance.fields.get("annotation"), SentenceField):
                frame_files.update(annotation.frame_files)
                if syntax:
                    count_labels(annotation.sentence, counter)
                if annotation.sentence.is_target_text:
                    # Words that only it has would let the adversary tell the domains apart by id.
                    annotation.count_vocab_items(counter)
                    continue
            instance.count_vocab_items(counter)
            for field in instance.fields.values():
                if isinstance(field, TextField):
                    words = [token.text or "" for token in field.tokens]
                    for indexer in field.token_indexers.values():
                        if isinstance(indexer, FittedIndexer):
                            indexers[id(indexer)] = indexer
                            sentences[id(indexer)].append(words)

        for path in frame_files:
            count_facts(read_facts(path), counter)
        extended = vocabulary_of(extends) if extends else None
        if TAGS in counter:
            counter[TAGS] = _in_one_spelling(
                counter[TAGS], labels(extended, TAGS) if extended else []
            )
        vocab = cls(
            counter={name: dict(sorted(counts.items())) for name, counts in counter.items()},
            min_count=min_count or {},
            non_padded_namespaces=attachments.NON_PADDED_NAMESPACES,
        )
        if extended:
            extended.extend_from_vocab(vocab)
            return extended
        for key, indexer in indexers.items():
            indexer.fit(sorted(sentences[key]), vocab)
        return vocab


def _in_one_spelling(tags: dict[str, int], known: list[str]) -> dict[str, int]:
    """Of `A0` and `ARG0`, the spelling that the `known` tags have, or else the commoner one."""
    deciding = dict.fromkeys(known, 1) or tags
    kept = {
        spell: sum(count for tag, count in deciding.items() if respelt(tag, spell) == tag)
        for spell in (short_role, long_role)
    }
    spell, merged = max(kept, key=kept.__getitem__), Counter[str]()
    for tag, count in tags.items():
        merged[respelt(tag, spell)] += count
    return merged


def require_training_data_only(serialization_dir: str) -> None:
    """Unless told otherwise, AllenNLP builds the vocabulary from validation and test data too."""
    config_file = Path(serialization_dir, "config.json")
    config = json.loads(config_file.read_text()) if config_file.exists() else {}
    held_out = config.get("validation_data_path") or config.get("test_data_path")
    fitted = config.get("vocabulary", {}).get("type") == "fitted"
    if fitted and held_out and not config.get("datasets_for_vocab_creation"):
        raise ConfigurationError(
            "Clusters and labels must come from training data alone: add "
            '"datasets_for_vocab_creation": ["train"] to the config.'
        )
