"""The `allennlp srl-*` subcommands."""
