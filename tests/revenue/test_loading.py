import gzip
import json
import zipfile
from datetime import UTC, date, datetime

import pytest

from foldhouse.flows.sec import load_sec
from foldhouse.warehouse.ingest.sec.simulation import Filers
from tests.revenue.filings import Filing, fact, write_quarter

ANNUAL = Filing(1, 20210301, [fact("Revenues", 20201231, 100), fact("Assets", 20201231, 70, qtrs=0)])
FACTS = "select tag, period_end::varchar, quarters, value from raw.sec_facts order by all"
BOTH = [("Assets", "2020-12-31", 0, 70), ("Revenues", "2020-12-31", 4, 100)]
HEADER = "cik,sic,period_end,filed,metric,value\n"


def companyfacts(*facts, cik=1):
    filing = {"accn": ANNUAL.adsh, "form": "10-K", "filed": "2021-03-01", "end": "2020-12-26", "fy": None}
    units = {"USD": [filing | each for each in facts]}
    return json.dumps(
        {"cik": cik, "entityName": "Acme", "facts": {"us-gaap": {"Revenues": {"units": units}}}}
    )


def test_a_quarter_loaded_twice_in_either_layout_is_there_once(workspace, tmp_path, query):
    old, new = (write_quarter(tmp_path / f"{n}.zip", [ANNUAL], old_layout=n == "old") for n in ("old", "new"))
    entries = [load_sec(workspace, [path]).entries[0] for path in (old, new, old)]
    assert [(entry.added, entry.unchanged) for entry in entries] == [(2, 0), (0, 2), (0, 2)]
    assert query(FACTS) == BOTH
    assert query("select count(*) from raw.sec_filings") == [(1,)]
    assert query("select quarter, filings from raw.sec_quarters") == [("2021q1", 1)]


def test_json_and_zip_give_one_filing_although_the_zip_rounds_its_dates(workspace, tmp_path, query):
    (tmp_path / "facts.json").write_text(companyfacts({"start": "2019-12-29", "val": 100}))
    load_sec(workspace, [write_quarter(tmp_path / "q.zip", [ANNUAL]), tmp_path / "facts.json"])
    assert query(FACTS) == [BOTH[0], ("Revenues", "2020-12-26", 4, 100)]
    assert query("select sic, country from raw.sec_filings") == [(2834, "US")]


def test_only_company_totals_in_dollars_under_standard_tags_are_kept(workspace, tmp_path, query):
    others = [
        fact("Revenues", 20201231, 901, segments="Geographical=US;"),
        fact("Revenues", 20201231, 902, coreg="Subsidiary"),
        fact("Revenues", 20201231, 903, uom="EUR"),
        fact("Revenues", 20201231, 904, version=ANNUAL.adsh),
        fact("NetIncomeLoss", 20201231, ""),
        fact("SomethingElse", 20201231, 905),
    ]
    prospectus = Filing(2, 20210301, ANNUAL.facts, form="S-1")
    load_sec(
        workspace,
        [write_quarter(tmp_path / "q.zip", [Filing(1, 20210301, ANNUAL.facts + others), prospectus])],
    )
    assert query(FACTS) == BOTH
    assert query("select rejected from raw.sec_quarters") == [(0,)]


def test_a_filing_is_known_at_the_end_of_its_day_or_of_a_later_acceptance(workspace, tmp_path, query):
    backdated = Filing(2, 20210301, ANNUAL.facts, accepted="2021-03-16 09:00:00.0")
    load_sec(workspace, [write_quarter(tmp_path / "q.zip", [ANNUAL, backdated])])
    assert query("select distinct known_at from raw.sec_facts order by 1") == [
        (datetime(2021, 3, 2, 4, 59, 59, tzinfo=UTC),),
        (datetime(2021, 3, 17, 3, 59, 59, tzinfo=UTC),),
    ]


def test_quotes_are_read_bare_or_doubled(workspace, tmp_path, query):
    facts = [fact("Revenues", 20201231, 100, footnote='"Sales" include rent'), ANNUAL.facts[1]]
    load_sec(
        workspace, [write_quarter(tmp_path / "q.zip", [Filing(1, 20210301, facts, name='"TOYS ""R"" US"')])]
    )
    assert query(FACTS) == BOTH
    assert query("select name from raw.sec_filings") == [('TOYS "R" US',)]


def test_rejected_rows_are_counted_and_the_rest_is_loaded(foldhouse, tmp_path, query):
    unreadable = [fact("Liabilities", 20201231, "n/a", qtrs=0), fact("Liabilities", 20200231, 5, qtrs=0)]
    lines = b"too\tfew\n" + b"\t".join([b"x"] * 12) + b"\n"
    path = write_quarter(
        tmp_path / "q.zip", [Filing(1, 20210301, ANNUAL.facts + unreadable)], more_lines=lines
    )
    outcome = foldhouse("load", "sec", path)
    assert outcome.status == 0
    assert "rows rejected as unreadable: 4" in outcome.err
    assert query(FACTS) == BOTH


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-40])


def damaged_inside(path):
    content = bytearray(path.read_bytes())
    content[content.index(b"num.txt") + 40] ^= 0xFF
    path.write_bytes(content)


def holding(**members):
    def write(path):
        with zipfile.ZipFile(path, "w") as archive:
            for name, text in members.items():
                archive.writestr(f"{name}.txt", text)

    return write


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (cut_short, "cut short"),
        (damaged_inside, "cut short"),
        (lambda path: path.write_text("<html>Request Rate Threshold Exceeded</html>"), "not a ZIP"),
        (holding(photo="x"), "not one of the SEC's"),
        (holding(sub="a\tb\n", num="a\tb\n"), "has no column adsh"),
    ],
)
def test_a_truncated_or_foreign_zip_is_refused_by_name_and_loads_nothing(
    foldhouse, tmp_path, query, spoil, reason
):
    bad = write_quarter(tmp_path / "2021q2.zip", [Filing(2, 20210501, ANNUAL.facts)])
    spoil(bad)
    outcome = foldhouse("load", "sec", bad, write_quarter(tmp_path / "2021q1.zip", [ANNUAL]))
    assert outcome.status == 2
    assert str(bad) in outcome.err.partition("error:")[2] and reason in outcome.err
    assert query("select cik from raw.sec_filings union select cik from raw.sec_facts") == [(1,)]


def test_a_quarter_with_headers_and_no_rows_loads_as_nothing(foldhouse, tmp_path, query):
    assert foldhouse("load", "sec", write_quarter(tmp_path / "2009q1.zip", [])).status == 0
    assert query(FACTS) == []


@pytest.mark.parametrize(
    ("days", "quarters"), [(349, []), (350, [4]), (380, [4]), (381, []), (90, [1]), (140, [])]
)
def test_a_year_has_350_to_380_days(workspace, tmp_path, query, days, quarters):
    start = date.fromordinal(date(2020, 12, 26).toordinal() - days)
    (tmp_path / "facts.json").write_text(companyfacts({"start": str(start), "val": 1}))
    load_sec(workspace, [tmp_path / "facts.json"])
    assert [length for (length,) in query("select quarters from raw.sec_facts")] == quarters


def test_a_flow_dated_with_no_start_ends_no_year(foldhouse, tmp_path, query):
    year, event = {"start": "2019-12-29", "val": 120}, {"end": "2021-02-01", "val": 5}
    (tmp_path / "facts.json").write_text(companyfacts(year, event))
    rows = "2,2020-01-01,2020-12-31,2021-03-01,revenue,7\n2,,2021-02-01,2021-03-01,Acquisitions,5\n"
    rows += "3,2020-10-01,2020-12-31,2021-03-01,revenue,2\n3,,2020-12-31,2021-03-01,net_income,9\n"
    (tmp_path / "table.csv").write_text("cik,start,end,filed,metric,value\n" + rows)
    for kind, name in (("sec", "facts.json"), ("fundamentals", "table.csv")):
        assert "no start date: 1" in foldhouse("load", kind, tmp_path / name).err
    years = query("select period_end::varchar, value from raw.sec_facts where quarters = 4 order by cik")
    assert years == [("2020-12-26", 120), ("2020-12-31", 7), ("2020-12-31", 9)]


def test_a_proxy_statement_gives_no_facts(workspace, tmp_path, query):
    (tmp_path / "facts.json").write_text(companyfacts({"start": "2019-12-29", "val": 1, "form": "DEF 14A"}))
    load_sec(workspace, [tmp_path / "facts.json"])
    assert query(FACTS) == []


def test_the_bulk_archive_loads_whole_or_not_at_all(foldhouse, tmp_path, query, monkeypatch):
    monkeypatch.setattr("foldhouse.warehouse.ingest.sec.documents.FACTS_PER_BATCH", 1)
    profile = {"cik": "0000000001", "name": "Acme", "sic": "2834", "tickers": ["AC"], "filings": {}}
    profile["addresses"] = {"business": {"stateOrCountry": "A6"}}
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as archive:
        archive.writestr("CIK0000000001.json", json.dumps(profile))
    with zipfile.ZipFile(tmp_path / "companyfacts.zip", "w") as archive:
        archive.writestr("CIK0000000001.json", companyfacts({"start": "2019-12-29", "val": 1}))
        archive.writestr("CIK0000000002.json", "{")
    outcome = foldhouse("load", "sec", tmp_path / "companyfacts.zip", tmp_path / "submissions.zip")
    assert outcome.status == 2 and "CIK0000000002.json" in outcome.err
    assert query(FACTS) == []
    assert query("from raw.sec_companies") == [(1, "Acme", "AC", 2834, "A6")]


@pytest.mark.parametrize(
    "content", [b"[1, 2]", b'{"results": []}', b"\xff\xfe\x00", gzip.compress(b"{}", mtime=0)[:-4]]
)
def test_other_json_is_refused_by_name(foldhouse, tmp_path, content):
    path = tmp_path / ("other.json.gz" if content[0] == 0x1F else "other.json")
    path.write_bytes(content)
    outcome = foldhouse("load", "sec", path)
    assert outcome.status == 2 and path.name in outcome.err


def test_simulated_zips_stay_labelled_and_never_pass_for_a_real_quarter(workspace, tmp_path, query):
    load_sec(workspace, [next(Filers(firms=5, years=1).quarters()).write(tmp_path)])
    assert query("select distinct simulated from raw.sec_filings") == [(True,)]
    assert query("from raw.sec_quarters") == []


def test_the_first_real_filing_displaces_the_simulated_ones(workspace, tmp_path, query):
    load_sec(workspace, [next(Filers(firms=5, years=1).quarters()).write(tmp_path)])
    load_sec(workspace, [write_quarter(tmp_path / "real.zip", [ANNUAL])])
    assert query("select simulated from raw.sec_filings") == [(False,)]
    assert query(FACTS) == BOTH


def test_long_tables_of_one_filing_add_up_and_a_corrected_one_replaces(foldhouse, tmp_path, query):
    for row in ("Revenue,90", "Assets,70", "revenue,100"):
        (tmp_path / "t.csv").write_text(f"{HEADER}0000000001,2834,2020-12-31,2021-03-01,{row}\n")
        assert foldhouse("load", "fundamentals", tmp_path / "t.csv").status == 0
    assert query(FACTS) == [BOTH[0], ("revenue", *BOTH[1][1:])]


def test_unknown_metrics_and_impossible_dates_are_counted(foldhouse, tmp_path):
    rows = ["2021-03-01,revenue,1", "2021-03-01,ebitda,2", "2020-03-01,assets,3"]
    (tmp_path / "t.csv").write_text(HEADER + "".join(f"1,2834,2020-12-31,{row}\n" for row in rows))
    outcome = foldhouse("load", "fundamentals", tmp_path / "t.csv")
    assert "unknown metric ('ebitda'): 1" in outcome.err and "ending after their filing: 1" in outcome.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{HEADER}1,28,2020-12-31,2021-03-01,revenue,1\n", "line 2: sic 28"),
        (f"{HEADER}1.5,2834,2020-12-31,2021-03-01,revenue,1\n", "line 2: cik 1.5"),
        (f"{HEADER}1,2834,2020-12-31,2021-03-01,revenu,1\n", "Did you mean revenue?"),
        ("cik,name,period_end,metric,value\n1,Acme,2020-12-31,revenue,1\n", "filed"),
        (
            HEADER + "".join(f"1,2834,2020-{m}-30,2021-03-01,revenue,1\n" for m in ("03", "06", "09")),
            "not all years",
        ),
    ],
)
def test_a_bad_long_table_is_refused_with_its_cause(foldhouse, tmp_path, text, message):
    (tmp_path / "t.csv").write_text(text)
    outcome = foldhouse("load", "fundamentals", tmp_path / "t.csv")
    assert outcome.status == 2 and message in outcome.err


def test_a_table_of_names_gives_profiles(foldhouse, tmp_path, query):
    (tmp_path / "t.csv").write_text("cik,name,ticker\n1,Acme,AC\n")
    foldhouse("load", "fundamentals", tmp_path / "t.csv")
    assert query("select cik, name, ticker from raw.sec_companies") == [(1, "Acme", "AC")]
