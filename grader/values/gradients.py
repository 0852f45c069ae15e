"""Differentiates an answer where it runs, so that its gradients can be compared as values."""

import importlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from grader.values.entry import is_library_class


def with_gradients(function: Callable[..., Any], arguments: Sequence[Any]) -> dict[str, Any]:
    """The function's value, and its gradient for each argument that takes one.

    Those are PyTorch's tensors that require a gradient, and JAX's arrays of floats. A result of
    many numbers is summed with fixed, unequal weights, since a plain sum hides a softmax.
    """
    torch_places = [at for at, each in enumerate(arguments) if _is(each, "torch", "Tensor")]
    if places := [at for at in torch_places if arguments[at].requires_grad]:
        value, gradients = _by_torch(function, arguments, places)
    elif places := [at for at, each in enumerate(arguments) if _is_jax_float(each)]:
        value, gradients = _by_jax(function, arguments, places)
    else:
        raise TypeError("`gradients=True` needs an argument made with `requires_grad=True`")
    names = (f"gradient for argument {at + 1}" for at in places)
    return {"value": value, **dict(zip(names, gradients, strict=True))}


def _by_torch(
    function: Callable[..., Any], arguments: Sequence[Any], places: list[int]
) -> tuple[Any, Any]:
    torch = importlib.import_module("torch")
    value, inputs = function(*arguments), [arguments[at] for at in places]
    outputs = value if isinstance(value, list | tuple) else [value]
    total = sum(
        (output * torch.as_tensor(_weights(output.shape, number))).sum()
        for number, output in enumerate(outputs)
        if _is(output, "torch", "Tensor") and output.requires_grad
    )
    if not _is(total, "torch", "Tensor"):  # The answer has left PyTorch, or detached its result.
        return value, [torch.zeros_like(each) for each in inputs]
    return value, torch.autograd.grad(total, inputs, materialize_grads=True)


def _by_jax(
    function: Callable[..., Any], arguments: Sequence[Any], places: list[int]
) -> tuple[Any, Any]:
    jax = importlib.import_module("jax")

    def total(*each: Any) -> tuple[Any, Any]:
        value = function(*each)
        outputs = enumerate(jax.tree.leaves(value))
        return sum((out * _weights(np.shape(out), n)).sum() for n, out in outputs), value

    gradients, value = jax.grad(total, places, has_aux=True)(*arguments)
    return value, gradients


def _weights(shape: Sequence[int], number: int) -> np.ndarray:
    """A lone number has the weight 1, so that its gradient is the one that a student expects."""
    steps = np.arange(int(np.prod(shape))) + number
    return np.asarray(1 + np.sin(steps), np.float32).reshape(tuple(shape))


def _is(value: Any, library: str, name: str) -> bool:
    return is_library_class(type(value), library, name)


def _is_jax_float(value: Any) -> bool:
    return _is(value, "jax", "Array") and "float" in str(value.dtype)
