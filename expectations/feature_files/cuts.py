"""Where to cut. A cut is a bar: the data is cut at the instant at which that bar's features are due."""

from itertools import zip_longest

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from foldhouse.warehouse.build.staged_panel import Bars, Mask, StagedPanel

Values = NDArray[np.float64]


class Cuts:
    """Early cuts are cheap to rebuild, so each kind takes the earliest bar, and draws the others."""

    def __init__(self, panel: StagedPanel, seed: int) -> None:
        self.panel, self.random = panel, np.random.default_rng(seed)
        self.starts = np.diff(panel.ticker, prepend=-1) != 0
        self.ends = np.roll(self.starts, -1)

    def among(self, bars: Mask, count: int) -> list[int]:
        found = np.flatnonzero(bars & self.panel.has_features)
        if len(found) <= count:
            return list(found[np.argsort(self.panel.date[found], kind="stable")].tolist())
        first = found[np.argmin(self.panel.date[found])]
        return [int(first), *self.random.choice(found, count - 1, replace=False).tolist()]

    def always(self) -> list[int]:
        """The first features at each closing time, any day, and the newest day that has a future."""
        panel = self.panel
        firsts = [bar for group in self.closing_together() for bar in self.among(group, 1)]
        newest = self._largest(np.where(self.ends, np.nan, panel.date.astype(float)), 1)
        return firsts + self.among(panel.has_features, 2)[1:] + newest

    def late(self) -> list[int]:
        """A day in the last tenth of the history."""
        first, last = self.panel.date.min(), self.panel.date.max()
        return self.among((self.panel.date >= last - (last - first) // 10) & ~self.ends, 2)[-1:]

    def closing_together(self) -> list[Mask]:
        """The tickers in groups, by the times of day at which they close."""
        hours = (self.panel.as_of - self.panel.date).astype(np.int64)
        latest = np.maximum.reduceat(hours, np.flatnonzero(self.starts))
        return [(latest == hour)[self.panel.ticker] for hour in np.unique(latest)]

    def at_rare_values(self, values: Values, count: int) -> list[int]:
        """Where a column leaves the value that it mostly has, as a flag does, and where it begins."""
        known = np.nan_to_num(values, nan=np.inf)
        usual = np.quantile(known[self.panel.has_features], 0.5, method="lower")
        is_rare = known != usual
        if is_rare[self.panel.has_features].mean() > 0.5:
            is_rare = self._edges(np.isnan(values))
        return self.among(is_rare, count)

    def at_telling_values(self, values: Values) -> list[int]:
        """A column's extreme values, its gaps, and its changes of regime."""
        steps = np.where(self.starts, np.nan, np.abs(np.diff(values, prepend=np.nan)))
        jumps = self._largest(steps, 2)
        return [
            *self._largest(values, 1),
            *self._largest(-values, 1),
            *self.among(self._edges(np.isnan(values)), 3),
            *jumps,
            *(bar - 1 for bar in jumps if self.panel.has_features[bar - 1]),
        ]

    def at_highest(self, scores: Values, count: int) -> list[int]:
        """Of those above 0: the highest, in turn with a draw from the rest."""
        found = self._largest(np.where(scores > 0, scores, np.nan), 20 * count)
        drawn = self.random.permutation(found[count // 2 :]).tolist()
        pairs = zip_longest(found[: count // 2], drawn[: count // 2])
        return [bar for pair in pairs for bar in pair if bar is not None]

    def before_news(self) -> list[int]:
        """Just before rows of a user's table come out: the latest, revisions, and those after their day's close."""
        panel, cuts = self.panel, []
        for relation in panel.user_tables:
            rows, eves = panel.tables[relation], panel.last_bars_before(relation)
            dates, known_on = rows["date"].to_numpy(), rows["known_at"].to_numpy().astype("datetime64[D]")
            delay = np.full(len(panel), np.nan)
            np.fmax.at(delay, eves[eves >= 0], (panel.date[eves] - dates).astype(float)[eves >= 0])
            cuts += self._largest(delay, 2) + self.among(delay >= 0, 3)
            for kind in (dates == np.roll(dates, 1), panel.date[eves] == known_on):
                cuts += self.among(panel.mask_of(eves[kind & (eves >= 0)]), 3)
        return cuts

    def over_the_year(self) -> list[int]:
        """A day in each week of the year, and the ends of a month, a quarter and a year."""
        date, has_features = self.panel.date, self.panel.has_features
        week = (date - date.astype("datetime64[Y]")).astype(int) // 7
        early = date < date[has_features].min() + np.timedelta64(372, "D")
        cuts = [bar for number in range(52) for bar in self.among(early & (week == number), 2)[-1:]]
        month = date.astype("datetime64[M]").astype(int)
        is_last = (np.roll(month, -1) != month) & ~self.ends
        return cuts + [
            bar for months in (1, 3, 12) for bar in self.among(is_last & ((month + 1) % months == 0), 1)
        ]

    def at_events(self) -> list[int]:
        """Large moves and their eves, surges of volume, records, holes, missing values, and a ticker's last days."""
        panel = self.panel
        with np.errstate(all="ignore"):
            move = np.log(panel.column("close") / panel.column("last_close"))
            volume = panel.column("volume")
            surge = np.where(self.starts, np.nan, volume / np.roll(volume, 1))
        by_ticker = pd.Series(panel.column("close")).groupby(panel.ticker)
        is_low, is_high = (
            panel.column("close") == record for record in (by_ticker.cummin(), by_ticker.cummax())
        )
        eve = np.where(self.ends, np.nan, np.roll(np.abs(move), -1))
        before_hole = (np.diff(panel.column("day_number"), append=np.nan) > 1) & ~self.ends
        lacks_value = np.isnan(panel.column("open") + panel.column("high") + volume) | (volume == 0)
        stops_early = self.ends & (panel.date < panel.date.max())
        return [
            *self._large(-move, 12),
            *self._large(move, 12),
            *self._large(eve, 4),
            *self._largest(np.where(is_low, -move, np.nan), 3),
            *self._largest(np.where(is_high, move, np.nan), 3),
            *self._large(surge, 4),
            *self.among(before_hole, 2),
            *self.among(lacks_value, 2),
            *self.among(stops_early | np.roll(stops_early, -1), 4),
        ]

    def _large(self, values: Values, count: int) -> list[int]:
        """The very largest, and a draw from the top 2%."""
        top = self._largest(values, max(count, int(self.panel.has_features.sum()) // 50))
        return top[: count // 4] + self.random.permutation(top[count // 4 :])[: count - count // 4].tolist()

    def _largest(self, values: Values, count: int) -> list[int]:
        found: Bars = np.flatnonzero(np.isfinite(values) & self.panel.has_features)
        if len(found) > count:
            found = found[np.argpartition(-values[found], count)[:count]]
        return list(found[np.argsort(-values[found], kind="stable")].tolist())

    def _edges(self, flags: Mask) -> Mask:
        """The bars on both sides of each change."""
        changed = (flags != np.roll(flags, 1)) & ~self.starts
        return np.asarray(changed | np.roll(changed, -1))
