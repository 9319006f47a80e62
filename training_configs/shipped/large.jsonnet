// The shipped model `large`. docs/models.md has the commands that rebuild it.
local transformer = import '../transformer.jsonnet';
local training = import '../lib/training.libsonnet';

function(ewt='data/ewt', propbank='data/propbank', epochs=10, hidden=160, layers=2, rate=6e-4)
  transformer(
    train=[ewt + '/srl_jsonl/train', propbank + '/examples.jsonl'],
    dev=ewt + '/srl_jsonl/dev',
    epochs=epochs,
    format='srl_jsonl',
    reader={ frames: propbank },
    model_name='FacebookAI/roberta-large',
    hidden=hidden,
    layers=layers,
    adapters=16,
    learning_rate=rate,
  )
  + training.long_run(batch_tokens=5000, spread={ frame_examples: 2 })
