"""Loading and running a pretrained network. Importing this loads torch."""

from pathlib import Path
from typing import Any

import safetensors
import torch

from reelrank.errors import BadInput


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def quick_precision() -> torch.autocast:
    """bfloat16 is twice as fast on processors that have it, and many times slower on the others."""
    has = torch.cpu.get_capabilities()
    return torch.autocast("cpu", enabled=bool(has.get("avx512_bf16") or has.get("amx_bf16")))


def load_network(folder: Path, class_name: str, name: str) -> Any:
    """One of transformers' models, from a folder in the hub's layout. `name` is what users call it."""
    import transformers

    # It would list the weights of a classifier, or of the other half of the model, as unused.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        network, found = getattr(transformers, class_name).from_pretrained(
            folder, local_files_only=True, use_safetensors=True, output_loading_info=True
        )
    except (OSError, ValueError, RuntimeError, safetensors.SafetensorError) as error:
        raise BadInput(f"{folder.name}/ does not hold a whole {name}.") from error
    if found["missing_keys"]:
        raise BadInput(f"{folder.name}/ holds the weights of another network than a {name}.")
    return network
