// The deep highway LSTM of He et al. 2017. docs/configs.md describes the arguments.
local parts = import 'lib/parts.libsonnet';

function(
  train='fixtures/conll2005/train',
  dev='fixtures/conll2005/dev',
  epochs=8,
  format='conll2005',
  language='en',
  vectors='sentence-transformers/all-MiniLM-L6-v2',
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

  parts.data(format, train, dev, batch_tokens=800, language=language)
  + parts.word_vectors(parts.vectors(vectors), word_dim)
  + parts.trainer(epochs, learning_rate=0.002)
  + {
    model+: {
      type: 'adversarial_tagger',
      dropout: if paper then 0 else 0.1,
      conditioning: { type: 'indicator', embedding_dim: 100 },
      encoder: highway(word_dim + 100, hidden, layers),
      detector: { encoder: highway(word_dim, 100, 2) },
      senses: {},
    },
  }
  + if !paper then {} else {
    vocabulary: { type: 'fitted' },
    // About 80 propositions of CoNLL-2005.
    data_loader: { batch_sampler: { type: 'proposition_tokens', max_tokens: 2400 } },
    trainer+: {
      optimizer: { type: 'adadelta', rho: 0.95, eps: 1e-6 },
      learning_rate_scheduler: null,
    },
  }
