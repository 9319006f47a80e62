// A pretrained transformer once a sentence, and a small BiLSTM once a predicate.
// docs/configs.md describes the arguments.
local data = import 'lib/data.libsonnet';
local inputs = import 'lib/inputs.libsonnet';
local robust = import 'lib/robust.libsonnet';
local training = import 'lib/training.libsonnet';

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
  adapters=null,
  teacher=null,
  unlabelled=null,
)
  assert task == null || task == data.task(format, task) : 'the format %s does not hold %s' % [format, task];
  local name = if model_name != null then model_name else inputs.small_model(language);
  local rate =
    if learning_rate != null then learning_rate
    else if adapters != null then 5e-4
    else if std.length(std.findSubstr('MiniLM', name)) > 0 then 2e-4
    else 5e-5;

  data.corpus(format, train, dev, language, reader, if task == null then 'spans' else task, batch_tokens=1400)
  + inputs.transformer(name, transformer_layers, adapters)
  + training.trainer(epochs, learning_rate=0.002, transformer_rate=rate)
  + {
    model+: {
      dropout: 0.1,
      conditioning: { type: 'modulation', output_dim: 2 * hidden },
      encoder: { type: 'residual_lstm', hidden_size: hidden, num_layers: layers, dropout: 0.1 },
      detector: {},
      senses: { hidden_dim: 128, kinds: true },
      head_words: self.task != 'dependencies',
    },
  }
  + robust.recipe()
  + data.taught(teacher, unlabelled)
