"""What was measured of one way to run the models."""

from dataclasses import dataclass, field

from askance.models.store.catalog import Role
from askance.models.store.layout import Array
from benchmarks.gpu.timing import Lap


@dataclass
class Measured:
    # Where each model ran and in which precision, or why nothing ran.
    remarks: list[str] = field(default_factory=list)
    # By script.
    laps: dict[str, list[Lap]] = field(default_factory=dict)
    # By device and precision, as in "cuda fp16".
    logits: dict[str, dict[Role, Array]] = field(default_factory=dict)
