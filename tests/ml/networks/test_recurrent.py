import pytest
import torch

from foldhouse.ml.networks.recurrent import Gru, RecurrentShape


@pytest.mark.parametrize("both_ways", [False, True])
@pytest.mark.parametrize("length", [1, 10])
@pytest.mark.parametrize(("bfloat16", "tolerance"), [(False, 1e-5), (True, 0.03)])
def test_the_gru_has_the_states_and_gradients_of_pytorchs_own(both_ways, length, bfloat16, tolerance):
    torch.manual_seed(0)
    layer, windows = Gru(3, 8, both_ways), torch.randn(5, length, 3, requires_grad=True)
    with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
        ours = layer(windows).float()
    theirs = torch.cat(list(layer.stock(windows)[1]), dim=1)
    weights = torch.randn_like(theirs)
    results = (
        [states, *torch.autograd.grad((states * weights).sum(), [windows, *layer.parameters()])]
        for states in (ours, theirs)
    )
    for mine, expected in zip(*results, strict=True):
        assert (mine - expected).norm() <= tolerance * expected.norm()


@pytest.mark.parametrize("cell", ["gru", "bigru", "lstm", "cnn_bilstm"])
def test_an_output_reads_every_day_of_its_own_window_and_no_other(cell):
    windows = torch.randn(4, 10, 3, requires_grad=True)
    RecurrentShape(cell, 10, 8, 0.0).build(3)(windows)[2].backward()
    assert windows.grad.abs().sum(dim=2).gt(0).sum(dim=1).tolist() == [0, 0, 10, 0]
