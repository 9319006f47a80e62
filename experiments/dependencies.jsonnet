// Yang et al. 2019, table 1 and figure 2. `amounts` adds ADAN with so many target sentences.
// docs/comparing.md describes the arguments.
local adan = import '../training_configs/adan.jsonnet';
local kim2016 = import '../training_configs/kim2016.jsonnet';
local liu2015 = import '../training_configs/liu2015.jsonnet';
local source_labeler = import '../training_configs/source_labeler.jsonnet';
local lib = import 'lib.libsonnet';

function(
  train,
  dev,
  unlabelled,
  test,
  out_of_domain,
  amounts=[],
  seeds=3,
  epochs=2,
  layers=2,
  hidden=64,
  learning_rate=0.008,
  batch_tokens=2000,
)
  local adapted(make, reader={}) =
    make(train, dev, epochs, reader=reader, layers=layers, hidden=hidden, unlabelled=unlabelled);
  {
    variants: lib.trimmed({
      source_labeler: source_labeler(train, dev, epochs, layers=layers, hidden=hidden),
      adan: adapted(adan),
      liu2015: adapted(liu2015),
      kim2016: adapted(kim2016),
    } + { ['adan_%d' % n]: adapted(adan, { max_unlabelled: n }) for n in amounts }, learning_rate, batch_tokens),
    baseline: 'source_labeler',
    tests: { in_domain: test, out_of_domain: out_of_domain },
    seeds: seeds,
  }
