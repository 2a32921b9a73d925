"""Normalisation over a tensor's last axes."""

import torch


def npu_rms_norm(
    self: torch.Tensor, gamma: torch.Tensor, epsilon: float = 1e-6
) -> tuple[torch.Tensor, torch.Tensor]:
    """The result, and in float32 the reciprocal of each root mean square."""
    if gamma.dim() == 0 or self.shape[-gamma.dim() :] != gamma.shape:
        raise ValueError(
            f"npu_rms_norm: gamma's shape {tuple(gamma.shape)} is not the end of "
            f"the input's {tuple(self.shape)}"
        )
    wide = self.float()
    axes = tuple(range(-gamma.dim(), 0))
    reciprocal = torch.rsqrt(wide.square().mean(axes, keepdim=True) + epsilon)
    return (wide * reciprocal * gamma.float()).to(self.dtype), reciprocal
