"""Downloading a pretrained model, and running it. The builder's encoder uses this too."""

import os
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from sensedb.errors import InputError, UsageError
from sensedb.files import drafting

# ONNX Runtime reads this as it loads. Without it, it keeps a device id and uploads events.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

onnxruntime.disable_telemetry_events()  # Windows' own tracing ignores the variable.

_CONNECT_SECONDS = 8


def open_session(model: Path | bytes, threads: int = 0) -> Any:
    """An ONNX model, ready to run on the CPU. `threads=0` uses every core."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def cached_graph(make: Callable[..., bytes], code: Path, *files: Path) -> Path | bytes:
    """The ONNX graph `make(*files)`. Making one takes seconds, so it is kept in the hub's cache.

    It is made anew when one of the files changes, or the module `code` that lays it out.
    """
    from huggingface_hub import cached_assets_path

    stamps = [(path.resolve(), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    name = sha256(repr(stamps).encode() + code.read_bytes()).hexdigest()
    path = None
    with suppress(OSError):  # A cache that cannot be written costs only time.
        path = cached_assets_path("sensedb") / f"{name}.onnx"
    if path and path.exists():
        return path
    graph = make(*files)
    if path:
        with suppress(UsageError), drafting(path) as draft:
            draft.write_bytes(graph)
    return graph


def fetch(name: str, file: str, advice: str, revision: str | None = None) -> Path:
    """One file of a model on huggingface.co. `advice` tells a user without a network what to do."""
    import huggingface_hub as hub  # Slow to import, and a folder does not need it.

    try:
        cached = hub.try_to_load_from_cache(name, file, revision=revision)
        if isinstance(cached, str):
            return Path(cached)
        # The download retries for minutes when there is no network; this fails in seconds.
        url = hub.hf_hub_url(name, file, revision=revision)
        hub.get_hf_file_metadata(url, timeout=_CONNECT_SECONDS)
        return Path(hub.hf_hub_download(name, file, revision=revision))
    except Exception as error:  # The hub passes on the errors of its HTTP client.
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise InputError(f"cannot download {name} ({cause}). {advice}") from error
