// The shipped model `small`. docs/models.md has the commands that rebuild it.
local transformer = import '../transformer.jsonnet';
local training = import '../lib/training.libsonnet';

function(ewt='data/ewt', propbank='data/propbank', teacher='large', text='data/text', epochs=20, hidden=128, layers=2, rate=4e-4)
  transformer(
    train=[ewt + '/srl_jsonl/train', propbank + '/examples.jsonl'],
    dev=ewt + '/srl_jsonl/dev',
    epochs=epochs,
    format='srl_jsonl',
    reader={ frames: propbank },
    hidden=hidden,
    layers=layers,
    learning_rate=rate,
    teacher=teacher,
    unlabelled=text,
  )
  + training.long_run(batch_tokens=16000, spread={ taught: 4 })
