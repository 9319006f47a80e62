"""The spaCy factory `advsrl`.

spaCy imports every installed factory whenever it makes a pipeline. This one stands outside the
plugin, so that only those who use it wait for torch and AllenNLP.
"""

from typing import Any

from spacy.language import Language


@Language.factory(
    "advsrl", default_config={"cuda_device": -1, "options": {}}, assigns=["doc._.srl"]
)
def make_labeller(
    nlp: Language, name: str, archive: str, cuda_device: int, options: dict[str, Any]
) -> Any:
    from advsrl_plugin.predictors.spacy_component import RoleLabeller

    return RoleLabeller(archive, cuda_device, options)
