"""Finding an ONNX encoder's files. This needs no ONNX Runtime, which is slow to load."""

import hashlib
from pathlib import Path

from sensedb.errors import InputError

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
DEFAULT_CHECKSUM = "8faaae8d8d5a42aad92059d363d99a6bc491982dcdb77ea4eca410826195c3c1"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MULTILINGUAL_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
MULTILINGUAL_CHECKSUM = "6cff7f966d0f7d7009c33593e869ea063e60308c9ca99f11e72325151d9d3789"

_BERT_FILES = "model.safetensors", "tokenizer.json", "config.json"
_FOLDER_LAYOUT = "tokenizer.json, and model.onnx or onnx/model.onnx (or a BERT model's safetensors)"
_OFFLINE_ADVICE = (
    "To work offline, give --embeddings a file of word vectors or a folder that holds "
    f"{_FOLDER_LAYOUT}; or set HF_HOME to a copy of a Hugging Face cache that has the model"
)


def model_files(name_or_folder: str | Path) -> list[Path]:
    """The model's file, the tokenizer's, and any that hold its weights or settings apart.

    A `Path` is always a folder. A name is downloaded once; after that no network is used.
    """
    folder = Path(name_or_folder)
    if isinstance(name_or_folder, str) and not folder.is_dir():
        from sensedb.runtime import fetch

        if name_or_folder == MULTILINGUAL_ENCODER:
            return [
                fetch(name_or_folder, f, _OFFLINE_ADVICE, MULTILINGUAL_REVISION)
                for f in _BERT_FILES
            ]
        revision = DEFAULT_REVISION if name_or_folder == DEFAULT_ENCODER else None
        model, tokenizer = (
            fetch(name_or_folder, file, _OFFLINE_ADVICE, revision)
            for file in ("onnx/model.onnx", "tokenizer.json")
        )
        apart = () if revision else _external_data(model)
        return [
            model,
            tokenizer,
            *(fetch(name_or_folder, f"onnx/{f}", _OFFLINE_ADVICE) for f in apart),
        ]
    tokenizer = folder / "tokenizer.json"
    for model in (folder / "model.onnx", folder / "onnx" / "model.onnx"):
        if model.is_file() and tokenizer.is_file():
            return [model, tokenizer, *(model.parent / file for file in _external_data(model))]
    if all((folder / file).is_file() for file in _BERT_FILES):
        return [folder / file for file in _BERT_FILES]
    raise InputError(f"{folder}: expected a folder that holds {_FOLDER_LAYOUT}")


def encoder_checksum(checksums: list[str]) -> str:
    """What identifies an encoder wherever it lies: the SHA-256 of its files' own, in order."""
    return hashlib.sha256("".join(checksums).encode()).hexdigest()


def _external_data(model: Path) -> list[str]:
    """The files that the model names, such as `model.onnx_data`."""
    import onnx
    from google.protobuf.message import DecodeError

    try:
        tensors = onnx.load(model, load_external_data=False).graph.initializer
    except (DecodeError, OSError) as error:
        raise InputError(f"{model}: not a usable ONNX encoder ({error})") from error
    entries = (entry for tensor in tensors for entry in tensor.external_data)
    return sorted({entry.value for entry in entries if entry.key == "location"})
