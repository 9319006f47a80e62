"""Semantic role labelling that holds up on text unlike its training data, for AllenNLP."""

from advsrl_plugin.annotation import Argument, Predicate, Sentence
from advsrl_plugin.callbacks.adversary_schedule import AdversarySchedule
from advsrl_plugin.commands.score import SrlScore
from advsrl_plugin.data.readers import Conll2005Reader, SrlJsonlReader
from advsrl_plugin.data.sampler import PropositionTokenSampler
from advsrl_plugin.data.vocabulary import FittedVocabulary
from advsrl_plugin.decoding import ConstrainedDecoder, Constraints
from advsrl_plugin.domains.cluster_indexer import DomainClusterIndexer, cluster_labels
from advsrl_plugin.domains.vector_indexer import WordVectorIndexer
from advsrl_plugin.errors import InputError
from advsrl_plugin.formats import FORMATS
from advsrl_plugin.models.adversarial_tagger import AdversarialTagger
from advsrl_plugin.modules.adversary import DomainAdversary
from advsrl_plugin.modules.domain_heads import DomainHead
from advsrl_plugin.modules.gradient_reversal import reverse_gradient
from advsrl_plugin.modules.highway import HighwayRnn
from advsrl_plugin.modules.vector_embedder import WordVectorEmbedder
from advsrl_plugin.predictors.constrained_srl import ConstrainedSrlPredictor

__all__ = [
    "FORMATS",
    "AdversarialTagger",
    "AdversarySchedule",
    "Argument",
    "Conll2005Reader",
    "ConstrainedDecoder",
    "ConstrainedSrlPredictor",
    "Constraints",
    "DomainAdversary",
    "DomainClusterIndexer",
    "DomainHead",
    "FittedVocabulary",
    "HighwayRnn",
    "InputError",
    "Predicate",
    "PropositionTokenSampler",
    "Sentence",
    "SrlJsonlReader",
    "SrlScore",
    "WordVectorEmbedder",
    "WordVectorIndexer",
    "cluster_labels",
    "reverse_gradient",
]
