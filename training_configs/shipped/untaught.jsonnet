// The first stage of the shipped model `small`, which learns from the corpora alone.
local transformer = import '../transformer.jsonnet';

function(ewt='data/ewt', propbank='data/propbank', epochs=5, learning_rate=null)
  transformer(
    train=[ewt + '/srl_jsonl/train', propbank + '/examples.jsonl'],
    dev=ewt + '/srl_jsonl/dev',
    epochs=epochs,
    format='srl_jsonl',
    reader={ frames: propbank },
    learning_rate=learning_rate,
  )
  + {
    data_loader+: { batch_sampler+: { spread: { frame_examples: 3 } } },
    trainer+: { checkpointer+: { save_every_num_batches: 400 } },
  }
