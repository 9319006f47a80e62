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

  // The fixtures' dev data goes with the fixtures alone. Of other data, a tenth is held out.
  dev_for(train)::
    if std.isString(train) && std.startsWith(train, 'fixtures/') && std.endsWith(train, '/train')
    then std.strReplace(train, '/train', '/dev')
    else { held_out_of: train },

  corpus(format, train, dev, language, reader, task, batch_tokens):: {
    local has_text = std.isObject(self.train_data_path) && 'labelled' in self.train_data_path,
    assert has_text || !('max_unlabelled' in reader || 'unlabelled_format' in reader) :
           'the reader has arguments for unlabelled text, but there is none',
    type: 'checked',
    dataset_reader: { type: format, language: language } + reader,
    train_data_path: if dev == { held_out_of: train } then { rest_of: train } else train,
    [if dev != null then 'validation_data_path']: dev,
    datasets_for_vocab_creation: ['train'],
    vocabulary: { type: 'fitted' },
    data_loader: {
      batch_sampler: { type: 'proposition_tokens', max_tokens: batch_tokens, min_batches: 60 },
    },
    validation_data_loader: {
      type: 'sampler_or_size',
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

  // The `teacher` labels the `text`, which then joins the training data. Any config can add this.
  taught(teacher, text)::
    assert (teacher == null) == (text == null) : 'teacher and unlabelled must be given together';
    if teacher == null then {} else {
      dataset_reader+: { teacher: teacher },
      local labelled = super.train_data_path,
      train_data_path: { labelled: labelled, taught: text },
    },

  // The fixtures' target text goes with the fixtures alone: a real corpus must name its own.
  fixture_text(train):: if train == 'fixtures/conll2009/train' then 'fixtures/text',

  required(unlabelled)::
    if unlabelled == null then error 'this config needs unlabelled="path/to/target/text"'
    else unlabelled,
}
