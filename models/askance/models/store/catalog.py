"""The models that Askance can fetch, each pinned to a revision and, where it was tested, to the hash of every file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from askance.errors import BadInput

# "entailment" is the verifier's role. A describer is a catalog verifier that serves beside an added one, which has no
# fitted heads and may have no label for a contradiction.
Role = Literal["reranker", "entailment", "generator", "describer"]

ROLES: tuple[Role, ...] = ("reranker", "entailment", "generator")
REMOTE = "remote"

WEIGHTS = "model.safetensors"
# Of every random draw, so that the same models give the same answers again.
SEED = 0


@dataclass(frozen=True)
class File:
    name: str
    size_bytes: int
    sha256: str


@dataclass(frozen=True)
class Endpoint:
    """A server with OpenAI's chat API."""

    url: str
    model: str
    key: str = field(default="", repr=False)
    timeout_s: float = 60
    # How many requests it is sent at once.
    requests: int = 8


@dataclass(frozen=True)
class Model:
    """A model's record. `fits` gives the thresholds, heads and calibration that belong to it."""

    name: str
    role: Role
    repository: str
    revision: str
    licence: str
    # With none, they are those that the hub lists at the revision, and `about_bytes` is their size.
    files: tuple[File, ...]
    about_bytes: int = 0
    # Whether the reader added it, and whether it is listed without ever having been run.
    added: bool = False
    untested: bool = False
    # Where it runs, if not on this machine.
    endpoint: Endpoint | None = None
    # False for a two-label verifier, which finds support or the lack of it and never a contradiction.
    contradicts: bool = True
    # The year in which its training text ends, where that is known.
    cutoff_year: int | None = None
    # The file of the calibrations that the reader fitted.
    fits: Path | None = field(default=None, compare=False)

    @property
    def shown_name(self) -> str:
        """A model on a server goes by the server's name for it."""
        return self.revision if self.endpoint else self.name

    @property
    def download_bytes(self) -> int:
        return sum(file.size_bytes for file in self.files) or self.about_bytes


CATALOG = (
    Model(
        name="minilm-reranker",
        role="reranker",
        repository="cross-encoder/ms-marco-MiniLM-L6-v2",
        revision="233902d25c440f23af6f7d6e94d2946bac0bee0a",
        licence="Apache-2.0",
        files=(
            File("config.json", 794, "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc"),
            File("tokenizer.json", 711_396, "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"),
            File(WEIGHTS, 90_870_598, "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"),
        ),
    ),
    Model(
        name="deberta-large",
        role="entailment",
        repository="MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
        revision="b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
        licence="MIT",
        files=(
            File("config.json", 1_056, "7f9d420b616691c5b575bab8839719aefbddc656d8e1316519414b097ce43e3d"),
            File("tokenizer.json", 8_648_889, "7aa118770f066a74530d161c7d0b994d0629cc0ff3a0df213f184192773f960a"),
            File(WEIGHTS, 870_182_606, "c03cd208bf920b4fbbb182a0535859a566e8acc3477d2b536bf87b769978524b"),
        ),
    ),
    Model(
        name="deberta-base",
        role="entailment",
        repository="MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        revision="6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
        licence="MIT",
        files=(
            File("config.json", 1_090, "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57"),
            File("tokenizer.json", 8_656_646, "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202"),
            File(WEIGHTS, 368_877_646, "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707"),
        ),
    ),
    Model(
        name="smollm2-1.7b",
        role="generator",
        repository="HuggingFaceTB/SmolLM2-1.7B-Instruct",
        revision="31b70e2e869a7173562077fd711b654946d38674",
        licence="Apache-2.0",
        files=(
            File("config.json", 908, "994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea"),
            File("tokenizer.json", 2_104_556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
            File("tokenizer_config.json", 3_764, "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df"),
            File(WEIGHTS, 3_422_777_952, "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8"),
        ),
        cutoff_year=2024,
    ),
    Model(
        name="smollm2-135m",
        role="generator",
        repository="HuggingFaceTB/SmolLM2-135M-Instruct",
        revision="12fd25f77366fa6b3b4b768ec3050bf629380bac",
        licence="Apache-2.0",
        files=(
            File("config.json", 861, "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"),
            File("tokenizer.json", 2_104_556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
            File("tokenizer_config.json", 3_764, "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df"),
            File(WEIGHTS, 269_060_552, "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"),
        ),
        cutoff_year=2024,
    ),
    Model(
        name="qwen3-4b",
        role="generator",
        repository="Qwen/Qwen3-4B-Instruct-2507",
        revision="cdbee75f17c01a7cc42f958dc650907174af0554",
        licence="Apache-2.0",
        files=(),
        about_bytes=8_060_000_000,
        untested=True,
    ),
)


def find(name: str, role: Role | None = None, among: Sequence[Model] = CATALOG) -> Model:
    """Return the model of that name, which must fill `role` when one is given."""
    choices = {model.name: model for model in among if role in (None, model.role)}
    if name not in choices:
        raise BadInput(f"There is no {role or 'catalog'} model named {name!r}; choose from {', '.join(choices)}.")
    return choices[name]
