"""The vendor's operators, against NumPy."""

import numpy as np
import pytest
import torch

import torch_npu
import torchair

RANDOM = np.random.default_rng(1)
LEFT = RANDOM.integers(-128, 128, (2, 5, 300), dtype=np.int8)
RIGHT = RANDOM.integers(-128, 128, (300, 7), dtype=np.int8)
SUMS = LEFT.astype(np.int64) @ RIGHT.astype(np.int64)
BIAS = RANDOM.integers(-999, 999, 7, dtype=np.int32)
SCALE = RANDOM.uniform(1e-4, 1e-3, 7).astype(np.float32)
SHORT_SCALE = (SCALE.view(np.uint32) >> 13 << 13).view(np.float32)


def npu(array):
    return torch.from_numpy(array).npu()


def product(scale, **options):
    return torch_npu.npu_quant_matmul(npu(LEFT), npu(RIGHT), scale, **options)


@pytest.mark.parametrize("axes", [1, 2])
def test_rms_norm_goes_over_the_axes_of_gamma(axes):
    x = RANDOM.normal(size=(3, 4, 16)).astype(np.float16)
    gamma = RANDOM.normal(size=x.shape[-axes:]).astype(np.float16)
    result, reciprocal = torch_npu.npu_rms_norm(npu(x), npu(gamma), 0.25)
    root = np.sqrt(np.mean(x.astype(float) ** 2, tuple(range(-axes, 0)), keepdims=True) + 0.25)
    assert (result.device.type, result.dtype) == ("npu", torch.float16)
    np.testing.assert_allclose(result.cpu(), x / root * gamma, rtol=1e-3, atol=1e-7)
    np.testing.assert_allclose(reciprocal.cpu(), 1 / root, rtol=1e-6)


def test_a_scale_word_holds_the_scale_and_the_offset():
    words = torch_npu.npu_trans_quant_param(npu(np.float32([-1.0001, 2])), npu(np.float32([-3, 4])))
    assert words.tolist() == [0x7FA0_BF80_0000, 0x4080_4000_0000]


@pytest.mark.parametrize("packed", [False, True])
def test_float16_products_use_19_bits_of_the_scale(packed):
    scale = torch_npu.npu_trans_quant_param(npu(SCALE)) if packed else npu(SCALE)
    result = product(scale, bias=npu(BIAS), output_dtype=torch.float16)
    expected = ((SUMS + BIAS).astype(np.float32) * SHORT_SCALE).astype(np.float16)
    np.testing.assert_array_equal(result.cpu(), expected)


def test_int8_products_are_offset_and_saturate():
    offset = np.float32([-100, -3, 0, 1, 2, 50, 100])
    result = product(npu(SCALE), offset=npu(offset))
    expected = np.clip(np.rint(SUMS.astype(np.float32) * SHORT_SCALE) + offset, -128, 127)
    assert {-128, 127} <= set(expected.flat)
    np.testing.assert_array_equal(result.cpu(), expected.astype(np.int8), strict=True)


def test_a_float_bias_comes_after_both_scales():
    by_token = np.float32([1, 2, 3, 4, 5])
    bias = BIAS.astype(np.float32)
    result = product(
        npu(SCALE), pertoken_scale=npu(by_token), bias=npu(bias), output_dtype=torch.bfloat16
    )
    expected = SUMS * SCALE.astype(float) * by_token[:, None] + bias
    np.testing.assert_allclose(result.float().cpu(), expected, rtol=2**-8, atol=1e-3)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"group_sizes": [1, 1, 32]}, NotImplementedError, "the argument group_sizes"),
        ({"output_dtype": torch.int32}, NotImplementedError, "output_dtype of torch.int32"),
        ({"offset": torch.ones(7), "output_dtype": torch.float16}, ValueError, "offset is for"),
    ],
)
def test_what_is_not_there_is_named(options, error, words):
    with pytest.raises(error, match=words):
        product(npu(SCALE), **options)


def test_torchair_imports_and_names_what_it_lacks():
    with pytest.raises(AttributeError, match=r"shmsim lacks torchair\.get_npu_backend"):
        torchair.get_npu_backend()
    with pytest.raises(NotImplementedError, match="graph compiler"):
        torchair.CompilerConfig()
