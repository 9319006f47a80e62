// From EWT's answers and reviews to its other genres: an adversary, a teacher, or gold labels?
// docs/comparing.md describes the arguments.
local shift = import 'shift.libsonnet';

function(data, teacher=null, seeds=3, steps=1500, epochs=5, model_name=null, transformer_layers=null)
  shift(data, 'spans', model_name, steps, epochs, transformer_layers).methods(teacher, seeds)
