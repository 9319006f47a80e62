// The biGRU with the adversarial classifier of Marzinotto et al. 2019, section 3.3.
// docs/configs.md describes the arguments.
local bigru = import 'bigru.jsonnet';
local data = import 'lib/data.libsonnet';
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
  unlabelled=null,
  domains=null,
  clusters=null,
  head='cnn',
  max_lambda=1.0,
)
  bigru(train, dev, epochs, format, language, reader, vectors, layers, hidden, feature_source, features)
  + training.adversary(unlabelled, domains, clusters, head, max_lambda)
