// The transformer model, trained to hold up on text unlike its training data.
// docs/configs.md describes the arguments.
local robust = import 'lib/robust.libsonnet';
local training = import 'lib/training.libsonnet';
local transformer = import 'transformer.jsonnet';

function(
  train='fixtures/conll2005/train',
  dev='fixtures/conll2005/dev',
  epochs=5,
  format='conll2005',
  language='en',
  reader={},
  model_name=null,
  layers=2,
  hidden=128,
  transformer_layers=null,
  learning_rate=null,
  task='spans',
  unlabelled=null,
  domains=null,
  clusters=null,
  head=null,
  max_lambda=null,
)
  transformer(
    train, dev, epochs, format, language, reader, model_name, layers, hidden, transformer_layers,
    learning_rate, task
  )
  + (
    // Any of the adversary's arguments asks for it, and it then has the target text to itself.
    if [domains, clusters, head, max_lambda] == [null, null, null, null] then robust.recipe(unlabelled)
    else
      local or(value, default) = if value == null then default else value;
      robust.recipe()
      + training.adversary(unlabelled, domains, or(clusters, 5), or(head, 'cnn'), or(max_lambda, 1.0))
  )
