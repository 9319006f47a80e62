// A teacher for `genres`, `speech` or `french`. The shipped `large` has learnt the labels of their
// English target text, so it will not do. docs/comparing.md describes the arguments.
local shift = import 'shift.libsonnet';

function(data, task='spans', model_name='FacebookAI/roberta-base', steps=1500, epochs=5)
  shift(data, task, model_name, steps, epochs).teacher
