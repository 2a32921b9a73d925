"""PyTorch's own operators, against the same on the CPU."""

import io

import launches
import pytest
import torch
import torch.nn.functional as F

import torch_npu

pytestmark = pytest.mark.usefixtures("kernels")


def out_of_no_size(x):
    return torch.cumsum(x, 1, out=x.new_empty(0))


def written_through_views(x):
    y = x.clone()
    y[1:, ::2].mul_(3)
    y.T[0].zero_()
    y[:, 3].copy_(y[:, 0].long())
    y[[0, 2], [1, 5]] = 7
    return y


def gradient(x):
    weight = x[:2, None, None, :3].clone().requires_grad_()
    F.layer_norm(F.conv2d(x[None, None], weight), (4,)).square().sum().backward()
    return weight.grad


def grown(x):
    return x.clone().resize_(40)[:24]


KNOWN_SHAPES = {
    "arithmetic": lambda x: (x * 2 + x.T.T).exp() / 3,
    "types": lambda x: (x * 9).to(torch.bfloat16).to(torch.int8) // 2,
    "products": lambda x: torch.addmm(x[:, :4], x, x.T),
    "reductions": lambda x: torch.stack([x.sum(), x.max(), x.var()]),
    "several results": lambda x: torch.cat([part.float() for part in torch.topk(x, 2)]),
    "factories": lambda x: torch.arange(6, device=x.device) + torch.eye(6, device=x.device),
    "selections": lambda x: torch.where(x > 0, x, 0).index_select(1, x.argmax(1)),
    "conjugates": lambda x: torch.view_as_real(torch.complex(x, x).conj().clone()),
    "attention": lambda x: F.scaled_dot_product_attention(*3 * [x[None, None]]),
    "out": out_of_no_size,
    "gradient": gradient,
    "resize": grown,
}
SHAPES_FROM_DATA = {
    "masks": lambda x: x[x > 0],
    "nonzero": lambda x: (x > 0).nonzero(),
    "unique": lambda x: x.round().unique(),
    "numbers": lambda x: x * x.sum().item(),
    "views": written_through_views,
}
SAMPLE = torch.randn(4, 6, generator=torch.Generator().manual_seed(1))


@pytest.mark.parametrize("name", [*KNOWN_SHAPES, *SHAPES_FROM_DATA])
def test_operators_give_what_the_cpu_gives(name):
    compute = (KNOWN_SHAPES | SHAPES_FROM_DATA)[name]
    result = compute(SAMPLE.npu())
    assert result.is_npu
    torch.testing.assert_close(result.cpu(), compute(SAMPLE))


@pytest.mark.parametrize("name", KNOWN_SHAPES)
def test_operators_queue_behind_a_kernel_without_holding_the_host(name):
    x = torch.zeros(4, 6, device="npu")
    with launches.held_stream():
        x.copy_(SAMPLE, non_blocking=True)
        result = KNOWN_SHAPES[name](x)
        assert not torch.npu.current_stream().query()
    torch.testing.assert_close(result.cpu(), KNOWN_SHAPES[name](SAMPLE))


def test_a_queued_operator_keeps_the_value_of_a_cpu_scalar():
    factor, x = torch.tensor(2.0), SAMPLE.npu()
    with launches.held_stream():
        result = x * factor
        factor.fill_(5)
    assert torch.equal(result.cpu(), SAMPLE * 2)


def test_errors_come_at_once_or_at_the_next_wait_with_their_line():
    x, far = SAMPLE.npu(), torch.tensor([9]).npu()
    torch.npu.synchronize()
    with pytest.raises(IndexError):
        x.index_select(0, far)
    with (
        pytest.raises(RuntimeError, match=r"index_select, called at .*test_tensors.py:\d+"),
        launches.held_stream(),
    ):
        x.index_select(0, far)
    assert torch.equal(x.cpu(), SAMPLE)


def test_what_a_card_refuses_is_refused():
    x = SAMPLE.npu()
    for mixed in (lambda: x + SAMPLE, lambda: x @ SAMPLE.T, lambda: x + SAMPLE.to("npu:1")):
        with pytest.raises(RuntimeError, match="same device"):
            mixed()
    with pytest.raises(TypeError, match="npu:0"):
        x.numpy()
    with pytest.raises(torch.OutOfMemoryError, match="no room"):
        torch.empty(1 << 40, dtype=torch.int8, device="npu")


def test_what_shmsim_lacks_is_named():
    with pytest.raises(AttributeError, match=r"shmsim lacks torch_npu\.npu_fusion_attention"):
        torch_npu.npu_fusion_attention()
    with pytest.raises(NotImplementedError, match="format 3"):
        torch_npu.npu_format_cast(SAMPLE.npu(), 3)


def test_random_numbers_follow_the_seed_however_late_they_are_drawn():
    def draw():
        torch.manual_seed(5)
        return [torch.randn(50, device="npu"), F.dropout(torch.ones(50, device="npu"))]

    on_cpu = torch.manual_seed(5).get_state()
    first = [each.cpu() for each in draw()]
    assert torch.equal(torch.get_rng_state(), on_cpu)
    with launches.held_stream():
        second = draw()
    assert all(torch.equal(one, other.cpu()) for one, other in zip(first, second, strict=True))
    assert not torch.equal(first[0], torch.randn(50, device="npu").cpu())


def test_copies_convert_between_any_layouts():
    on_device = torch.zeros(6, 8, dtype=torch.half, device="npu")
    on_device.T[::2].copy_(SAMPLE)
    on_host = torch.zeros(4, 12, dtype=torch.double)
    on_host[:, ::2].copy_(on_device.T[::2])
    assert torch.equal(on_host[:, ::2], SAMPLE.half().double())
    assert on_device.T[1::2].count_nonzero() == on_host[:, 1::2].count_nonzero() == 0
    assert torch.equal(SAMPLE.npu().to("npu:1").cpu(), SAMPLE)


def test_tensors_are_saved_and_loaded():
    file = io.BytesIO()
    torch.save(SAMPLE.npu(), file)
    loaded = torch.load(io.BytesIO(file.getvalue()))
    assert loaded.is_npu and torch.equal(loaded.cpu(), SAMPLE)


@pytest.mark.parametrize(("dtype", "width"), [(torch.half, 16), (torch.int8, 32)])
def test_fractal_nz_stores_strips_of_columns(dtype, width):
    plain = torch.randint(1, 100, (20, 40), generator=torch.Generator().manual_seed(2)).to(dtype)
    fractal = torch_npu.npu_format_cast(plain.npu(), 29)
    strips = -(-40 // width)
    storage = torch_npu._C._construct_storage_from_data_pointer(
        fractal.data_ptr(), fractal.device, strips * 32 * width * dtype.itemsize
    )
    stored = fractal.new_empty(0).set_(storage).view(strips, 32, width).cpu()
    for row, column in ((0, 0), (3, 17), (19, 39)):
        assert stored[column // width, row, column % width] == plain[row, column]
    assert stored.count_nonzero() == plain.numel()
    assert torch_npu.get_npu_format(fractal) == 29
    assert torch.equal((fractal[2:] + 0).cpu(), plain[2:])
    with pytest.raises(NotImplementedError, match="FRACTAL_NZ"):
        fractal.add_(1)


def test_the_like_of_a_transposed_tensor_is_contiguous():
    x = torch.zeros(2, 3, 4, 5, device="npu").mT
    assert torch.empty_like(x).stride() == (60, 20, 4, 1)
    assert torch.empty_like(x, memory_format=torch.channels_last).stride() == (60, 1, 12, 3)
    assert torch.empty_like(x, device="cpu").stride() == x.stride()
