// What the model is told about each word.
local input(name, indexer, embedder) = {
  dataset_reader+: { token_indexers+: { [name]: indexer } },
  model+: { embedder+: { token_embedders+: { [name]: embedder } } },
};

// What is seen only once stays unknown, so that training meets words as they are in new text.
local twice(namespace) = { vocabulary+: { min_count+: { [namespace]: 2 } } };

{
  small_model(language):: 'sentence-transformers/' + (
    if language == 'en' then 'all-MiniLM-L6-v2' else 'paraphrase-multilingual-MiniLM-L12-v2'
  ),

  transformer(name, layers, adapters):: input(
    'transformer',
    { type: 'transformer_words', model_name: name },
    { type: 'transformer_words', pretrained_file: name, layers: layers, adapters: adapters },
  ),

  // A name that ends like a vector file's or a spaCy package's is one, and any other is a
  // transformer's. An object such as {type: "spacy", name: "my/folder"} says so itself.
  source(vectors, language)::
    local endsWith(suffixes) = std.length([s for s in suffixes if std.endsWith(vectors, s)]) > 0;
    if std.isObject(vectors) then vectors
    else if vectors == null then { type: 'transformer', name: $.small_model(language) }
    else {
      name: vectors,
      type:
        if endsWith(['.txt', '.vec', '.gz']) then 'text_file'
        else if endsWith(['_md', '_lg']) then 'spacy'
        else 'transformer',
    },

  word_vectors(source, width)::
    local vectors = { type: 'word_vectors', vectors: source };
    input('vectors', vectors, vectors { embedding_dim: width }) + twice('tokens'),

  word_embeddings(width)::
    input(
      'words',
      { type: 'single_id', namespace: 'words', lowercase_tokens: true },
      { vocab_namespace: 'words', embedding_dim: width },
    ) + twice('words'),

  // `widths` maps features to their widths. `source` is "lookup", "corpus" or a spaCy pipeline.
  features(widths, source='corpus')::
    local type = if source == 'lookup' then 'feature_lookup' else 'word_feature';
    std.foldl(
      function(config, name) config + twice(name) + input(
        name, { type: type, feature: name }, { vocab_namespace: name, embedding_dim: widths[name] }
      ),
      std.objectFields(widths),
      if source == 'lookup' || source == 'corpus' then {} else { dataset_reader+: { pipeline: source } },
    ),

  width(widths):: std.foldl(function(sum, name) sum + widths[name], std.objectFields(widths), 0),

  // Clusters sentences by the config's word vectors, or by its transformer's input embeddings.
  clusters(count):: {
    dataset_reader+: {
      token_indexers+: {
        local indexers = self,
        local source =
          if 'vectors' in indexers then indexers.vectors.vectors
          else { type: 'transformer', name: indexers.transformer.model_name },
        domain: { type: 'domain_cluster', vectors: source, num_clusters: count },
      },
    },
    model+: { embedder+: { token_embedders+: { domain: { type: 'empty' } } } },
  },
}
