"""Where a model's files are. With all of them on this computer, nothing asks the internet."""

from pathlib import Path

from huggingface_hub import try_to_load_from_cache

# Any one file of each row will do.
_NEEDED = (
    ("model.safetensors", "pytorch_model.bin"),
    ("preprocessor_config.json",),
    ("tokenizer_config.json",),
    ("tokenizer.json", "merges.txt", "vocab.txt"),
)


def source_of(model: str) -> str:
    """Its folder in Hugging Face's cache; or its name, while something is left to fetch.

    Given a name, `transformers` asks the Hub about every file, and takes minutes to give up.
    """
    config = None if Path(model).is_dir() else try_to_load_from_cache(model, "config.json")
    if not isinstance(config, str):
        return model
    folder = Path(config).parent
    is_whole = all(any((folder / name).exists() for name in names) for names in _NEEDED)
    return str(folder) if is_whole else model
