// What a config reads.
{
  // The task that a format holds. For the others, such as srl_jsonl, it is the config's `own`.
  task(format, own)::
    local tasks = {
      conll2005: 'spans',
      conll2012: 'spans',
      conllu_spans: 'spans',
      deep_srl: 'spans',
      conll2009: 'dependencies',
      conllu_srl: 'dependencies',
      framenet: 'frames',
      calor: 'frames',
    };
    if format in tasks then tasks[format] else own,

  corpus(format, train, dev, language, reader, task, batch_tokens):: {
    dataset_reader: { type: format, language: language } + reader,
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
    model: {
      type: 'adversarial_tagger',
      task: $.task(format, task),
      senses: {},
      // The role constraints are those of PropBank's spans.
      [if $.task(format, task) != 'spans' then 'roles']: {
        type: if $.task(format, task) == 'frames' then 'frame_elements' else 'softmax',
        constraints: { unique_core_roles: false, continuation: false },
      },
    },
  },

  unlabelled(path):: if path == null then {} else {
    local labelled = super.train_data_path,
    assert !(std.isObject(labelled) && 'unlabelled' in labelled) :
           'this config has unlabelled text already, and a method for it: give it only once',
    train_data_path: { labelled: labelled, unlabelled: path },
  },

  // The fixtures' target text goes with the fixtures alone: a real corpus must name its own.
  fixture_text(train):: if train == 'fixtures/conll2009/train' then 'fixtures/text',

  required(unlabelled)::
    if unlabelled == null then error 'this config needs unlabelled="path/to/target/text"'
    else unlabelled,
}
