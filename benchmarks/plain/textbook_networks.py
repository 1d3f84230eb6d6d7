"""The networks as a careful user of PyTorch would write them: stock layers, a DataLoader, float32."""

import copy
import math
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, TensorDataset

from foldhouse.ml.core.sample import FloatArray, Sample
from foldhouse.ml.networks.layers import sinusoids

LOOK_BACK = 90


class BiLstm(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        sizes = [(features, 128), (256, 64), (128, 32)]
        self.layers = nn.ModuleList(nn.LSTM(*size, batch_first=True, bidirectional=True) for size in sizes)
        self.norms = nn.ModuleList(nn.BatchNorm1d(2 * units) for _, units in sizes)
        self.dropout = nn.Dropout(0.3)
        self.head = head([64, 64, 32], 0.3)

    def forward(self, x: Tensor) -> Tensor:
        for layer, norm in zip(self.layers[:2], self.norms, strict=False):
            x = self.dropout(norm(layer(x)[0].transpose(1, 2)).transpose(1, 2))
        return self.head(self.dropout(self.norms[2](self.layers[2](x)[0][:, -1])))


class Transformer(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.embedding = nn.Linear(features, 64)
        self.register_buffer("positions", sinusoids(LOOK_BACK, 64), persistent=False)
        self.encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(64, 4, 128, 0.2, batch_first=True), 3)
        self.head = head([64, 32], 0.2)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(self.encoder(self.embedding(x) + self.positions)[:, -1])


def head(widths: list[int], dropout: float) -> nn.Module:
    layers: list[nn.Module] = []
    for sizes in pairwise(widths):
        layers += [nn.Linear(*sizes), nn.ReLU(), nn.Dropout(dropout)]
    return nn.Sequential(*layers, nn.Linear(widths[-1], 1), nn.Flatten(0))


class DailyModel:
    """One fold from scratch, on the schedule of the `reference` preset."""

    def __init__(self, name: str, seed: int, device: str, most_epochs: int = 100) -> None:
        self.build = {"bilstm": BiLstm, "transformer": Transformer}[name]
        self.seed, self.device, self.most_epochs = seed, device, most_epochs
        self.epochs: list[float] = []

    def fit(self, train: Sample) -> DailyModel:
        torch.manual_seed(self.seed)
        self.x_mean, self.x_sd = train.x.mean(axis=0), train.x.std(axis=0)
        self.y_mean, self.y_sd = train.y.mean(), train.y.std()
        training, validation = train.split(len(train) - round(0.1 * len(train)))
        batches = DataLoader(self.dataset(training), 64, shuffle=True, drop_last=len(training) % 64 == 1)
        held_out = DataLoader(self.dataset(validation), 64)
        self.network = network = self.build(train.history.shape[1]).to(self.device)
        optimiser, huber = torch.optim.Adam(network.parameters(), 1e-3), nn.HuberLoss()
        plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(optimiser, factor=0.5, patience=4, threshold=0)
        best, best_epoch = math.inf, 0
        for epoch in range(self.most_epochs):
            network.train()
            for x, y in batches:
                optimiser.zero_grad()
                huber(network(x.to(self.device)), y.to(self.device)).backward()
                nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                optimiser.step()
            loss = huber(self.outputs(held_out), held_out.dataset.tensors[1]).item()
            self.epochs.append(loss)
            plateau.step(loss)
            if loss < best:
                best, best_epoch, weights = loss, epoch, copy.deepcopy(network.state_dict())
            if epoch - best_epoch >= 15:
                break
        network.load_state_dict(weights)
        return self

    def predict(self, test: Sample) -> FloatArray:
        return self.outputs(DataLoader(self.dataset(test), 64)).numpy() * self.y_sd + self.y_mean

    def dataset(self, sample: Sample) -> TensorDataset:
        scaled = np.pad((sample.history - self.x_mean) / self.x_sd, ((LOOK_BACK - 1, 0), (0, 0)))
        x = np.stack([scaled[row : row + LOOK_BACK] for row in sample.rows], dtype=np.float32)
        y = (sample.y - self.y_mean) / self.y_sd if len(sample.y) else np.zeros(len(x))
        return TensorDataset(torch.from_numpy(x), torch.from_numpy(y).float())

    @torch.no_grad()
    def outputs(self, batches: DataLoader) -> Tensor:
        self.network.eval()
        return torch.cat([self.network(x.to(self.device)) for x, _ in batches]).cpu()
