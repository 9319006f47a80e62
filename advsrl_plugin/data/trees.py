"""What a sentence's constituency tree says about each word."""

from collections.abc import Sequence

from advsrl.annotation import Argument, Sentence
from advsrl.errors import InputError
from advsrl.formats.brackets import parse_brackets

EDGES = ("tag_syntax_labels", "opened_syntax_labels", "closed_syntax_labels")
RELATIONS = ("sister_syntax_labels", "joint_syntax_labels")
"""The vocabulary's namespaces for the columns of `Tree.edges` and of `Tree.relations`."""


class Tree:
    """From the features `parse`, in Start-End brackets, and `pos`. Columns have a value a word."""

    def __init__(self, sentence: Sentence) -> None:
        def error(cause: str, word: int) -> InputError:
            way_out = 'To train without trees, set the vocabulary\'s "syntax" to false'
            return InputError(f"word {word + 1}: {cause}. {way_out}", sentence.place)

        length = len(sentence.words)
        self._tags: Sequence[str] = sentence.features.get("pos") or ["_"] * length
        self._phrases = parse_brackets(sentence.features["parse"], "in the parse", error)
        # The phrases that start and that end with each word, widest first, but for the root.
        self._opened: list[list[Argument]] = [[] for _ in range(length)]
        self._closed: list[list[Argument]] = [[] for _ in range(length)]
        for phrase in self._phrases:
            if phrase.end - phrase.start < length:
                self._opened[phrase.start].append(phrase)
                self._closed[phrase.end - 1].append(phrase)

    @classmethod
    def of(cls, sentence: Sentence) -> Tree | None:
        """Target text counts as unlabelled, whatever its file has."""
        blank = {"-", "_", "*"}.issuperset(sentence.features.get("parse", ()))
        return None if blank or sentence.is_target_text else cls(sentence)

    def edges(self) -> list[Sequence[str]]:
        """A word's tag, the two widest phrases that start with it, and the two that end with it."""
        sides = (self._opened, self._closed)
        names = ([" ".join(p.role for p in found[:2]) or "_" for found in side] for side in sides)
        return [self._tags, *names]

    def far_ends(self) -> list[list[int]]:
        """The other end of the widest phrase that starts with a word, and that ends with it."""
        return [
            [found[0].end - 1 if found else word for word, found in enumerate(self._opened)],
            [found[0].start if found else word for word, found in enumerate(self._closed)],
        ]

    def relations(self, predicate: int) -> list[Sequence[str]]:
        """A word's BIO tag in the widest phrase that lacks the predicate; and the narrowest phrase
        that has both, with its height above the predicate, where verb phrases do not count.

        The former are the candidate arguments of Xue and Palmer 2004.
        """
        sisters = ["B-" + tag for tag in self._tags]
        above = []
        for phrase in reversed(self._phrases):
            if phrase.start <= predicate < phrase.end:
                above.append(phrase)
            else:
                inside = ["I-" + phrase.role] * (phrase.end - phrase.start - 1)
                sisters[phrase.start : phrase.end] = ["B-" + phrase.role, *inside]
        joints = ["_"] * len(sisters)
        height = sum(phrase.role != "VP" for phrase in above)
        for phrase in reversed(above):
            height -= phrase.role != "VP"
            joint = f"{phrase.role} {min(height, 3)}"
            joints[phrase.start : phrase.end] = [joint] * (phrase.end - phrase.start)
        return [sisters, joints]


def count_labels(sentence: Sentence, counter: dict[str, dict[str, int]]) -> None:
    """Adds the labels of the sentence's tree, if it has one, to a vocabulary to be."""
    if tree := Tree.of(sentence):
        columns = list(zip(EDGES, tree.edges(), strict=True))
        for predicate in sentence.predicates or ():
            columns += zip(RELATIONS, tree.relations(predicate.position), strict=True)
        for namespace, column in columns:
            for label in set(column):
                counter[namespace][label] += 1
