"""PyTorch's tensors and JAX's arrays. They are compared as arrays, at their dtype's precision."""

from __future__ import annotations

import importlib
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from numpy import asarray, ndarray

from grader.values.arrays import ArrayHolder
from grader.values.entry import Numbers, ValueType, is_library_class
from grader.values.tolerance import BFLOAT
from grader.values.types.numeric import DTYPE_CODES

if TYPE_CHECKING:
    from grader.values.describe import Writer
    from grader.values.packing import Packer, Unpacker


@dataclass(frozen=True, eq=False)
class Tensor(ArrayHolder):
    library: str
    array: ndarray
    # What the array's own dtype does not say. NumPy has no "bfloat16", so that is held as float32.
    # A JAX random key is held as its data, with "key" and the name of its algorithm.
    dtype: str = ""
    role: str = ""  # "parameter", "leaf" or "result", for a PyTorch tensor that needs a gradient.
    grad: ndarray | None = None

    def to_array(self) -> ndarray:
        return self.array


class Tensors(ValueType):
    tag = 21

    def claims(self, cls: type) -> bool:
        is_native = is_library_class(cls, "torch", "Tensor") or is_library_class(
            cls, "jax", "Array"
        )
        return is_native or cls is Tensor

    def record(self, value: Any) -> Tensor:
        if isinstance(value, Tensor):
            return value
        is_torch = is_library_class(type(value), "torch", "Tensor")
        return _from_torch(value) if is_torch else _from_jax(value)

    def pack(self, value: Any, packer: Packer) -> Any:
        tensor = self.record(value)
        arrays = [tensor.array] if tensor.grad is None else [tensor.array, tensor.grad]
        return [self.tag, tensor.library, tensor.dtype, tensor.role, *map(packer.array, arrays)]

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        library, dtype, role, *arrays = parts
        array, *grad = (unpacker.array(*each) for each in arrays)
        is_text = type(dtype) is str and type(role) is str
        if library not in ("torch", "jax") or not is_text or array.dtype.kind not in "biufc":
            raise ValueError("a bad tensor")
        tensor = Tensor(library, array, dtype, role, *grad)
        if not unpacker.live:
            return tensor
        unpacker.spend(1)
        return _to_torch(tensor) if library == "torch" else _to_jax(tensor)

    def numbers(self, value: Any) -> Numbers:
        return Numbers(value.array, BFLOAT if value.dtype == "bfloat16" else None)

    def show(self, value: Any, writer: Writer) -> str:
        numbers = writer.show(value.array)
        if numbers.startswith("<"):
            return f"<tensor of shape {value.array.shape}>"
        if value.library == "jax":
            return f"jnp.array({numbers})"
        is_given_with_gradient = value.role and writer.digits is None
        return f"tensor({numbers}{', requires_grad=True' if is_given_with_gradient else ''})"


class TorchNames(ValueType):
    """PyTorch's dtypes and devices."""

    tag = 22

    def claims(self, cls: type) -> bool:
        return is_library_class(cls, "torch", "dtype", "device")

    def pack(self, value: Any, packer: Packer) -> Any:
        return [self.tag, str(value)]

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        text = str(parts[0])
        if not unpacker.live:
            return text
        torch = importlib.import_module("torch")
        named = vars(torch).get(text.removeprefix("torch."))
        return named if isinstance(named, torch.dtype) else torch.device(text)


def _from_torch(tensor: Any) -> Tensor:
    torch = importlib.import_module("torch")

    def numbers(each: Any) -> ndarray:
        dense = each.detach() if each.layout == torch.strided else each.detach().to_dense()
        return asarray((dense.float() if is_bfloat else dense).numpy(force=True))

    is_bfloat = tensor.dtype == torch.bfloat16
    role, grad = "", None
    if tensor.requires_grad and not tensor.is_leaf:
        role = "result"
    elif tensor.requires_grad:
        role = "parameter" if isinstance(tensor, torch.nn.Parameter) else "leaf"
        grad = None if tensor.grad is None else numbers(tensor.grad)
    return Tensor("torch", numbers(tensor), "bfloat16" if is_bfloat else "", role, grad)


def _to_torch(record: Tensor) -> Any:
    torch = importlib.import_module("torch")
    tensor = torch.from_numpy(record.array)
    if record.dtype == "bfloat16":
        tensor = tensor.bfloat16()
    if record.role == "parameter":
        tensor = torch.nn.Parameter(tensor)
    elif record.role:
        tensor.requires_grad_()
    if record.role == "result":
        tensor.register_hook(_refuse_backward)
    if record.grad is not None:
        tensor.grad = torch.from_numpy(record.grad).to(tensor.dtype)
    return tensor


def _refuse_backward(gradient: Any) -> None:
    """Without this, `backward()` would seem to work and leave every gradient unset."""
    raise RuntimeError(
        "this tensor is a copy, so gradients do not flow back through it: "
        "use a snippet, or `gradients=True` on the cases"
    )


def _from_jax(value: Any) -> Tensor:
    jax = importlib.import_module("jax")
    if jax.dtypes.issubdtype(value.dtype, jax.dtypes.prng_key):
        return Tensor(
            "jax", asarray(jax.random.key_data(value)), f"key {jax.random.key_impl(value)}"
        )
    array = asarray(value)
    if array.dtype in DTYPE_CODES:
        return Tensor("jax", array)
    return Tensor("jax", array.astype("float32"), "bfloat16")


def _to_jax(record: Tensor) -> Any:
    jax = importlib.import_module("jax")
    if record.dtype.startswith("key "):
        return jax.random.wrap_key_data(record.array, impl=record.dtype.removeprefix("key "))
    return jax.numpy.asarray(record.array, "bfloat16" if record.dtype else None)
