// The shipped model `small`. docs/models.md has the commands that rebuild it.
local transformer = import '../transformer.jsonnet';

function(ewt='data/ewt', propbank='data/propbank', epochs=5)
  transformer(
    train=[ewt + '/srl_jsonl/train', propbank + '/examples.jsonl'],
    dev=ewt + '/srl_jsonl/dev',
    epochs=epochs,
    format='srl_jsonl',
    reader={ frames: propbank },
  )
  + {
    data_loader+: { batch_sampler+: { spread: { frame_examples: 3 } } },
    trainer+: { checkpointer+: { save_every_num_batches: 400 } },
  }
