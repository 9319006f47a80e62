// What `genres`, `speech`, `french` and `teacher` share. `data` is a folder from make_shifts.py.
local transformer = import '../training_configs/transformer.jsonnet';
local transformer_adv = import '../training_configs/transformer_adv.jsonnet';
local lib = import 'lib.libsonnet';

// `--set` gives strings.
local number(value) = if std.isString(value) then std.parseJson(value) else value;

function(data, task, model_name, steps, epochs, transformer_layers=null) {
  local file(name) = '%s/%s.jsonl' % [data, name],
  local source = file('source_train'),
  local target = file('target_train'),
  local config(make, train=source, teacher=null, unlabelled=null) =
    make(
      train,
      file('source_dev'),
      number(epochs),
      'srl_jsonl',
      task=task,
      model_name=model_name,
      transformer_layers=number(transformer_layers),
      teacher=teacher,
      unlabelled=unlabelled,
    )
    // Every variant takes as many steps, however much data it has.
    + { data_loader+: { batches_per_epoch: std.ceil(number(steps) / number(epochs)) } },
  local experiment(variants, baseline, seeds) = {
    variants: lib.trimmed(variants, learning_rate=null),
    baseline: baseline,
    tests: { source: file('source_test'), target: file('target_test') },
    seeds: number(seeds),
  },

  methods(teacher, seeds):: experiment({
    baseline: config(transformer),
    adversary: config(transformer_adv, unlabelled=target),
    [if teacher != null then 'taught']: config(transformer, teacher=teacher, unlabelled=target),
    gold: config(transformer, train=[source, target]),
  }, 'baseline', seeds),

  teacher:: experiment({ teacher: config(transformer) }, 'teacher', 1),
}
