// The shipped model `large`. docs/models.md has the commands that rebuild it.
local transformer = import '../transformer.jsonnet';

function(ewt='data/ewt', propbank='data/propbank', epochs=2)
  transformer(
    train=[ewt + '/srl_jsonl/train', propbank + '/examples.jsonl'],
    dev=ewt + '/srl_jsonl/dev',
    epochs=epochs,
    format='srl_jsonl',
    reader={ frames: propbank },
    model_name='FacebookAI/roberta-large',
    hidden=160,
    adapters=16,
    learning_rate=4e-4,
  )
  + {
    data_loader+: { batch_sampler+: { spread: { frame_examples: 4 } } },
    trainer+: { checkpointer+: { save_every_num_batches: 200 } },
  }
