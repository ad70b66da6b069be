"""Narrows a BERT's feed-forward layers, which take half of its time."""

from collections.abc import Callable
from typing import Any

import torch

_RIDGE = 1e-3


@torch.no_grad()
def narrow_feed_forward(bert: Any, width: int, run_sample: Callable[[], Any]) -> None:
    """Keep the units that add most to each layer's output, and refit the output weights by least
    squares, so that the kept units stand in for the others."""
    for layer in bert.encoder.layer:
        up, down = layer.intermediate.dense, layer.output.dense
        units = _inputs_of(down, run_sample).double()
        importance = units.std(dim=0) * down.weight.norm(dim=0)
        kept = importance.topk(width).indices.sort().values
        mean = units.mean(dim=0)
        centred = units - mean
        moments = centred[:, kept].T @ centred
        ridge = _RIDGE * moments[:, kept].diagonal().mean() * torch.eye(width, device=kept.device)
        stand_ins = torch.linalg.solve(
            moments[:, kept] + ridge, moments + ridge @ _selection(kept, units)
        )
        weight = down.weight.double() @ stand_ins.T
        down.bias += (down.weight.double() @ mean - weight @ mean[kept]).float()
        down.weight = torch.nn.Parameter(weight.float().contiguous())
        up.weight, up.bias = torch.nn.Parameter(up.weight[kept]), torch.nn.Parameter(up.bias[kept])
        up.out_features = down.in_features = width
    bert.config.intermediate_size = width


def _selection(kept: torch.Tensor, units: torch.Tensor) -> torch.Tensor:
    """What the refit is drawn towards: each kept unit standing for itself alone."""
    return torch.eye(units.shape[1], device=kept.device)[kept]


def _inputs_of(layer: torch.nn.Module, run_sample: Callable[[], Any]) -> torch.Tensor:
    seen: list[torch.Tensor] = []
    with layer.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0].flatten(0, -2))):
        run_sample()
    return torch.cat(seen)
