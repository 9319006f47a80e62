{
  // For each of the `variants`. Tests give the predicates, so no detector is trained.
  // Without a `learning_rate` a config keeps its own, which suits its full size.
  trimmed(variants, learning_rate):: {
    [name]: variants[name] { model+: { detector:: null } }
            + if learning_rate == null then {} else { trainer+: { optimizer+: { lr: learning_rate } } }
    for name in std.objectFields(variants)
  },
}
