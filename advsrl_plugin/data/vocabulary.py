"""The vocabulary that also fits indexers."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from allennlp.common.checks import ConfigurationError
from allennlp.data import Instance, Vocabulary
from allennlp.data.fields import TextField
from allennlp.models.archival import extracted_archive

from advsrl.formats.frame_files import read_facts
from advsrl.roles import long_role
from advsrl_plugin.data import attachments
from advsrl_plugin.data.indexers.fitted import FittedIndexer
from advsrl_plugin.data.namespaces import TAGS, count_facts, labels
from advsrl_plugin.data.sentence_field import SentenceField
from advsrl_plugin.data.trees import count_labels


@Vocabulary.register("fitted", constructor="fit")
class FittedVocabulary(Vocabulary):
    """Counts tokens as usual, then fits each `FittedIndexer` on the sentences of its field.

    This is the one place that sees all training sentences exactly once, in distributed training
    too. Neither ids nor clusters depend on the order in which the sentences arrive.

    With `extends`, a `model.tar.gz`, that model's ids and fitted indexers stay, and new words and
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
        vocab = cls(
            counter={name: dict(sorted(counts.items())) for name, counts in counter.items()},
            min_count=min_count or {},
            non_padded_namespaces=attachments.NON_PADDED_NAMESPACES,
        )
        if extends:
            with extracted_archive(extends) as folder:
                extended = cls.from_files(Path(folder, "vocabulary"))
            _require_one_spelling(labels(extended, TAGS), labels(vocab, TAGS))
            extended.extend_from_vocab(vocab)
            return extended
        for key, indexer in indexers.items():
            indexer.fit(sorted(sentences[key]), vocab)
        return vocab


def _require_one_spelling(old_tags: list[str], new_tags: list[str]) -> None:
    known = {long_role(tag[2:]): tag[2:] for tag in old_tags}
    for role in (tag[2:] for tag in new_tags if tag not in old_tags):
        if known.get(long_role(role), role) != role:
            spelling = known[long_role(role)]
            raise ConfigurationError(
                f"The data has the role {role}; the archive spells it {spelling}."
            )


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
