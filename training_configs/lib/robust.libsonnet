// What raises F1 on text unlike the training data, to add to any config. See docs/adapting.md.
{
  recipe():: $.sequences + $.margin + $.syntax,

  // One softmax over whole tag sequences, and unlikely arguments left out.
  sequences: { model+: { roles+: { crf: true, min_confidence: 0.35 } } },

  // It sharpens the confidences, and only dev data can set them right again.
  margin: {
    local config = self,
    model+: { roles+: { margin: if 'validation_data_path' in config then 1 else 0 } },
  },

  // It does nothing unless the training data has constituency trees.
  syntax: {
    vocabulary+: { syntax: true },
    model+: {
      local in_context = 'transformer' in self.embedder.token_embedders || 'sentence_encoder' in self,
      scaffold: { word_weight: if in_context then 0.02 else 0 },
    },
  },
}
