"""Made-up filers, written as the SEC writes its quarterly ZIPs.

The planted signal: each year a firm books orders that lift the next year's growth, and they show in its deferred
revenue and its fourth quarter. Growth also persists a little. Nothing else says anything about the future.
"""

import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from foldhouse.warehouse.ingest.sec.landing import SEEDS
from foldhouse.warehouse.ingest.sec.quarters import SIMULATED

Grid = NDArray[np.float64]  # firms x years

# Far above any real filer's.
FIRST_CIK = 9_000_000_001
INDUSTRIES = (2834, 3674, 7372, 5812, 1311, 3841, 6022, 4911, 3559, 8071, 2086, 5045)
FIRMS_PER_INDUSTRY = 75
OLD_NUMBERS = ["adsh", "tag", "version", "coreg", "ddate", "qtrs", "uom", "value", "footnote"]
NEW_NUMBERS = ["adsh", "tag", "version", "ddate", "qtrs", "uom", "segments", "coreg", "value", "footnote"]
# Two years before the first filing, so that it has comparatives.
RUN_IN = 2


@dataclass(frozen=True)
class Quarter:
    name: str
    submissions: pd.DataFrame
    numbers: pd.DataFrame

    def write(self, folder: Path, old_layout: bool = False) -> Path:
        numbers = self.numbers[self.numbers["segments"].isna()] if old_layout else self.numbers
        tables = {
            "sub.txt": self.submissions,
            "num.txt": numbers.reindex(columns=OLD_NUMBERS if old_layout else NEW_NUMBERS),
        }
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"{self.name}.zip"
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.comment = SIMULATED
            for name, table in tables.items():
                archive.writestr(name, table.to_csv(sep="\t", index=False, lineterminator="\n"))
        return path


class Filers:
    """A population that files from `first_year` for `years` years. Some firms start late, and some vanish."""

    def __init__(self, firms: int = 300, first_year: int = 2015, years: int = 9, seed: int = 0) -> None:
        self.random = random = np.random.default_rng(seed)
        self.first_year, self.years = first_year, years
        self.shape = (firms, RUN_IN + years)
        step = np.arange(RUN_IN + years)
        self.industry = np.arange(firms) % min(len(INDUSTRIES), max(1, firms // FIRMS_PER_INDUSTRY))
        self.country = np.where(random.random(firms) < 0.03, "CA", "US")
        starts = np.where(random.random(firms) < 0.15, random.choice(step[RUN_IN:], firms), RUN_IN)
        self.files = (step >= starts[:, None]) & (step < (starts + random.geometric(0.03, firms))[:, None])
        # Year ends are counted in months from January 1970. A change of year end puts six months between two.
        months = random.choice([11, 8, 5], firms, p=[0.86, 0.08, 0.06])
        self.changes = (random.random(firms) < 0.05)[:, None] & (
            step == random.choice(step[1:], firms)[:, None]
        )
        self.ends = (
            12 * (first_year - 1971 - RUN_IN + step) + months[:, None] + 6 * self.changes.cumsum(axis=1)
        )
        self.orders = random.normal(size=self.shape)
        self.figures = self._statements(self._revenues())

    def quarters(self) -> Iterator[Quarter]:
        filings = self._filings()
        for period in pd.period_range(f"{self.first_year}Q1", periods=4 * self.years, freq="Q"):
            chosen = filings[filings["filed"].between(period.start_time, period.end_time)]
            yield Quarter(str(period).lower(), self._submissions(chosen), self._numbers(chosen))

    def _revenues(self) -> Grid:
        own = 0.08 * self.random.normal(size=self.shape)
        for year in range(1, self.shape[1]):
            own[:, year] += 0.25 * own[:, year - 1] + 0.07 * self.orders[:, year - 1]
        tide = self.random.normal(0.05, 0.05, (len(INDUSTRIES), self.shape[1]))[self.industry]
        return np.exp(self.random.normal(20, 1.5, (self.shape[0], 1)) + (own + tide).cumsum(axis=1))

    def _statements(self, revenue: Grid) -> dict[str, Grid]:
        def times(base: Grid, usual: float, noise: float = 0.1) -> Grid:
            firm = self.random.lognormal(np.log(usual), 0.25, (len(base), 1))
            return base * firm * self.random.lognormal(0, noise, self.shape)

        self.metrics = pd.read_csv(SEEDS / "sec_metrics.csv", index_col="metric")
        tags = pd.read_csv(SEEDS / "sec_tags.csv")
        self.metrics["tag"] = tags.groupby("metric")["tag"].first()
        # The small items are noise, and a third of the firms lack each.
        figures = {
            metric: np.where(self.random.random((len(revenue), 1)) < 0.33, np.nan, times(revenue, 0.04))
            for metric in self.metrics.index
        }
        assets, cost = times(revenue, 1.3), times(revenue, 0.55, 0.03)
        equity, operating = times(assets, 0.4), revenue - cost - times(revenue, 0.3, 0.05)
        return figures | {
            "revenue": revenue,
            "cost_of_revenue": cost,
            "gross_profit": revenue - cost,
            "operating_income": operating,
            "net_income": 0.75 * operating,
            "operating_cash_flow": 0.75 * operating + times(revenue, 0.04),
            "assets": assets,
            "liabilities_and_equity": assets,
            "equity": equity,
            "liabilities": assets - equity - np.nan_to_num(figures["temporary_equity"]),
            "deferred_revenue": times(revenue, 0.08, 0.05) * np.exp(0.3 * self.orders),
        }

    def _filings(self) -> pd.DataFrame:
        firm, year = np.nonzero(self.files)
        count = len(firm)
        late = (self.random.random(count) < 0.06) * self.random.integers(40, 200, count)
        annual = pd.DataFrame({"firm": firm, "year": year, "form": "10-K", "end": self.ends[firm, year]})
        annual["delay"] = self.random.integers(45, 90, count) + late
        # These first report too much, and put it right in an amendment and in every later comparative.
        restated = self.random.random(count) < 0.04
        parts = [
            annual.assign(error=np.where(restated, 1.08, 1)),
            annual[restated].assign(form="10-K/A", delay=annual["delay"][restated] + 150),
            annual[self.changes[firm, year]].assign(
                form="10-KT", end=lambda rows: rows["end"] - 12, delay=70
            ),
            *(
                annual.assign(form="10-Q", end=annual["end"] - 12 + 3 * q, delay=38, quarter=q)
                for q in (1, 2, 3)
            ),
        ]
        filings = (
            pd.concat(parts, ignore_index=True).fillna({"error": 1, "quarter": 0}).astype({"quarter": int})
        )
        filings["filed"] = _month_ends(filings["end"].to_numpy()) + filings["delay"].to_numpy(
            "timedelta64[D]"
        )
        filings["adsh"] = [f"{FIRST_CIK + f}-00-{n % 10**6:06}" for n, f in enumerate(filings["firm"])]
        return filings

    def _submissions(self, filings: pd.DataFrame) -> pd.DataFrame:
        firm = filings["firm"].to_numpy()
        return pd.DataFrame(
            {
                "adsh": filings["adsh"],
                "cik": FIRST_CIK + firm,
                "name": [f"SIMULATED FILER {number + 1}" for number in firm],
                "sic": np.array(INDUSTRIES)[self.industry[firm]],
                "countryba": self.country[firm],
                "form": filings["form"],
                "period": _written(filings["end"].to_numpy()),
                "filed": filings["filed"].dt.strftime("%Y%m%d"),
                "accepted": filings["filed"].dt.strftime("%Y-%m-%d 16:05:00.0"),
            }
        )

    def _numbers(self, filings: pd.DataFrame) -> pd.DataFrame:
        form = filings["form"]
        annual, interim, transition = (
            filings[form.isin(forms)] for forms in (["10-K", "10-K/A"], ["10-Q"], ["10-KT"])
        )
        firm, year = annual["firm"].to_numpy(), annual["year"].to_numpy()
        rows = []
        for back in range(3):
            shown = self.metrics.drop("revenue")
            shown = shown[(shown["statement"] != "balance") | (back < 2)]
            values = np.concatenate([self.figures[metric][firm, year - back] for metric in shown.index])
            columns = {
                "adsh": np.tile(annual["adsh"], len(shown)),
                "ddate": np.tile(_written(self.ends[firm, year - back]), len(shown)),
                "tag": shown["tag"].to_numpy().repeat(len(firm)),
                "uom": shown["unit"].to_numpy().repeat(len(firm)),
                "qtrs": np.where(shown["statement"] == "balance", 0, 4).repeat(len(firm)),
            }
            revenue = self.figures["revenue"][firm, year - back] * (1 if back else annual["error"])
            totals = _revenue_rows(annual, self.ends[firm, year - back], 4, revenue)
            segment = totals.assign(segments="BusinessSegments=Americas;", value=0.6 * totals["value"])
            rows += [pd.DataFrame(columns | {"value": values}), totals, segment]
        firm, year, place = (interim[column].to_numpy() for column in ("firm", "year", "quarter"))
        for back in range(2):
            # New orders begin to ship in the fourth quarter.
            last_share = 0.25 + 0.012 * self.orders[firm, year - back] + 0.01 * np.sin(firm * (year - back))
            quarter = self.figures["revenue"][firm, year - back] * (1 - last_share) / 3
            end = self.ends[firm, year - back] - 12 + 3 * place
            to_date = _revenue_rows(interim, end, place, quarter * place)
            rows += [_revenue_rows(interim, end, 1, quarter), to_date[place > 1]]
        half_year = self.figures["revenue"][transition["firm"], transition["year"]] / 2
        rows.append(_revenue_rows(transition, transition["end"].to_numpy(), 2, half_year))
        numbers = pd.concat(rows).dropna(subset="value")
        return numbers.assign(version="us-gaap/2020", value=numbers["value"].round())


def _revenue_rows(
    filings: pd.DataFrame, ends: NDArray[np.int64], quarters: int | NDArray[np.int64], values: Grid
) -> pd.DataFrame:
    """Half of the firms change their revenue tag with fiscal 2018, as most real ones did."""
    year_end = filings["end"] + np.where(filings["quarter"] > 0, 12 - 3 * filings["quarter"], 0)
    newer = np.where(
        year_end >= 12 * 48, "RevenueFromContractWithCustomerExcludingAssessedTax", "SalesRevenueNet"
    )
    tag = np.where(filings["firm"] % 2, "Revenues", newer)
    columns = {
        "adsh": filings["adsh"],
        "ddate": _written(ends),
        "tag": tag,
        "qtrs": quarters,
        "value": values,
    }
    return pd.DataFrame(columns).assign(uom="USD")


def _month_ends(months: NDArray[np.int64]) -> NDArray[np.datetime64]:
    return (months + 1).astype("datetime64[M]").astype("datetime64[D]") - np.timedelta64(1, "D")


def _written(months: NDArray[np.int64]) -> NDArray[np.int64]:
    """As yyyymmdd."""
    days = pd.DatetimeIndex(_month_ends(months))
    return (days.year * 10_000 + days.month * 100 + days.day).to_numpy(np.int64)


def write_filers(folder: Path, filers: Filers) -> list[Path]:
    """The first year is in the old layout, and the rest in the re-issued one."""
    return [quarter.write(folder, old_layout=number < 4) for number, quarter in enumerate(filers.quarters())]
