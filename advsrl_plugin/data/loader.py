"""A data loader for `allennlp evaluate --batch-size`."""

from typing import Any

from allennlp.data import BatchSampler, DataLoader, DatasetReader
from allennlp.data.data_loaders import MultiProcessDataLoader


@DataLoader.register("sampler_or_size")
class SamplerOrSizeLoader(MultiProcessDataLoader):
    """The stock loader, in which a `batch_size` replaces the `batch_sampler` and does not clash."""

    def __init__(
        self,
        reader: DatasetReader,
        data_path: Any,
        *,
        batch_size: int | None = None,
        batch_sampler: BatchSampler | None = None,
        **kwargs: Any,
    ) -> None:
        sampler: Any = None if batch_size else batch_sampler
        super().__init__(reader, data_path, batch_size=batch_size, batch_sampler=sampler, **kwargs)  # type: ignore[arg-type]
