"""Products of 16-bit floats have the sums of the cube unit: in float32, in order of depth."""

import pytest
import torch

import torch_npu  # noqa: F401


def in_order_of_depth(left, right):
    sums = torch.zeros(*left.shape[:-1], right.shape[-1])
    for step in range(left.shape[-1]):
        sums += left[..., step, None].float() * right[..., None, step, :].float()
    return sums.to(left.dtype)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@pytest.mark.parametrize(
    ("batch", "rows", "depth", "columns"),
    [((), 200, 700, 150), ((3,), 70, 530, 90), ((2,), 1, 1, 1), ((), 3, 0, 2)],
)
def test_matmul(dtype, batch, rows, depth, columns):
    torch.manual_seed(1)
    left = torch.randn(*batch, rows, depth).to(dtype)
    right = torch.randn(*batch, columns, depth).to(dtype).mT
    assert torch.equal((left.npu() @ right.npu()).cpu(), in_order_of_depth(left, right))


def test_out_may_be_strided_or_empty():
    left = torch.randint(-3, 4, (2, 5, 7)).half()
    right = torch.randint(-3, 4, (2, 7, 3)).half()
    for out in (torch.empty(5, 2, 3).half().npu().transpose(0, 1), torch.empty(0).half().npu()):
        torch.bmm(left.npu(), right.npu(), out=out)
        assert torch.equal(out.cpu(), left @ right)


def test_shapes_that_do_not_fit_are_refused():
    left = torch.ones(2, 3).half().npu()
    with pytest.raises(RuntimeError, match="cannot be multiplied"):
        torch.mm(left, left, out=left.clone())
        torch.npu.synchronize()
