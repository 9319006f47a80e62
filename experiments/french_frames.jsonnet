// Marzinotto et al. 2019, section 5: does the number of clusters matter?
// `corpus` has the folders train, dev and test, whose files are named DOMAIN__document.
// docs/comparing.md describes the arguments.
local bigru = import '../training_configs/bigru.jsonnet';
local bigru_adv = import '../training_configs/bigru_adv.jsonnet';
local lib = import 'lib.libsonnet';

function(
  corpus,
  left_out='Europarl',
  domains='EMEA,EstRepublicain,Europarl,Wikipedia',
  format='framenet',
  seeds=3,
  epochs=8,
  layers=2,
  hidden=96,
  learning_rate=0.004,
)
  local kept = [d for d in std.split(domains, ',') if d != left_out];
  local files(split) = { [d]: '%s/%s/%s__*' % [corpus, split, d] for d in kept };
  local train = files('train'), dev = files('dev');
  {
    variants: lib.trimmed({ bigru: bigru(train, dev, epochs, format, 'fr', layers=layers, hidden=hidden) } + {
      ['clusters_%02d' % k]:
        bigru_adv(train, dev, epochs, format, 'fr', layers=layers, hidden=hidden, clusters=k)
      for k in [2, 5, 10]
    }, learning_rate),
    baseline: 'bigru',
    // No part of the domain that is left out is trained or chosen on, so all of it tests.
    tests: { in_domain: files('test'), out_of_domain: '%s/*/%s__*' % [corpus, left_out] },
    seeds: seeds,
  }
