// What does the recipe of lib/robust.libsonnet gain out of domain?
// docs/comparing.md describes the arguments.
local he2017 = import '../training_configs/he2017.jsonnet';
local he2017_adv = import '../training_configs/he2017_adv.jsonnet';
local robust = import '../training_configs/lib/robust.libsonnet';
local lib = import 'lib.libsonnet';

function(train, dev, test, out_of_domain, seeds=3, parts=false)
  local ladder = std.toString(parts) == 'true';
  local lstm(config) = config(train, dev, epochs=4, layers=4, hidden=96);
  local plain = lstm(he2017);
  local variants = {
    plain: plain,
    [if ladder then 'sequences']: plain + robust.sequences,
    [if ladder then 'syntax']: plain + robust.sequences + robust.syntax,
    robust: plain + robust.recipe(),
    he2017_adv: lstm(he2017_adv),
  };
  {
    variants: lib.trimmed(variants, learning_rate=0.004),
    baseline: 'plain',
    tests: { in_domain: test, out_of_domain: out_of_domain },
    seeds: seeds,
  }
