// Yang et al.'s baseline Kim16: Liu15, with a private encoder for each domain as well.
// docs/configs.md describes the arguments.
local data = import 'lib/data.libsonnet';
local liu2015 = import 'liu2015.jsonnet';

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
  liu2015(
    train, dev, epochs, format, language, reader, vectors, layers, hidden, feature_source,
    unlabelled, source_epochs
  )
  + { model+: { local shared = self.encoder, roles+: { private_encoder: shared } } }
