"""Word embeddings from pretrained vectors."""

import torch
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from torch import Tensor, nn

from advsrl_plugin.data.vector_sources import VectorSource


@TokenEmbedder.register("word_vectors")
class WordVectorEmbedder(TokenEmbedder):
    """Embeds what the `word_vectors` indexer gives.

    # Parameters

    embedding_dim : Vectors of another width are normalised and projected to this one.
    trainable : Fine-tunes the words in `namespace`, each by an offset that starts at zero. Other
        words keep their pretrained vector.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        vectors: VectorSource,
        embedding_dim: int,
        trainable: bool = True,
        namespace: str = "tokens",
    ) -> None:
        super().__init__()
        self._embedding_dim = embedding_dim
        self._unknown = vocab.get_token_index(vocab._oov_token, namespace)
        width = vectors.table(vocab).dim
        self.projection: nn.Module = nn.Identity()
        if width != embedding_dim:
            self.projection = nn.Sequential(
                nn.LayerNorm(width, eps=1e-12, elementwise_affine=False),
                nn.Linear(width, embedding_dim),
            )
        self.offsets = None
        if trainable:
            self.offsets = nn.Embedding.from_pretrained(
                torch.zeros(vocab.get_vocab_size(namespace), embedding_dim),
                freeze=False,
                padding_idx=self._unknown,
            )

    def get_output_dim(self) -> int:
        return self._embedding_dim

    def forward(self, ids: Tensor, vectors: Tensor) -> Tensor:
        embedded = self.projection(vectors)
        return embedded if self.offsets is None else embedded + self.offsets(ids)
