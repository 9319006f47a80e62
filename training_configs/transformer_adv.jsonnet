// The transformer model with a domain adversary. With head='cnn' it is that of Marzinotto et al. 2019.
// docs/configs.md describes the arguments.
local data = import 'lib/data.libsonnet';
local training = import 'lib/training.libsonnet';
local transformer = import 'transformer.jsonnet';

function(
  train='fixtures/conll2005/train',
  dev=data.dev_for(train),
  epochs=5,
  format='conll2005',
  language='en',
  reader={},
  model_name=null,
  layers=2,
  hidden=128,
  transformer_layers=null,
  learning_rate=null,
  task=null,
  unlabelled=null,
  domains=null,
  clusters=null,
  head='least_squares',
  max_lambda=1.0,
  adapters=null,
  teacher=null,
)
  transformer(
    train, dev, epochs, format, language, reader, model_name, layers, hidden, transformer_layers,
    learning_rate, task, adapters, teacher, if teacher != null then unlabelled
  )
  + training.adversary(unlabelled, domains, clusters, head, max_lambda)
