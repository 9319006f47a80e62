// The adversarial domain adaptation network of Yang et al. 2019, section 3.5.
// docs/configs.md describes the arguments.
local data = import 'lib/data.libsonnet';
local source_labeler = import 'source_labeler.jsonnet';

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
  unlabelled=data.fixture_text(train),
  max_lambda=1.0,
)
  source_labeler(train, dev, epochs, format, language, reader, vectors, layers, hidden, feature_source)
  + data.unlabelled(data.required(unlabelled))
  + {
    model+: {
      domains: 'source_target',
      initializer: { regexes: [['adversary', { type: 'zero' }]] },
      adversary: {
        head: { type: 'per_token', hidden_dim: 0 },
        fixed_head: true,
        schedule: 'constant',
        max_lambda: max_lambda,
      },
    },
    trainer+: {
      // Adam's steps do not shrink as the two sides near their balance, so they would circle it.
      callbacks+: [{ type: 'discriminator_step', optimizer: { type: 'sgd', lr: 5e-5 } }],
    },
  }
