// He et al.'s tagger with the domain adversary of Marzinotto et al. 2019, section 6.
// docs/configs.md describes the arguments.
local data = import 'lib/data.libsonnet';
local he2017 = import 'he2017.jsonnet';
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
  unlabelled=null,
  domains=null,
  clusters=null,
  head='cnn',
  max_lambda=1.0,
)
  he2017(train, dev, epochs, format, language, reader, vectors, layers, hidden, recipe)
  + training.adversary(unlabelled, domains, clusters, head, max_lambda)
