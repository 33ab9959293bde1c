"""Each thread's contexts, and options."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Optional, Union

import numpy as np

from . import _core

if TYPE_CHECKING:
    from ._core import Handle

Device = Any
Options = Optional[Mapping[str, Union[str, float]]]


class _Contexts(threading.local):
    def __init__(self) -> None:
        self.kept: dict[tuple[str | None, int | None], Handle] = {}


_contexts = _Contexts()


def device_name(device: Device) -> str | None:
    """The library's name for a string, a torch.device, a cupy.cuda.Device or a JAX device."""
    if device is None or isinstance(device, str):
        return device
    if hasattr(device, "platform"):
        return "cpu" if device.platform == "cpu" else f"cuda:{device.local_hardware_id}"
    if hasattr(device, "type"):
        return "cpu" if device.type == "cpu" else str(device)
    if hasattr(device, "id"):
        return f"cuda:{device.id}"
    raise TypeError(f"'device' is {device!r}; give 'auto', 'cpu', 'cuda' or 'cuda:N'")


def context_for(device: str | None, gpu: int | None) -> Handle | None:
    """This thread's context for arrays on `gpu`, or on the host. None is the library's default."""
    if device is None and gpu is None:
        return None
    if device == "cuda":
        # Only a new context can tell which GPU is current now.
        current = f"cuda:{gpu}" if gpu is not None else None
        device = current or _core.context_fact(_core.context_create(device), "device")
    kept = _contexts.kept
    if (device, gpu) not in kept:
        kept[device, gpu] = _core.context_create(device)
    return kept[device, gpu]


def as_dict(options: Options, **keywords: str) -> dict[str, str | float]:
    """`keywords` has each option that the caller must give another way, and that way."""
    if options is None:
        return {}
    if not isinstance(options, Mapping):
        raise TypeError(f"'options' is {options!r}; give a dict, such as {{'threads': 4}}")
    for key, other_way in keywords.items():
        if key in options:
            raise ValueError(f"'options' cannot have {key!r} here; use {other_way}")
    return dict(options)


def make_options(options: Options) -> Handle | None:
    """Names and values go to the library as they are, and it refuses those that it lacks."""
    if not options:
        return None
    handle = _core.options_create()
    for key, value in as_dict(options).items():
        text = str(int(value) if isinstance(value, (bool, np.bool_)) else value)
        _core.options_set(handle, str(key), text)
    return handle
