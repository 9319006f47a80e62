// Yang et al.'s baseline Liu15: a shared encoder, and an output layer for each domain.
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
  source_epochs=std.floor(epochs / 2),
)
  source_labeler(train, dev, epochs, format, language, reader, vectors, layers, hidden, feature_source)
  + data.unlabelled(data.required(unlabelled))
  + {
    model+: { roles+: { type: 'per_domain' } },
    trainer+: { callbacks+: [{ type: 'self_labelling', source_epochs: source_epochs }] },
  }
