"""The base of the vendor's style of test."""

import unittest
from typing import Any

import torch


def run_tests() -> None:
    unittest.main()


class TestCase(unittest.TestCase):
    def assertEqual(self, first: Any, second: Any, msg: Any = None, prec: float = 1e-5) -> None:
        if not any(isinstance(value, torch.Tensor) for value in (first, second)):
            super().assertEqual(first, second, msg)
            return
        first, second = (torch.as_tensor(value).cpu() for value in (first, second))
        torch.testing.assert_close(first, second, rtol=0, atol=prec, check_dtype=False, msg=msg)

    def assertRtolEqual(self, x: Any, y: Any, prec: float = 1e-4, prec16: float = 1e-3) -> None:
        """All but that fraction of the elements are within it, absolutely or relatively."""
        if isinstance(x, list | tuple):
            for one, other in zip(x, y, strict=True):
                self.assertRtolEqual(one, other, prec, prec16)
            return
        x, y = (torch.as_tensor(value).detach().cpu() for value in (x, y))
        super().assertEqual((x.shape, x.dtype), (y.shape, y.dtype))
        if not x.is_floating_point():
            self.assertTrue(torch.equal(x, y), "the tensors differ")
            return
        bound = prec16 if x.element_size() <= 2 else prec
        x, y = x.double(), y.double()
        near = (x - y).abs() <= bound * torch.maximum(x.abs(), y.abs()).clamp(min=1)
        wrong = int((~(near | (x == y) | (x.isnan() & y.isnan()))).sum())
        self.assertLessEqual(wrong, bound * x.numel(), f"{wrong} of {x.numel()} elements differ")
