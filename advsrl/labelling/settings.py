"""The settings of decoding."""

from dataclasses import asdict, dataclass, field, replace

from advsrl.decoding import Constraints
from advsrl.errors import InputError, one_of
from advsrl.labelling.calibration import Calibration


@dataclass(frozen=True)
class Decoding:
    """One way from scores to predicates and arguments."""

    delta: float = 0.0
    """Added to P(O). Above zero it favours precision, and below zero recall."""
    min_confidence: float = 0.0
    """Less likely arguments are left out."""
    constraints: Constraints = field(default_factory=Constraints)
    argument_calibration: Calibration = field(default_factory=Calibration)
    predicate_calibration: Calibration = field(default_factory=Calibration)
    is_calibrated: bool = False
    """Whether those two were fitted to this model's answers on dev data."""

    def __post_init__(self) -> None:
        for name, lowest in (("delta", -1), ("min_confidence", 0)):
            value = getattr(self, name)
            if not (isinstance(value, int | float) and lowest <= value <= 1):
                raise InputError(f"{name} must lie between {lowest} and 1, found {value!r}")

    def overridden(
        self,
        delta: float | None = None,
        min_confidence: float | None = None,
        constraints: dict[str, bool] | None = None,
    ) -> Decoding:
        """These settings, with each argument that is given in place of their own."""
        for name in constraints or ():
            one_of(name, asdict(self.constraints), "a constraint")
        return replace(
            self,
            delta=self.delta if delta is None else delta,
            min_confidence=self.min_confidence if min_confidence is None else min_confidence,
            constraints=replace(self.constraints, **constraints or {}),
        )
