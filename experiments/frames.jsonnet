// Marzinotto et al. 2019, tables 2 and 3: two training domains, and then the first alone.
// `corpus` has the folders train, dev and test, whose files are named DOMAIN__document.
// docs/comparing.md describes the arguments.
local bigru = import '../training_configs/bigru.jsonnet';
local bigru_adv = import '../training_configs/bigru_adv.jsonnet';
local robust = import '../training_configs/lib/robust.libsonnet';
local lib = import 'lib.libsonnet';

function(
  corpus,
  first='NTI',
  second='ANC',
  others='KBEval,LUCorpus-v0.3,Miscellaneous,PropBank',
  format='framenet',
  language='en',
  seeds=3,
  epochs=5,
  layers=2,
  hidden=96,
  learning_rate=0.004,
)
  local files(split, domains) = { [d]: '%s/%s/%s__*' % [corpus, split, d] for d in domains };
  local config(make, domains) =
    make(files('train', domains), files('dev', domains), epochs, format, language, layers=layers, hidden=hidden);
  local gold(train, dev, epochs, format, language, layers, hidden) =
    bigru_adv(train, dev, epochs, format, language, layers=layers, hidden=hidden, domains='gold');
  {
    variants: lib.trimmed({
      bigru: config(bigru, [first, second]),
      clusters: config(bigru_adv, [first, second]),
      gold_domains: config(gold, [first, second]),
      robust: config(bigru, [first, second]) + robust.recipe(),
      single: config(bigru, [first]),
      single_clusters: config(bigru_adv, [first]),
    }, learning_rate),
    baseline: 'bigru',
    baselines: { single_clusters: 'single' },
    tests: {
      [first]: files('test', [first]),
      [second]: files('test', [second]),
      out_of_domain: files('test', std.split(others, ',')),
    },
    seeds: seeds,
  }
