"""Where a network runs, in which precision, and with whose random numbers."""

import ctypes
import os
import platform
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache

import torch

from foldhouse.errors import FoldhouseError, InputError
from foldhouse.ml.networks import gpu

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h

# CUDA reads this as it starts. With its default of 8 queues, further streams wait behind unrelated work.
os.environ.setdefault("CUDA_DEVICE_MAX_CONNECTIONS", "32")


def choose_device(name: str) -> torch.device:
    """`auto`, `cpu` or `cuda`; `auto` takes a GPU when there is one that works."""
    if name == "cpu" or (name == "auto" and not gpu.is_usable()):
        return torch.device("cpu")
    if not torch.cuda.is_available():
        raise InputError(f"--device {name}: PyTorch finds no CUDA GPU here. Pass --device cpu.")
    return torch.device("cuda")


def on_device[Result](name: str, work: Callable[[torch.device], Result]) -> Result:
    """Under `auto`, work that fails on the GPU starts again on the CPU, where all later work stays."""
    if (device := choose_device(name)).type == "cuda":
        try:
            return work(device)
        # Those of cuBLAS and cuDNN have no class of their own. A fault of ours will strike on the CPU too.
        except RuntimeError as error:
            if name != "auto":
                raise FoldhouseError(f"The GPU failed ({gpu.gist(error)}). Pass --device cpu.") from None
            gpu.give_up(error)
        with suppress(RuntimeError):
            torch.cuda.empty_cache()
    return work(torch.device("cpu"))


def memory_of(device: torch.device) -> int:
    return int(torch.cuda.get_device_properties(device).total_memory)


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies bfloat16 itself. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Draw the CPU's random numbers from `seed`, and leave the caller's sequence as it was."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield


@cache
def keep_freed_memory() -> None:
    """Have glibc reuse large blocks. Handed back after each step, they cost a third of it in page faults."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_MMAP_THRESHOLD, 128 * 2**20)
        mallopt(M_TRIM_THRESHOLD, 512 * 2**20)
