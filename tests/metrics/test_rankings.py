"""The ranking study's views, against pandas, SciPy and statsmodels, on SIMULATED returns."""

from contextlib import contextmanager
from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from benchmarks.accuracy import ranking_verdicts as battery
from benchmarks.evaluation.rankings import persistent_noise, simulated_world, store_factors, store_ranking
from foldhouse.warehouse import store
from foldhouse.warehouse.build import dbt
from foldhouse.workspace import Workspace

WORLD = simulated_world(60, 80, seed=0)
NOISE, OTHER_NOISE = (persistent_noise(WORLD.shape, 6, np.random.default_rng(seed)) for seed in (1, 2))
PAYING = WORLD.paying(0.008 * NOISE)
GOOD, USELESS = WORLD.on_rows(NOISE), WORLD.on_rows(OTHER_NOISE)
# Some stocks always earn more, and scores that never change favour them or not by chance.
LUCKY = WORLD.paying(0.02 * np.broadcast_to(OTHER_NOISE[0], WORLD.shape)).outcomes
FIXED, OTHER_FIXED = (WORLD.on_rows(np.broadcast_to(NOISE[date], WORLD.shape)) for date in (0, 42))


@pytest.fixture(scope="module")
def connection(tmp_path_factory):
    with store.writing(Workspace.at(tmp_path_factory.mktemp("rankings"))) as draft:
        dbt.build(draft, ["ranking_metrics"])
        yield draft.connection


@pytest.fixture(scope="module")
def run(connection):
    """`with run(outcomes, scores) as read`: it is stored until the block ends, and `read` gives a view."""

    @contextmanager
    def running(outcomes, scores, factors=WORLD.factors, before="", **settings):
        connection.begin()
        try:
            store_factors(connection, factors)
            if before:
                connection.execute(before)

            def read(view):
                return connection.sql(f"from metrics.ranking_{view}").df()

            read.notes = store_ranking(connection, "1", outcomes, scores, **settings)
            yield read
        finally:
            connection.rollback()

    return running


@pytest.fixture(scope="module")
def rough(run):
    """Every view of a run with ties, missing scores, halts and a last date with no outcomes, and its usable rows."""
    random = np.random.default_rng(3)
    rows = PAYING.outcomes.assign(
        outcome=PAYING.outcomes.outcome.round(3).where(PAYING.outcomes.period < 59),
        obstacle=random.choice(np.array([None, "halt", "price limit"]), len(GOOD), p=[0.95, 0.03, 0.02]),
    )
    scores = np.where(random.random(len(GOOD)) < 0.05, np.nan, GOOD).astype(np.float32)
    with run(rows, {"fine": scores, "coarse": scores.round()}) as read:
        names = (
            "by_date summary by_sector decay quantiles equity portfolios holdings factor_exposures untradable"
        )
        views = {name: read(name) for name in [*names.split(), "significance", "by_liquidity", "list"]}
    usable = rows.assign(fine=scores, coarse=scores.round())[rows.obstacle.isna()]
    return views, rows, usable.dropna(subset=["fine", "outcome"])


def of(view, **keys):
    return view[(view[list(keys)] == pd.Series(keys)).all(axis="columns")]


def spearman(rows, score):
    return stats.spearmanr(rows[score], rows.outcome).statistic


@pytest.mark.parametrize("model", ["fine", "coarse"])
def test_ics_equal_scipys_without_the_untradable_and_the_unscored(rough, model):
    views, _, usable = rough
    dates = [rows for _, rows in usable.groupby("period")]
    rank_ics = [spearman(rows, model) for rows in dates]
    by_date = of(views["by_date"], model=model).sort_values("decision_date")
    np.testing.assert_allclose(by_date.rank_ic, rank_ics, atol=1e-12)
    np.testing.assert_allclose(by_date.ic, [rows[model].corr(rows.outcome) for rows in dates], atol=1e-6)
    [summary] = of(views["summary"], model=model).itertuples()
    assert summary.n_dates == 59
    assert summary.rank_ic_t == pytest.approx(stats.ttest_1samp(rank_ics, 0).statistic)


def test_sectors_are_ranked_within_themselves_and_weighted_by_their_stocks(rough):
    views, _, usable = rough
    groups = usable.groupby(["period", "sector"], observed=True)
    ics = pd.DataFrame({"ic": groups.apply(spearman, "fine"), "n": groups.size()}).query("n >= 5")
    np.testing.assert_allclose(of(views["by_sector"], model="fine").rank_ic, ics.ic.groupby("sector").mean())
    by_date = (ics.ic * ics.n).groupby("period").sum() / ics.n.groupby("period").sum()
    assert of(views["summary"], model="fine").sector_rank_ic.item() == pytest.approx(by_date.mean())


def test_decay_and_liquidity_correlate_the_ranks_of_whole_dates(rough):
    views, rows, usable = rough
    scores, outcomes = (
        usable.pivot(index="period", columns="stock", values=name).rank(axis="columns")
        for name in ("fine", "outcome")
    )
    decay = of(views["decay"], model="fine")
    expected = [scores.corrwith(outcomes.shift(-delay), axis="columns").mean() for delay in decay.delay]
    assert decay.delay.to_list() == [0, 1, 2, 3, 6, 12]
    np.testing.assert_allclose(decay.rank_ic, expected)
    thirds = rows.groupby("period").dollar_volume.transform(lambda volume: pd.qcut(volume, 3, labels=False))
    thirds = rows.assign(third=thirds).pivot(index="period", columns="stock", values="third")
    expected = [scores.where(thirds == third).corrwith(outcomes, axis="columns").mean() for third in range(3)]
    np.testing.assert_allclose(of(views["by_liquidity"], model="fine").rank_ic, expected)


def test_fifths_and_their_turnover_equal_those_of_qcut(rough):
    views, _, usable = rough
    # Ranks spare qcut the rounding of an edge that falls on a score.
    fifth = usable.groupby("period").fine.transform(lambda score: pd.qcut(5 * score.rank(), 5, labels=False))
    groups = usable.groupby([fifth, "period"])
    means, names = groups.outcome.mean(), groups.stock.agg(set)
    quantiles = of(views["quantiles"], model="fine")
    np.testing.assert_allclose(quantiles.annual_return, 12 * means.groupby(level=0).mean(), rtol=2e-3)
    new = [
        np.mean([len(names[f, t] - names[f, t - 1]) / len(names[f, t]) for t in range(1, 59)])
        for f in range(5)
    ]
    np.testing.assert_allclose(quantiles.share_new, new)
    spread = of(views["summary"], model="fine").spread.item()
    assert spread == pytest.approx(12 * (means[4] - means[0]).mean(), rel=2e-3)


def test_alpha_betas_and_their_errors_equal_statsmodels(rough):
    views, *_ = rough
    for portfolio in ("long_short", "top_k"):
        returns = of(views["equity"], model="fine", portfolio=portfolio).sort_values("decision_date")
        ours = of(views["factor_exposures"], model="fine", portfolio=portfolio).set_index("factor")
        factors = WORLD.factors.pivot(index="date", columns="factor", values="value")[ours.index[1:]][:59]
        fit = sm.OLS(returns.active_return.to_numpy(), sm.add_constant(factors)).fit(cov_type="HC1")
        np.testing.assert_allclose(ours.coefficient, fit.params * [12, 1, 1, 1, 1], rtol=2e-3)
        np.testing.assert_allclose(ours.t, fit.tvalues)
        assert ours.r2.iloc[0] == pytest.approx(fit.rsquared)
    alpha = of(views["significance"], model="fine", question="beyond_factors")
    assert alpha.main_statistic.item() == pytest.approx(of(views["summary"], model="fine").alpha_t.item())


def rank_products(rows, scores):
    """Each row's share of its date's rank IC."""
    rows = rows.assign(score=scores).dropna(subset="score").set_index(["period", "stock"])
    ranks = rows.groupby("period")[["score", "outcome"]].transform(lambda x: stats.zscore(x.rank()))
    return ranks.score * ranks.outcome


def clustered_t(terms):
    groups = terms.index.to_frame().to_numpy()
    model = sm.OLS(terms.to_numpy(), np.ones((len(terms), 1)))
    return model.fit(cov_type="cluster", cov_kwds={"groups": groups}).tvalues.item()


def test_the_test_of_the_rank_ic_clusters_by_date_and_by_stock(run):
    with run(LUCKY, {"fixed": FIXED}) as read:
        tested, plain = of(read("significance"), question="ranking"), read("summary")
    assert tested.main_statistic.item() == pytest.approx(clustered_t(rank_products(LUCKY, FIXED)), rel=0.03)
    assert abs(tested.main_statistic.item()) < abs(plain.rank_ic_t.item()) / 2


def test_the_gain_over_composite_is_clustered_too(run):
    days = "'1999-01-31', '1999-10-31', '1999-12-01', '2000-01-31', '2004-12-31'"
    folds = f"insert into results.ranking_folds values ('1', 0, {days}, 800)"
    with run(LUCKY, {"learnt": FIXED, "composite": OTHER_FIXED}, before=folds) as read:
        tested = of(read("significance"), question="beats_composite").main_statistic.item()
    gains = rank_products(LUCKY, FIXED) - rank_products(LUCKY, OTHER_FIXED)
    assert tested == pytest.approx(clustered_t(gains), rel=0.03)
    assert abs(tested) < abs(stats.ttest_1samp(gains.groupby("period").mean(), 0).statistic) / 2


def test_luck_in_the_stocks_is_no_change_between_two_runs(run, connection):
    later = (LUCKY.period >= 10).to_numpy()
    with run(LUCKY, {"lucky": OTHER_FIXED, "same": FIXED, "improved": FIXED}) as read:
        second = {"lucky": FIXED, "same": FIXED, "improved": LUCKY.outcome.to_numpy()}
        store_ranking(connection, "2", LUCKY[later], {name: scores[later] for name, scores in second.items()})
        changes = of(read("run_changes"), run_id="1", other_run_id="2").set_index("model")
    gains = (rank_products(LUCKY, FIXED) - rank_products(LUCKY, OTHER_FIXED))[later]
    assert stats.ttest_1samp(gains.groupby("period").mean(), 0).pvalue < 0.01
    assert changes.statistic.lucky == pytest.approx(clustered_t(gains), rel=0.03)
    assert changes.change.to_dict() == {"lucky": "no clear change", "same": "identical", "improved": "better"}


def test_holdings_add_up_to_the_returns_and_no_blocked_stock_is_bought(rough):
    views, rows, _ = rough
    keys = ["model", "portfolio", "decision_date"]
    held = views["holdings"].dropna(subset="outcome").merge(rows[["decision_date", "ticker", "obstacle"]])
    summed = held.groupby(keys).contribution.sum()
    np.testing.assert_allclose(summed, views["equity"].set_index(keys).gross_return[summed.index], atol=1e-7)
    blocked = held[held.obstacle.notna()]
    assert len(blocked) > 100 and blocked.is_stuck.all() and not blocked.is_new.any()
    known = rows[rows.period < 59]
    assert views["untradable"].n_halted.sum() == (known.obstacle == "halt").sum()


def test_money_figures_follow_from_the_returns(rough):
    views, *_ = rough
    trades = of(views["equity"], model="fine", portfolio="long_short").sort_values("decision_date")
    net = trades.gross_return - 2 * trades.turnover * 7.5e-4
    equity = (1 + net).cumprod()
    [summary] = of(views["summary"], model="fine").itertuples()
    assert summary.net_return == pytest.approx(12 * net.mean(), rel=2e-3)
    assert summary.sharpe == pytest.approx(12**0.5 * net.mean() / net.std(), rel=2e-3)
    assert summary.max_drawdown == pytest.approx((1 - equity / equity.cummax().clip(lower=1)).max())
    assert trades.gross_return.sum() == pytest.approx(
        2 * trades.turnover.sum() * summary.break_even_bps / 1e4
    )
    assert of(views["significance"], model="fine", question="money").effect.item() == pytest.approx(
        summary.net_return
    )


def test_the_newest_list_is_of_the_date_with_no_outcome_and_marks_the_top_k(rough):
    views, rows, _ = rough
    newest = of(views["list"], model="fine")
    assert set(newest.decision_date) == {rows.decision_date.max()}
    assert newest.score.is_monotonic_decreasing and newest["rank"].iloc[0] == 1
    assert 45 <= newest.top_k.notna().sum() <= 50


def test_a_vanished_stock_is_sold_once_and_stressed_unless_its_delisting_return_is_known(run):
    rows = WORLD.outcomes.query("period < 3 and stock < 20").assign(
        outcome=0.0, obstacle=None, delisting_return=np.nan
    )
    first, second = (rows.period == 0) & (rows.stock >= 18), (rows.period == 1) & (rows.stock >= 18)
    rows.loc[first, ["vanished", "outcome"]] = True, -0.5
    rows.loc[first & (rows.stock == 18), "delisting_return"] = -0.5
    rows.loc[second, "obstacle"] = "no bar"
    with run(rows, {"signal": rows.stock.to_numpy(float)}, cost_bps=0) as read:
        trades = of(read("equity"), portfolio="long_short").sort_values("decision_date")
        stress = of(read("delisting_stress"), portfolio="long_short")
    assert trades.n_stuck.sum() == 0
    assert trades.active_return.iloc[0] == pytest.approx(2 * 0.25 * -0.5)
    assert trades.stressed_active_return.iloc[0] == pytest.approx(0.25 * -0.5 + 0.25 * (0.5 * 0.7 - 1))
    assert (stress.n_vanished.item(), stress.n_stressed.item()) == (2, 1)


def test_a_flag_that_few_stocks_have_is_still_traded_and_a_constant_is_not_tested(run):
    flag = (WORLD.outcomes.stock < 3).to_numpy(float)
    with run(WORLD.outcomes, {"flag": flag, "constant": 0 * flag}) as read:
        assert read("quantiles")[["fifth", "n_stocks"]].to_numpy().tolist() == [[1, 77], [5, 3]]
        assert read("verdicts").model.to_list() == ["flag"]
        assert "constant never gave 10 stocks scores that differ" in read.notes[0]


def test_daily_factors_are_compounded_from_entry_to_exit(run):
    days = pd.date_range("2000-01-01", "2005-01-20")
    daily = pd.Series(np.random.default_rng(4).normal(0, 0.01, len(days)), days)
    level = (1 + daily).cumprod().reindex(pd.date_range("2000-01-01", "2005-03-01"))
    rows = WORLD.outcomes
    market = level[rows.exit_date].to_numpy() / level[rows.entry_date].to_numpy() - 1
    rows = rows.assign(outcome=np.nan_to_num(market) * (1 + (rows.stock >= 64)) + 1e-6 * GOOD)
    factors = pd.DataFrame(
        {"date": days, "frequency": "daily", "factor": "market", "value": daily.to_numpy()}
    )
    with run(
        rows, {"signal": rows.stock.to_numpy(float)}, pd.concat([factors, WORLD.factors[:1]]), cost_bps=0
    ) as read:
        beta = of(read("factor_exposures"), portfolio="long_short", factor="market")
    assert (beta.coefficient.item(), beta.n_dates.item()) == (pytest.approx(1, abs=1e-4), 59)


def test_the_factors_of_another_market_give_no_alpha(run):
    with run(PAYING.outcomes, {"signal": GOOD}, simulated_world(60, 20, seed=9).factors) as read:
        verdicts = read("verdicts")
    assert (verdicts.money.item(), verdicts.beyond_factors.isna().item()) == ("skill", True)
    assert "Load the factors of their own market" in read.notes[0]


def test_composite_gets_a_verdict_and_fitted_models_are_compared_with_it_on_their_test_dates(run):
    days = "'2000-01-31', '2000-10-31', '2000-12-01', '2001-01-31', '2004-12-31'"
    folds = f"insert into results.ranking_folds values ('1', 0, {days}, 800)"
    scores = {"composite": -GOOD + USELESS, "learnt": GOOD, "less_wrong": USELESS}
    with run(PAYING.outcomes, scores, before=folds) as read:
        verdicts, summary = read("verdicts").set_index("model"), read("summary").set_index("model")
    assert verdicts.ranking.to_list() == ["worse", "skill", "no evidence"]
    assert verdicts.beats_composite.fillna("").to_list() == ["", "skill", "no evidence"]
    assert verdicts.gain_over_composite.learnt == pytest.approx(
        summary.rank_ic.learnt - summary.rank_ic.composite
    )
    assert set(summary.n_dates) == {48}
    assert "Its own rank IC is not clearly above 0" in verdicts.sentence.less_wrong


@pytest.mark.parametrize(
    ("priced", "remedy"),
    [
        (None, "Membership dates"),
        (70, "Prices for the members that have none"),
        (99, "The same data for the stocks"),
    ],
)
def test_skill_among_survivors_is_called_biased_with_the_data_that_would_settle_it(run, priced, remedy):
    days = f"insert into results.ranking_member_days values ('1', 2000, 100, {priced})" if priced else ""
    with run(PAYING.outcomes, {"good": GOOD, "useless": USELESS}, before=days, survivor_biased=True) as read:
        good, useless = read("verdicts").itertuples()
        headline = read("headlines").query("model.isna()").iloc[0]
    assert (good.ranking, good.money, good.beyond_factors, good.skills) == ("biased", "biased", "biased", 0)
    assert remedy in good.sentence and "evidence of skill" not in good.sentence
    assert useless.ranking == "no evidence" and "settle" not in useless.sentence
    assert headline.headline.startswith("Biased") and headline.tone == "warn"


def test_a_score_that_knows_the_outcome_or_has_few_dates_gets_no_skill(run):
    with run(WORLD.outcomes, {"leak": WORLD.outcomes.outcome.to_numpy() + 0.1 * GOOD}) as read:
        assert set(read("significance").denied_by) == {"too good"}
    with run(PAYING.outcomes[: 29 * 80], {"short": GOOD[: 29 * 80]}) as read:
        assert set(read("significance").denied_by) == {"too few periods"}


def test_a_slice_of_the_battery_finds_planted_edges_and_no_others(connection):
    def skills(draw, seeds):
        rows = battery.judged(connection, draw, range(seeds))
        return (rows.verdict == "skill").groupby(rows.question).sum()

    assert skills(battery.tilted, 12).max() <= 1
    renamed = skills(battery.renamed_momentum, 6)
    assert renamed.money >= 5 and renamed.beyond_factors == 0
    assert skills(partial(battery.planted, 0.003), 6).min() >= 5
