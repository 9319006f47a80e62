// Marzinotto et al. 2019, section 6: does an adversary help He et al.'s tagger out of domain?
// `train` has a file for each genre. docs/comparing.md describes the arguments.
local he2017 = import '../training_configs/he2017.jsonnet';
local he2017_adv = import '../training_configs/he2017_adv.jsonnet';
local lib = import 'lib.libsonnet';

function(train, dev, test, out_of_domain, seeds=3, epochs=4, layers=4, hidden=96, learning_rate=0.004)
  local adversary(domains) =
    he2017_adv(train, dev, epochs, layers=layers, hidden=hidden, domains=domains);
  {
    variants: lib.trimmed({
      he2017: he2017(train, dev, epochs, layers=layers, hidden=hidden),
      clusters: adversary('clusters'),
      gold_genres: adversary('gold'),
      random_labels: adversary('random'),
    }, learning_rate),
    baseline: 'he2017',
    tests: { in_domain: test, out_of_domain: out_of_domain },
    seeds: seeds,
  }
