// The shipped model `small`: `untaught`, trained further on the corpora and on a teacher's labels.
// docs/models.md has the commands that rebuild it.
local data = import '../lib/data.libsonnet';
local untaught = import 'untaught.jsonnet';

function(
  ewt='data/ewt',
  propbank='data/propbank',
  text='data/text',
  sentences=70000,
  teacher='runs/models/large',
  start='runs/models/untaught',
  epochs=3,
)
  untaught(ewt, propbank, epochs, learning_rate=3e-4)
  + data.taught(teacher, text)
  + {
    dataset_reader+: { max_unlabelled: sentences },
    data_loader+: { batch_sampler+: { max_tokens: 3000 } },
    vocabulary: { type: 'fitted', extends: start },
    model+: { pretrained_file: start, scaffold: null },
  }
