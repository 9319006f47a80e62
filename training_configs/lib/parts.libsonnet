// Pieces that the configs share.
{
  // A name ending like a vector file is one, a spaCy package's name is one, and any other is a
  // transformer's. An object such as {type: "spacy", name: "my/folder"} says so itself.
  vectors(source)::
    local endsWith(suffixes) = std.length([s for s in suffixes if std.endsWith(source, s)]) > 0;
    if std.isObject(source) then source
    else {
      name: source,
      type:
        if endsWith(['.txt', '.vec', '.gz']) then 'text_file'
        else if endsWith(['_md', '_lg']) then 'spacy'
        else 'transformer',
    },

  data(format, train, dev, batch_tokens, language='en'):: {
    dataset_reader: { type: format, language: language },
    train_data_path: train,
    [if dev != null then 'validation_data_path']: dev,
    datasets_for_vocab_creation: ['train'],
    vocabulary: { type: 'fitted' },
    data_loader: {
      batch_sampler: { type: 'proposition_tokens', max_tokens: batch_tokens, min_batches: 60 },
    },
    validation_data_loader: {
      batch_sampler: { type: 'proposition_tokens', max_tokens: 4000, shuffle: false },
    },
  },

  word_vectors(source, width):: {
    dataset_reader+: { token_indexers+: { words: { type: 'word_vectors', vectors: source } } },
    // A word seen once is not fine-tuned, so that training meets words as they are in new text.
    vocabulary+: { min_count+: { tokens: 2 } },
    model+: {
      embedder+: {
        token_embedders+: { words: { type: 'word_vectors', vectors: source, embedding_dim: width } },
      },
    },
  },

  // AdamW, warmed up and then brought down to zero by the last epoch.
  trainer(epochs, learning_rate):: {
    trainer: {
      num_epochs: epochs,
      validation_metric: '+f1',
      grad_norm: 1.0,
      optimizer: {
        type: 'adamw',
        lr: learning_rate,
        betas: [0.9, 0.99],
        weight_decay: 0.01,
        // AllenNLP has no argument for torch's fused update, but passes a group's options on.
        parameter_groups: [[['.'], { fused: true }]],
      },
      learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 100 },
      checkpointer: { keep_most_recent_by_count: 1 },
      run_confidence_checks: false,
    },
  },

  // Marzinotto et al.'s adversary, to add to any config. `domains` is "clusters" or "gold".
  adversary(source, domains='clusters', clusters=5, head='cnn', max_lambda=1.0):: {
    model+: { domains: domains, adversary: { head: { type: head }, max_lambda: max_lambda } },
    trainer+: { callbacks+: [{ type: 'adversary_schedule' }] },
  } + if domains != 'clusters' then {} else {
    dataset_reader+: {
      token_indexers+: {
        domain: { type: 'domain_cluster', vectors: source, num_clusters: clusters },
      },
    },
    model+: { embedder+: { token_embedders+: { domain: { type: 'empty' } } } },
  },
}
