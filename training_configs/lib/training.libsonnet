// How a config trains.
local data = import 'data.libsonnet';
local inputs = import 'inputs.libsonnet';

{
  // AdamW, warmed up and then brought down to zero. The best epoch and delta on dev are kept.
  trainer(epochs, learning_rate, transformer_rate=null):: {
    assert epochs >= 1 : 'epochs must be at least 1',
    assert transformer_rate == null || transformer_rate > 0 : 'learning_rate must be above 0',
    trainer: {
      num_epochs: epochs,
      validation_metric: '+fmax',
      callbacks: [{ type: 'best_delta' }, { type: 'calibrate' }, { type: 'reseed' }],
      grad_norm: 1.0,
      optimizer: {
        type: 'adamw',
        lr: learning_rate,
        betas: [0.9, 0.99],
        weight_decay: 0.01,
        // AllenNLP has no argument for torch's fused update, but passes a group's options on.
        local embedder = '(module[.])?embedder',  // distributed training adds the prefix
        parameter_groups:
          if transformer_rate == null then [[['.'], { fused: true }]]
          else [
            [['^(?!%s)' % embedder], { fused: true }],
            [['^' + embedder], { fused: true, lr: transformer_rate }],
          ],
      },
      learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 100 },
      checkpointer: { type: 'last_whole', keep_most_recent_by_count: 1 },
      run_confidence_checks: false,
    },
  },

  // An adversary, to add to any config. With head='cnn' it is Marzinotto et al.'s. Its `domains` are
  // by default "source_target" where there is `unlabelled` text, and "clusters" where there is none.
  adversary(unlabelled=null, domains=null, clusters=null, head='least_squares', max_lambda=1.0)::
    local labels =
      if domains != null then domains else if unlabelled != null then 'source_target' else 'clusters';
    assert clusters == null || labels == 'clusters' || labels == 'random' :
           'clusters would have no effect, since the domains are ' + labels;
    local count = if clusters == null then 5 else clusters;
    data.unlabelled(unlabelled) + {
      model+: {
        domains: if labels == 'random' then { type: labels, num_domains: count } else labels,
        adversary: { head: { type: head }, max_lambda: max_lambda },
      },
      trainer+: { callbacks+: [{ type: 'adversary_schedule' }] },
    } + if labels == 'clusters' then inputs.clusters(count) else {},
}
