"""The exact files of the default models, since the grader's weights are fitted to those alone.

To move a pin, take the commit and each large file's SHA-256 from the repository's page on the hub.
It shows none for a small file: download that, and run `sha256sum`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Pin:
    revision: str  # a commit of the repository
    # By the file's name. Small files come first, so that a wrong one is found before a long wait.
    sha256: Mapping[str, str] = field(hash=False)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.sha256)


SMOLLM3_GGUF = Pin(
    "4965cb60b150737b68a0408c36aeefb65078f894",
    {"SmolLM3-Q4_K_M.gguf": "8334b850b7bd46238c16b0c550df2138f0889bf433809008cc17a8b05761863e"},
)
SMOLLM3 = Pin(
    "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
    {
        "config.json": "c72b1031274ff4626e434d0019e88e95a767460135db9ee492eb80652b786af1",
        "tokenizer_config.json": "59a64b39f05ee0acf7479bbccf99a44d9e481c1a4a494eb03838ae3c35eb29be",
        "chat_template.jinja": "a67c8ce5792ac7cabbdd2c00d55bcea8e5f634408502ac27473e5a02366cab39",
        "tokenizer.json": "7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005",
        "model-00001-of-00002.safetensors": (
            "e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd"
        ),
        "model-00002-of-00002.safetensors": (
            "6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43"
        ),
    },
)
DEBERTA = Pin(
    "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    {
        "config.json": "7f9d420b616691c5b575bab8839719aefbddc656d8e1316519414b097ce43e3d",
        "tokenizer.json": "7aa118770f066a74530d161c7d0b994d0629cc0ff3a0df213f184192773f960a",
        "model.safetensors": "c03cd208bf920b4fbbb182a0535859a566e8acc3477d2b536bf87b769978524b",
    },
)
MULTILINGUAL_DEBERTA = Pin(
    "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    {
        "config.json": "bc7b85f164a17c1b007d87fb99d3676f4a4d2e6511d2288dd3f5334dc0f34e6b",
        "tokenizer.json": "e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a",
        "model.safetensors": "7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541",
    },
)
