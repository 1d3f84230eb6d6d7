"""Every kind of page, in a real browser on a phone and a desktop, light and dark."""

import re
import signal
import subprocess
import sys
from functools import cache
from itertools import compress
from pathlib import Path

import pytest

from foldhouse.reports.added_value import ADDED_VALUE
from foldhouse.reports.exhibits import Figure, Table
from foldhouse.reports.pages import SQL
from foldhouse.reports.run_report import file_name
from foldhouse.reports.studies.outline import outline_of
from foldhouse.studies import STUDIES
from foldhouse.warehouse.store import connect
from tests.reports.agreements import AGREEMENTS, APART
from tests.reports.conftest import DRAWN

KINDS = [*STUDIES, "score search"]
PHONE = {"width": 360, "height": 740}
SCREENS = [(390, "light"), (390, "dark"), (1280, "dark"), (1280, "light")]
CHECK_LAYOUT = (Path(__file__).parent / "check_layout.js").read_text()
READ_PAGE = (Path(__file__).parent / "read_page.js").read_text()


def visit(browser, address, **options):
    """The tab, and a list that gathers its errors and its requests for anything else."""
    tab, trouble = browser.new_page(**options), []
    tab.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    tab.on("pageerror", lambda error: trouble.append(str(error)))

    def only_the_page(route):
        if route.request.url == address:
            return route.continue_()
        trouble.append(route.request.url)
        return route.abort()

    tab.route("**/*", only_the_page)
    tab.goto(address)
    return tab, trouble


@pytest.fixture(scope="module")
def pages(browser, drawn):
    seen = {}
    for path in sorted(drawn.reports.rglob("*.html")):
        tab, trouble = visit(browser, path.as_uri(), viewport=PHONE)
        page, layout = tab.evaluate(READ_PAGE), []
        for width, theme in SCREENS:
            tab.set_viewport_size({"width": width, "height": 800})
            tab.emulate_media(color_scheme=theme)
            tab.evaluate("() => new Promise(requestAnimationFrame)")
            layout += [f"{width} px, {theme}: {fault}" for fault in tab.evaluate(CHECK_LAYOUT)]
        seen[path.relative_to(drawn.reports).as_posix()] = page | {"trouble": trouble, "layout": layout}
        tab.close()
    return seen


@pytest.fixture(scope="module")
def answer(drawn):
    with connect(drawn) as connection:
        yield cache(lambda sql: connection.sql(sql).df())


def exhibit(page, name):
    return next(item for item in page["exhibits"] if item["id"] == name)


def number_beside(name, texts, rows):
    """A dot plot writes the names of all its rows, and then their numbers."""
    return texts[texts.index(name) + rows]


def gathered(pages, key):
    return {name: page[key] for name, page in pages.items() if page[key]}


def test_every_page_loads_with_no_error_no_request_and_no_dead_link(pages):
    assert len(pages) == 33
    assert gathered(pages, "trouble") == {}
    assert [link for page in pages.values() for link in page["links"] if not Path(link).exists()] == []


def test_no_text_of_a_figure_overlaps_is_clipped_or_is_too_small_on_a_phone(pages):
    assert gathered(pages, "faults") == {}


def test_no_cell_is_covered_or_clipped_and_what_is_hidden_is_counted_on_any_screen(pages):
    assert gathered(pages, "layout") == {}


@pytest.mark.parametrize(
    ("style", "fault"),
    [
        ("td { max-width: 1rem }", "covered or clipped"),
        (".pinned:is(td) { position: relative; left: 2rem }", "under another heading"),
        (".pager { display: none }", "hidden columns are not counted"),
        (".more { display: none }", "hidden rows are not counted"),
        (":root { --muted: #cccccc }", "is faint"),
    ],
)
def test_the_layout_check_finds_a_planted_fault(browser, drawn, style, fault):
    tab, _ = visit(browser, (drawn.reports / "revenue" / "index.html").as_uri(), viewport=PHONE)
    tab.add_style_tag(content=style + " th { max-width: 1rem }" * ("max-width" in style))
    assert any(fault in found for found in tab.evaluate(CHECK_LAYOUT))


def test_every_page_is_reached_from_the_run_list_and_leads_back(pages, drawn):
    def linked(name):
        return {Path(link).relative_to(drawn.reports).as_posix() for link in pages[name]["links"]}

    near = linked("index.html")
    assert near.union(*map(linked, near)) == set(pages)
    assert [name for name in pages if "index.html" not in linked(name)] == ["index.html"]


def test_a_long_table_unfolds_and_filters(browser, drawn):
    tab, _ = visit(browser, (drawn.reports / "revenue" / "index.html").as_uri(), viewport=PHONE)
    table, rows = tab.locator("#candidates"), tab.locator("#candidates tbody tr:visible")
    total = table.locator("tbody tr").count()
    assert rows.count() == 20 < total
    table.get_by_role("searchbox").fill("<b>X")
    assert rows.count() == 1
    table.get_by_role("searchbox").fill("")
    table.get_by_role("button", name=f"Show {total - 20} more rows").click()
    assert rows.count() == total


def test_the_theme_needs_no_light_dark_function(drawn):
    assert "light-dark(" not in (drawn.reports / "one" / "index.html").read_text()


def test_every_exhibit_is_shown_with_a_sentence_and_every_figure_is_saved_twice(pages, drawn):
    outlines = [outline_of(study) for study in KINDS]  # test_refresh.py has that of a refresh
    sections = [s for o in outlines for s in (*o.one_ticker, *o.many_tickers, *o.whole_run)]
    planned = [
        *(e for s in (*sections, ADDED_VALUE) for e in s.exhibits),
        *(t for o in outlines for t in o.comparison),
    ]
    shown = {(e["id"], e["title"]) for page in pages.values() for e in page["exhibits"] if e["reading"]}
    for item in planned:
        name, title = item.query.split("/")[-1], SQL.text(item.query).splitlines()[0][3:]
        assert (name, title) in shown
        if isinstance(item, Figure):
            png = next(drawn.reports.rglob(f"{name}.png"))
            assert png.read_bytes().startswith(b"\x89PNG")
            assert "SIMULATED" in png.with_suffix(".svg").read_text()


def same(cell, value):
    if isinstance(value, bool):
        return cell == ("yes" if value else "no")
    if not isinstance(value, int | float):
        return cell == ("" if value is None else str(value))
    number, scale = cell.rstrip("%").replace(",", ""), 100 if cell.endswith("%") else 1
    if "e" in number:
        return float(number) == pytest.approx(value * scale, rel=0.05)
    return float(number) == pytest.approx(value * scale, abs=0.501 * 10 ** -len(number.partition(".")[2]))


def test_every_cell_equals_what_its_sql_gives_on_the_plain_warehouse(pages, drawn):
    tables = [item for page in pages.values() for item in page["exhibits"] if item["columns"]]
    assert len(tables) > 25
    with connect(drawn) as connection:
        for table in tables:
            answer = connection.sql(table["sql"])
            rows = answer.fetchall()
            shown = [name in table["columns"] for name in answer.columns]
            assert table["columns"] == list(compress(answer.columns, shown))
            assert {cell for row in rows for cell, seen in zip(row, shown, strict=True) if not seen} <= {
                None,
                "",
            }
            for cells, row in zip(table["rows"], (list(compress(row, shown)) for row in rows), strict=True):
                assert all(map(same, cells, row, strict=True)), (table["id"], cells, row)


def test_the_numbers_in_figures_are_the_views_for_the_first_seed_and_the_main_grid(pages, drawn):
    with connect(drawn) as connection:
        scores = connection.sql(
            "select model, hit_rate, r2_oos from metrics.model_comparison "
            "where run_id = 'one' and seed = 0 and fold_offset = 0"
        ).fetchall()
    assert len(scores) == 5
    for model, hit_rate, r2 in scores:
        for name, number in (("hit_rate", f"{hit_rate:.2%}"), ("r2", f"{r2:.4f}")):
            assert (
                number_beside(model, exhibit(pages["one/index.html"], name)["texts"], len(scores)) == number
            )


def figures_beside_tables():
    sections = [s for o in map(outline_of, KINDS) for s in (*o.one_ticker, *o.many_tickers, *o.whole_run)]
    mixed = [
        s.exhibits for s in (*sections, ADDED_VALUE) if any(isinstance(item, Table) for item in s.exhibits)
    ]
    return sorted({item.query for items in mixed for item in items if isinstance(item, Figure)} - APART)


@pytest.mark.parametrize("query", figures_beside_tables())
def test_a_figure_agrees_with_the_table_beside_it(pages, answer, query):
    (table, agree), title = AGREEMENTS[query], SQL.text(query).splitlines()[0][3:]
    name = query.split("/")[-1]
    page = next(
        p for p in pages.values() if any((e["id"], e["title"]) == (name, title) for e in p["exhibits"])
    )
    assert agree(answer(exhibit(page, name)["sql"]), answer(exhibit(page, table)["sql"]))


def test_a_page_says_what_was_tested_how_large_the_edge_is_why_to_doubt_it_and_what_next(pages, answer):
    for name in set(DRAWN) - {"whole", "stopped"}:
        assert list(pages[f"{name}/index.html"]["opening"]) == ["tested", "edges", "doubts", "next"], name
    opening = pages["many/index.html"]["opening"]
    assert opening["tested"].startswith("2 models (ridge, trees), against 2 baselines.")
    assert "Left out: 1 ticker." in opening["tested"]
    tests = answer(
        "from metrics.significance where run_id = 'many' and question = 'direction' and not is_baseline"
    )
    best = tests.loc[tests.statistic.idxmax()]
    assert (
        f"Most significant of {len(tests)}: {best.model} on {best.ticker}, right on {best.score:.1%}"
        in opening["edges"]
    )


def test_a_tickers_page_has_its_own_notes_and_says_that_it_was_picked(pages):
    page = pages[f"many/tickers/{file_name('../x')}.html"]
    assert "Two days have no target." in page["text"]
    assert "Nine days" not in page["text"] and "Z is held back" not in page["text"]
    assert "one of the run's 3 tickers" in page["opening"]["tested"]
    assert "corrected for the run's 18 testable trials" in page["opening"]["edges"]


def test_a_stopped_run_leads_with_the_leak_and_the_remedy(pages):
    for name in ("stopped/index.html", "stopped/quality.html"):
        assert pages[name]["headline"] == "Stopped: a leak in tomorrow"
        assert "Your feature tomorrow uses future data." in pages[name]["text"]


def test_captions_are_true_of_leaky_runs_and_long_horizons(pages):
    five_days = pages["thin/index.html"]
    assert "Can the return be forecast 5 trading days ahead?" in five_days["text"]
    assert not re.search(r"(?i)tomorrow|next close|\b1 days", five_days["text"].split("About this run")[0])
    assert not re.search(r"never seen|[Rr]eal skill|can be traded", pages["whole/index.html"]["text"])


def test_twins_link_to_each_other_and_say_what_the_leak_was_worth(pages, drawn):
    whole, causal = pages["whole/index.html"], pages["causal/index.html"]
    assert whole["headline"] == "All of the gain was look-ahead, on simulated data"
    assert str(drawn.reports / "causal" / "index.html") in whole["links"]
    assert str(drawn.reports / "whole" / "index.html") in causal["links"]
    [[*_, honest, leaky]] = exhibit(whole, "leak_worth")["rows"]
    rates = " / ".join(f"{float(cell[:-1]):.1f}%" for cell in (honest, leaky))
    assert rates in exhibit(whole, "leak_hit_rate")["texts"]


def test_the_help_of_a_p_value_names_its_test(pages):
    shown = [
        pair
        for page in pages.values()
        for e in page["exhibits"]
        for pair in zip(e["columns"], e["help"], strict=True)
    ]
    helps = {text for column, text in shown if re.search(r"(_p|p_holm)$", column)}
    assert len(helps) > 8
    assert [text for text in helps if not re.search(r"\b(test|bootstrap)\b", text)] == []


def test_a_hostile_name_stays_text_and_stays_inside_the_folder(pages, drawn):
    assert gathered(pages, "bold") == {}
    assert {"<b>x</b>", "../x"} <= set(exhibit(pages["one/index.html"], "r2")["texts"])
    assert {"<b>x</b>", "../x"} <= {
        row[1] for row in exhibit(pages["revenue/index.html"], "candidates")["rows"]
    }
    tickers = {row[0] for row in exhibit(pages["many/index.html"], "every_ticker")["rows"]}
    assert tickers == {"<b>x</b>", "../x", "O'$run"}
    for ticker in ("<b>x</b>", "../x"):
        assert f"{ticker} (simulated), ridge" in pages[f"many/tickers/{file_name(ticker)}.html"]["text"]
        assert (drawn.reports / "many" / "figures" / file_name(ticker) / "r2.png").exists()
    assert {path.name for path in drawn.reports.iterdir()} == {*DRAWN, "comparisons", "index.html"}
    assert {path.name for path in drawn.root.parent.iterdir()} == {"workspace"}


def test_a_page_opens_with_its_verdict_and_labels_every_exhibit(pages):
    assert pages["one/index.html"]["headline"] == "No evidence of skill, on simulated data"
    assert pages["revenue/index.html"]["headline"] == "No evidence of skill, on simulated data"
    assert pages["stopped/index.html"]["headline"] == "Stopped: a leak in tomorrow"
    whole = pages["whole/index.html"]
    assert "LEAKY: this protocol" in whole["text"]
    assert whole["exhibits"][0]["title"] == "Error without the leak and with it"
    assert all(item["badges"] == ["SIMULATED", "LEAKY"] for item in whole["exhibits"])
    assert exhibit(pages["one/index.html"], "illustration")["title"].startswith("ILLUSTRATION")
    assert "No evidence of skill, on simulated data" in pages["index.html"]["text"]


def test_random_sign_is_drawn_off_the_scale_with_its_number_beside_it(pages):
    texts = exhibit(pages["one/index.html"], "r2")["texts"]
    ticks = [float(text) for text in texts[: texts.index("../x")] if text[-1].isdigit()]
    assert "off the scale" in texts
    assert float(number_beside("random_sign", texts, 5)) < -0.5
    assert len(ticks) > 1
    assert min(ticks) > -0.1


def test_a_table_sorts_by_number_both_ways_with_empty_cells_last(browser, drawn):
    tab, _ = visit(browser, (drawn.reports / "one" / "index.html").as_uri())
    for column, place in (("r2_oos", 5), ("pt_p", 4)):
        for descending in (False, True):
            tab.locator(f"#scores th[data-column={column}] button").click()
            cells = tab.locator(f"#scores td:nth-child({place})").all_text_contents()
            filled = sorted(filter(None, cells), key=float, reverse=descending)
            assert cells == filled + [""] * (column == "pt_p")


def test_the_text_of_a_figure_follows_the_colour_scheme(browser, drawn):
    tab, _ = visit(browser, (drawn.reports / "one" / "index.html").as_uri())
    colours = "text => [getComputedStyle(text).fill, getComputedStyle(document.body).color]"
    label = tab.locator("#r2 text", has_text="ridge")
    light = label.evaluate(colours)
    tab.emulate_media(color_scheme="dark")
    dark = label.evaluate(colours)
    assert light[0] == light[1] != dark[1] == dark[0]


@pytest.mark.slow
def test_docs_serves_the_lineage_and_descriptions_on_loopback(browser, workspace):
    before = workspace.database.read_bytes()
    command = [Path(sys.executable).with_name("foldhouse"), "-w", workspace.root, "docs"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            address = server.stdout.readline().split()[1]
            assert address.startswith("http://127.0.0.1:")
            tab, trouble = visit(browser, address)
            for route, words in [
                ("overview", "The Foldhouse warehouse"),
                ("exposure/exposure.foldhouse.daily_study", "trains on these rows"),
                ("model/model.foldhouse.forecast_spread", "The 5% quantile of y_pred."),
                ("source/source.foldhouse.results.predictions", "The forecast of y_true."),
            ]:
                tab.evaluate("route => location.hash = '#!/' + route", route)
                tab.get_by_text(words).first.wait_for(state="attached")
            # dbt's page asks its own server for icons that do not exist.
            assert [item for item in trouble if "://" in item and not item.startswith(address)] == []
        finally:
            server.send_signal(signal.SIGTERM)
    assert workspace.database.read_bytes() == before
