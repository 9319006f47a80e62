{
  // For each of the `variants`. Tests give the predicates, so no detector is trained.
  // A null leaves a config its own setting, which suits its full size.
  trimmed(variants, learning_rate, batch_tokens=null):: {
    [name]: variants[name] {
      model+: { detector:: null },
      trainer+: { optimizer+: { [if learning_rate != null then 'lr']: learning_rate } },
      data_loader+: { batch_sampler+: { [if batch_tokens != null then 'max_tokens']: batch_tokens } },
    }
    for name in std.objectFields(variants)
  },
}
