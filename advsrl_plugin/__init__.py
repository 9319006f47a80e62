"""Semantic role labelling that holds up on text unlike its training data, for AllenNLP."""

from advsrl_plugin import _requirements  # noqa: F401 (first, to say what is missing)

# isort: split
from advsrl.annotation import Argument, Predicate, Sentence
from advsrl.decoding import Constraints
from advsrl.errors import InputError
from advsrl.formats import FORMATS
from advsrl_plugin.callbacks.adversary_schedule import AdversarySchedule
from advsrl_plugin.callbacks.best_delta import BestDelta
from advsrl_plugin.callbacks.calibrate import Calibrate
from advsrl_plugin.callbacks.discriminator_step import DiscriminatorStep
from advsrl_plugin.callbacks.reseed import Reseed
from advsrl_plugin.callbacks.self_labelling import SelfLabelling
from advsrl_plugin.checked_training import CheckedTraining
from advsrl_plugin.checkpoints import LastWholeCheckpointer
from advsrl_plugin.commands.compare import SrlCompare
from advsrl_plugin.commands.convert import SrlConvert
from advsrl_plugin.commands.corpus import SrlCorpus
from advsrl_plugin.commands.export import SrlArchive, SrlExport
from advsrl_plugin.commands.finetune import SrlFinetune
from advsrl_plugin.commands.report import SrlReport
from advsrl_plugin.commands.score import SrlScore
from advsrl_plugin.commands.view import SrlView
from advsrl_plugin.data import readers
from advsrl_plugin.data.indexers.clusters import DomainClusterIndexer, cluster_labels
from advsrl_plugin.data.indexers.features import FeatureIndexer
from advsrl_plugin.data.indexers.word_pieces import WordPieceIndexer
from advsrl_plugin.data.indexers.word_vectors import WordVectorIndexer
from advsrl_plugin.data.loader import SamplerOrSizeLoader
from advsrl_plugin.data.sampler import PropositionTokenSampler
from advsrl_plugin.data.sentence_reader import SentenceReader
from advsrl_plugin.data.vocabulary import FittedVocabulary
from advsrl_plugin.guard import guard_this_process
from advsrl_plugin.models.adversarial_tagger import AdversarialTagger
from advsrl_plugin.models.sequence_tagger import AdversarialSequenceTagger
from advsrl_plugin.modules.adversary import DomainAdversary
from advsrl_plugin.modules.decoder import ConstrainedDecoder
from advsrl_plugin.modules.domain_heads import DomainHead
from advsrl_plugin.modules.domain_role_tagger import DomainRoleTagger
from advsrl_plugin.modules.gradient_reversal import reverse_gradient
from advsrl_plugin.modules.highway import HighwayRnn
from advsrl_plugin.modules.residual_lstm import ResidualLstm
from advsrl_plugin.modules.transformer import TransformerWordEmbedder
from advsrl_plugin.modules.vector_embedder import WordVectorEmbedder
from advsrl_plugin.predictors.constrained_srl import ConstrainedSrlPredictor

__all__ = [
    "FORMATS",
    "AdversarialSequenceTagger",
    "AdversarialTagger",
    "AdversarySchedule",
    "Argument",
    "BestDelta",
    "Calibrate",
    "CheckedTraining",
    "ConstrainedDecoder",
    "ConstrainedSrlPredictor",
    "Constraints",
    "DiscriminatorStep",
    "DomainAdversary",
    "DomainClusterIndexer",
    "DomainHead",
    "DomainRoleTagger",
    "FeatureIndexer",
    "FittedVocabulary",
    "HighwayRnn",
    "InputError",
    "LastWholeCheckpointer",
    "Predicate",
    "PropositionTokenSampler",
    "Reseed",
    "ResidualLstm",
    "SamplerOrSizeLoader",
    "SelfLabelling",
    "Sentence",
    "SentenceReader",
    "SrlArchive",
    "SrlCompare",
    "SrlConvert",
    "SrlCorpus",
    "SrlExport",
    "SrlFinetune",
    "SrlReport",
    "SrlScore",
    "SrlView",
    "TransformerWordEmbedder",
    "WordPieceIndexer",
    "WordVectorEmbedder",
    "WordVectorIndexer",
    "cluster_labels",
    "readers",
    "reverse_gradient",
]

guard_this_process()
