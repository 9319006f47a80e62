// What does the recipe of lib/robust.libsonnet gain out of domain, without target text and with it?
// docs/comparing.md describes the arguments.
local he2017 = import '../training_configs/he2017.jsonnet';
local he2017_adv = import '../training_configs/he2017_adv.jsonnet';
local robust = import '../training_configs/lib/robust.libsonnet';
local transformer = import '../training_configs/transformer.jsonnet';
local lib = import 'lib.libsonnet';

function(train, dev, test, out_of_domain, unlabelled, model='lstm', seeds=3, parts=false)
  assert model == 'lstm' || model == 'transformer' : 'model must be "lstm" or "transformer"';
  local ladder = std.toString(parts) == 'true';
  local lstm(config) = config(train, dev, epochs=4, layers=4, hidden=96);
  local plain = if model == 'lstm' then lstm(he2017) else transformer(train, dev);
  local variants = {
    plain: plain,
    [if ladder && model == 'lstm' then 'sequences']: plain + robust.sequences,
    [if ladder then 'syntax']: plain + robust.sequences + robust.syntax,
    robust: plain + robust.recipe(),
    adapted: plain + robust.recipe(unlabelled),
  };
  {
    variants:
      if model == 'transformer' then variants
      else lib.trimmed(variants { he2017_adv: lstm(he2017_adv) }, learning_rate=0.004),
    baseline: 'plain',
    tests: { in_domain: test, out_of_domain: out_of_domain },
    seeds: seeds,
  }
