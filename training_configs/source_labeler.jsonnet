// The BiLSTM of Yang et al. 2019, sections 3.2 to 3.4, with the sizes of section 4.1.
// docs/configs.md describes the arguments.
local data = import 'lib/data.libsonnet';
local inputs = import 'lib/inputs.libsonnet';
local training = import 'lib/training.libsonnet';

function(
  train='fixtures/conll2009/train',
  dev=data.dev_for(train),
  epochs=4,
  format='conll2009',
  language='en',
  reader={},
  vectors=null,
  layers=2,
  hidden=256,
  feature_source='lookup',
)
  local features = { lemma: 100, pos: 64 };
  local word_dim = 100 + 100 + inputs.width(features);
  local bilstm(input_size, hidden_size, num_layers) = {
    type: 'highway_rnn',
    cell: 'plain_lstm',
    bidirectional: true,
    input_size: input_size,
    hidden_size: hidden_size,
    num_layers: num_layers,
    recurrent_dropout: 0.1,
  };

  // 800 tokens are about 32 propositions.
  data.corpus(format, train, dev, language, reader, 'dependencies', batch_tokens=800)
  + inputs.word_embeddings(100)
  + inputs.word_vectors(inputs.source(vectors, language), 100)
  + inputs.features(features, feature_source)
  + training.trainer(epochs, learning_rate=0.002)
  + {
    model+: {
      dropout: 0.1,
      conditioning: { type: 'indicator', embedding_dim: 32 },
      encoder: bilstm(word_dim + 32, hidden, layers),
      detector: { encoder: bilstm(word_dim, 64, 1) },
    },
  }
