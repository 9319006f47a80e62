// The frame parser of Marzinotto et al. 2019, section 3.1.
// docs/configs.md describes the arguments.
local data = import 'lib/data.libsonnet';
local inputs = import 'lib/inputs.libsonnet';
local training = import 'lib/training.libsonnet';

function(
  train='fixtures/framenet/train',
  dev=data.dev_for(train),
  epochs=8,
  format='framenet',
  language='en',
  reader={},
  vectors=null,
  layers=4,
  hidden=128,
  feature_source='lookup',
  features=null,
)
  local surface = { case: 8, prefix: 16, suffix: 24 };
  local linguistic =
    if features != null then features
    else if feature_source == 'lookup' then { lemma: 16, pos: 16 }
    else { lemma: 16, pos: 16, morph: 16, deprel: 16 };
  local word_dim = 200 + inputs.width(surface + linguistic);
  local bigru(input_size, hidden_size, num_layers) = {
    type: 'highway_rnn',
    cell: 'gru',
    bidirectional: true,
    input_size: input_size,
    hidden_size: hidden_size,
    num_layers: num_layers,
    recurrent_dropout: 0.1,
    transform_bias: -1,
  };

  data.corpus(format, train, dev, language, reader, 'frames', batch_tokens=1000)
  + inputs.word_vectors(inputs.source(vectors, language), 200)
  + inputs.features(surface)
  + inputs.features(linguistic, feature_source)
  + training.trainer(epochs, learning_rate=0.001)
  + {
    model+: {
      dropout: 0.2,
      conditioning: { type: 'distance', embedding_dim: 32, target_dim: 64 },
      encoder: bigru(word_dim + 32 + 64, hidden, layers),
      detector: { encoder: bigru(word_dim, 64, 1) },
    },
  }
