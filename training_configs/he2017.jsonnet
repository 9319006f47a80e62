// The deep highway LSTM of He et al. 2017.
// docs/configs.md describes the arguments.
local data = import 'lib/data.libsonnet';
local inputs = import 'lib/inputs.libsonnet';
local training = import 'lib/training.libsonnet';

function(
  train='fixtures/conll2005/train',
  dev=data.dev_for(train),
  epochs=8,
  format='conll2005',
  language='en',
  reader={},
  vectors=null,
  layers=8,
  hidden=300,
  recipe='fast',
)
  assert recipe == 'fast' || recipe == 'paper' : 'recipe must be "fast" or "paper"';
  local paper = recipe == 'paper';
  local word_dim = if paper then 100 else 200;
  local highway(input_size, hidden_size, num_layers) = {
    type: 'highway_rnn',
    input_size: input_size,
    hidden_size: hidden_size,
    num_layers: num_layers,
    recurrent_dropout: 0.1,
    transform_bias: if paper then 0 else -2,
  };

  data.corpus(format, train, dev, language, reader, 'spans', batch_tokens=1400)
  + inputs.word_vectors(inputs.source(vectors, language), word_dim)
  + training.trainer(epochs, learning_rate=0.0009)
  + {
    model+: {
      dropout: if paper then 0 else 0.15,
      conditioning: { type: 'indicator', embedding_dim: 100 },
      encoder: highway(word_dim + 100, hidden, layers),
      detector: { encoder: highway(word_dim, 100, 2) },
    },
  }
  + if !paper then {} else {
    vocabulary: { type: 'fitted' },
    // About 80 propositions of 30 tokens.
    data_loader: { batch_sampler: { type: 'proposition_tokens', max_tokens: 2400 } },
    trainer+: {
      optimizer: { type: 'adadelta', rho: 0.95, eps: 1e-6 },
      learning_rate_scheduler: null,
    },
  }
