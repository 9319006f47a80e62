// From English dependencies to French ones: an adversary, a teacher, or gold labels?
// docs/comparing.md describes the arguments.
local inputs = import '../training_configs/lib/inputs.libsonnet';
local shift = import 'shift.libsonnet';

function(data, teacher=null, seeds=3, steps=1500, epochs=5, model_name=inputs.small_model('fr'), transformer_layers=null)
  shift(data, 'dependencies', model_name, steps, epochs, transformer_layers).methods(teacher, seeds)
