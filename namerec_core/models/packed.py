"""Linear layers whose weights lie ready in the layout that oneDNN multiplies in."""

import torch
from torch import Tensor, nn

_TYPICAL_ROWS = 1024


class PackedLinear(nn.Module):
    """For reading on a CPU. It also spares float32 from MKL, which is slow on AMD's processors."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight.data, _TYPICAL_ROWS)
        self._bias = None if linear.bias is None else linear.bias.data

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = torch.ops.mkldnn._linear_pointwise(inputs, self._weight, self._bias, "none", [], "")
        return outputs


def pack_linears(model: nn.Module, dtype: torch.dtype) -> None:
    if torch.backends.mkldnn.is_available() and (
        dtype == torch.float32 or torch.ops.mkldnn._is_mkldnn_bf16_supported()
    ):
        for name, module in list(model.named_modules()):
            if isinstance(module, nn.Linear) and module.out_features >= 32:
                model.set_submodule(name, PackedLinear(module))
