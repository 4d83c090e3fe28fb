import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import scipy.io
import xlsxwriter
from msgspec.structs import asdict
from support import lab_frame, said, table_of, variables_of

import pcaviewer
from pcaviewer.base.notices import InputError
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.files.reading import read_table
from pcaviewer.project.keywords import keywords_of, reading_with
from pcaviewer.project.opening import analyse_file

RANDOM = np.random.default_rng(4)
FRAME = lab_frame()
NUMBERS = FRAME.iloc[:, 2:]
COUNTS = RANDOM.poisson(RANDOM.lognormal(5, 1.2, (30, 1)), (30, 4)) + 1
GENES = pd.DataFrame(
    {
        "Geneid": [f"g{i}x" for i in range(30)],
        "Start": RANDOM.integers(1, 10**6, 30),
        "Length": RANDOM.integers(200, 5000, 30),
    }
)
SAMPLES = ["dry_1", "dry_2", "wet_1", "wet_2"]
GENES[[f"/runs/{name}.bam" for name in SAMPLES]] = COUNTS
LONG = FRAME.melt(["sample", "site"], var_name="Analyte", value_name="Value")


def read(frame, **options):
    return table_of(frame.to_csv(index=False), **options)


def saved(frame, path):
    frame.to_csv(path, index=False)
    return path


def after_remedy(frame, code):
    remedy = next(notice.remedy for notice in read(frame).notices if notice.code == code)
    return read(frame, **asdict(reading_with(ImportOptions(), remedy.keywords)))


@pytest.mark.parametrize("transpose", [None, True])
def test_a_count_table_is_turned_around_its_block(transpose):
    table = read(GENES, transpose=transpose)
    assert np.array_equal(variables_of(table), COUNTS.T)
    assert list(table.labels(0).strings()) == SAMPLES
    assert "Start, Length" in said(table, "annotations")
    assert after_remedy(GENES, "samples-in-columns").n_rows == 30


@pytest.mark.parametrize(
    ("names", "rows"), [(["ko1", "ko2", "wt1", "wt2"], 4), (["in2019", "in2020", "out2019", "out2020"], 30)]
)
def test_replicates_are_samples_and_years_are_not(names, rows):
    frame = pd.DataFrame(COUNTS**2, GENES["Geneid"].rename("name"), names).reset_index()
    assert read(frame).n_rows == rows


def test_the_best_block_is_taken_and_the_other_offered():
    frame = GENES[["Geneid"]].copy()
    frame[[f"Peptides {name}" for name in SAMPLES]] = COUNTS % 7
    frame[[f"LFQ intensity {name}" for name in SAMPLES]] = COUNTS
    assert np.array_equal(variables_of(read(frame)), COUNTS.T)
    assert np.array_equal(variables_of(after_remedy(frame, "other-blocks")), COUNTS.T % 7)


@pytest.mark.parametrize("pairs", [False, True])
def test_spectra_in_columns(pairs):
    axis = np.arange(400, 480, 2)
    curves = np.exp(-(((axis - np.array([[420], [440], [455]])) / 20) ** 2)).round(4)
    columns = [pd.Series(axis, name="Wavelength (nm)")]
    for name, curve in zip("abc", curves, strict=True):
        columns += [columns[0]] * (pairs and name != "a") + [pd.Series(curve, name=name)]
    found = variables_of(read(pd.concat(columns, axis=1)))
    assert np.array_equal(found, curves) and list(found.columns) == list(map(str, axis))


def test_the_file_as_it_stands_and_a_data_frame_are_not_turned(tmp_path):
    path = saved(GENES, tmp_path / "counts.csv")
    for result in (pcaviewer.fit(path, as_is=True), pcaviewer.fit(GENES)):
        assert len(result.scores) == 30 and any("samples seem" in notice for notice in result.notices)
    assert len(pcaviewer.fit(path, exclude=["g3x"]).scores) == len(pcaviewer.fit(GENES[:4]).scores) == 4


def test_a_project_gives_its_reading_to_other_data(tmp_path):
    result = pcaviewer.fit(saved(LONG, tmp_path / "long.csv"))
    result.save("project", tmp_path / "p.pcav")
    two = saved(LONG[LONG["sample"] < "S03"], tmp_path / "two.csv")
    with pytest.warns(UserWarning, match="pivoted"):
        projected = pcaviewer.fit(tmp_path / "p.pcav").transform(two)
    assert np.allclose(projected.iloc[:, :2], result.scores[["PC1", "PC2"]][:2])
    pcaviewer.fit(saved(FRAME, tmp_path / "wide.csv")).save("project", tmp_path / "wide.pcav")
    assert len(pcaviewer.fit(tmp_path / "wide.pcav", replace_data=saved(GENES, tmp_path / "g.csv")).scores) == 30


@pytest.mark.parametrize(
    ("extra", "code"),
    [
        ({"Judge": RANDOM.integers(1, 5, 30)}, "design-codes"),
        ({"q": np.tile([1, 2, 3], 10)}, "design-codes"),
        ({"Latitude": RANDOM.uniform(35, 36, 30), "Longitude": RANDOM.uniform(139, 140, 30)}, "coordinates"),
        ({"rowid": np.cumsum(RANDOM.integers(1, 9, 30))}, "keys"),
        ({"品質情報": RANDOM.choice([5, 8], 30)}, "bookkeeping"),
        ({"SY": RANDOM.integers(2001, 2009, 30)}, "times"),
    ],
)
def test_annotations_are_set_aside_unless_vouched_for(extra, code):
    frame = pd.concat([pd.DataFrame(extra), NUMBERS], axis=1)
    assert list(variables_of(read(frame))) == list(NUMBERS) and next(iter(extra)) in said(read(frame), code)
    assert list(variables_of(read(frame, measurements=tuple(extra)))) == list(frame)


@pytest.mark.parametrize("seed", range(60))
def test_plain_measurements_counts_and_ratings_are_left_alone(seed):
    random = np.random.default_rng(seed)
    n, p = random.integers(8, 120), random.integers(3, 14)
    values = [
        random.normal(50, 10, (n, p)).round(1),
        random.poisson(random.lognormal(1, 1, (n, 1)), (n, p)),
        random.integers(1, 6, (n, p)),
        np.column_stack([np.sort(random.integers(1, 5, n)), random.normal(size=(n, p - 1)).round(3)]),
    ][seed % 4]
    frame = pd.DataFrame(values, columns=["rating", *"bcdefghijklm"][:p])
    frame.insert(0, "name", [f"n{i}" for i in range(n)])
    assert np.array_equal(variables_of(read(frame)), values)


def test_a_long_table_is_pivoted_and_repeats_get_a_question():
    assert np.array_equal(
        variables_of(read(LONG.sample(frac=1, random_state=1).sort_values("sample")))[list(NUMBERS)], NUMBERS
    )
    repeated = pd.concat([LONG, LONG[:1].assign(Value=0.0)])
    assert read(repeated).n_rows == 121 and "S01" in said(read(repeated), "long-table")
    assert variables_of(after_remedy(repeated, "long-table")).iloc[0, 0] == NUMBERS.iloc[0, 0] / 2


@pytest.mark.parametrize("above", [True, False])
def test_subtotals_and_their_total_are_left_out(above):
    values = NUMBERS.abs().set_index(FRAME["sample"])

    def with_sum(rows, members, name):
        total = members.sum().round(2).to_frame(name).T
        return pd.concat([total, rows] if above else [rows, total])

    parts = [with_sum(values[at : at + 10], values[at : at + 10], f"Part {at}") for at in (0, 10, 20)]
    frame = with_sum(pd.concat(parts), values, "Island").reset_index(names="name")
    assert np.array_equal(variables_of(read(frame)), values)
    assert after_remedy(frame, "subtotals").n_rows == 34


@pytest.mark.parametrize(
    ("words", "given"),
    [
        (["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly Agree"], ()),
        (["そう思わない", "あまりそう思わない", "どちらともいえない", "ややそう思う", "そう思う"], ()),
        (["1 - Not at all", "2", "3", "4", "5 - Very much"], ()),
        (["icy", "cold", "mild", "warm", "hot"], ("icy < cold < mild < warm < hot",)),
    ],
)
def test_worded_answers_are_scored(words, given):
    scores = np.random.default_rng(1).integers(0, 5, (40, 3))
    table = read(pd.DataFrame(np.array(words)[scores], columns=["q1", "q2", "q3"]), answers=given)
    assert np.array_equal(variables_of(table), scores + 1) and words[0] in said(table, "answers-scored")


@pytest.mark.parametrize(
    ("top", "names"),
    [
        (["No.,1,2,3,4", "name,a,b,c,d"], "abcd"),
        (
            [
                "ResponseId,a,b,c,d",
                "Response ID,Rain?,Wind?,Fog?,Hail?",
                ",".join(f'"{{""ImportId"":""{x}""}}"' for x in "vwxyz"),
            ],
            "abcd",
        ),
        (["sample,1000,1250,1600,2000", "cm-1,10000,8000,6250,5000"], ["1000", "1250", "1600", "2000"]),
    ],
)
def test_layered_headers(top, names):
    found = variables_of(table_of("\n".join(top) + "\n" + FRAME.drop(columns="site").to_csv(index=False, header=False)))
    assert list(found) == list(names) and np.array_equal(found, NUMBERS)


def test_a_title_starts_another_table():
    text = f"Spring\n{FRAME[:12].to_csv(index=False)}\nAutumn\n{FRAME[12:].to_csv(index=False)}"
    assert table_of(text).n_rows == 12 and "Autumn" in said(table_of(text), "other-tables")
    assert np.array_equal(variables_of(table_of(text, table=2)), NUMBERS[12:])
    with pytest.raises(InputError, match="no table 3"):
        table_of(text, table=3)


def test_groups_in_two_forms_two_cases_or_typed_once():
    assert list(read(FRAME.assign(site=["Ａ区", "A区", "B区"] * 10)).labels(1).levels) == ["Ａ区", "B区"]
    slip = FRAME.assign(site=["north", "North", "south"] * 10)
    assert [len(table.labels(1).levels) for table in (read(slip), after_remedy(slip, "similar-groups"))] == [3, 2]
    once = FRAME.assign(site=["up", *[""] * 14, "down", *[""] * 14])
    assert list(after_remedy(once, "typed-once").labels(1).strings()) == ["up"] * 15 + ["down"] * 15


def test_doubtful_outcomes_are_warned_of():
    assert said(read(NUMBERS.corr().round(3).reset_index()), "square-matrix")
    ratings = pd.DataFrame(RANDOM.integers(1, 6, (30, 3)), columns=list("abc"))
    ratings.iloc[3, 0], ratings.iloc[5, 1] = -9, 99
    assert variables_of(read(ratings)).isna().to_numpy().sum() == 2
    assert "Only one variable" in " ".join(pcaviewer.fit(NUMBERS.iloc[:, :1]).notices)
    slip = FRAME.copy()
    slip.iloc[6, 2:] *= 100
    assert any(notice.startswith("One row makes") and "S07" in notice for notice in pcaviewer.fit(slip).notices)
    assert "One row" not in " ".join(pcaviewer.fit(FRAME).notices)


def test_lines_in_quotes_and_bars_in_cells():
    lines = FRAME.to_csv(index=False).splitlines()
    assert np.array_equal(variables_of(table_of("".join(f'"{line}"\n' for line in lines))), NUMBERS)
    barred = FRAME.assign(sample=FRAME["sample"] + "|sp|x;" * 80).to_csv(index=False, sep="\t")
    assert np.array_equal(variables_of(table_of(barred)), NUMBERS)


@pytest.mark.parametrize("name", ["Température", "Größe", "Año", "Précédent", "µg/L"])
def test_a_lone_western_letter_is_read(name, tmp_path):
    FRAME.rename(columns={"pH": name}).to_csv(tmp_path / "t.csv", index=False, encoding="cp1252")
    assert name in read_table(tmp_path / "t.csv", ImportOptions()).positions


def test_merged_hidden_and_failed_cells_of_a_sheet(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([["site", *NUMBERS], *(["", *own] for own in NUMBERS.to_numpy())]):
            sheet.write_row(row, 0, cells)
        sheet.merge_range(1, 0, 15, 0, "up")
        sheet.merge_range(16, 0, 30, 0, "down")
        sheet.set_row(4, options={"hidden": True})
        sheet.write_formula("C3", "=1/0", value="#DIV/0!")
    table = read_table(tmp_path / "t.xlsx", ImportOptions())
    assert list(table.labels(0).strings()) == ["up"] * 15 + ["down"] * 15
    assert "5" in said(table, "hidden-rows") and "C3" in said(table, "error-cells")


@pytest.mark.parametrize("engine", ["xlsxwriter", "odf"])
def test_merged_cells_belong_to_their_own_sheet(tmp_path, engine):
    path = tmp_path / ("t.ods" if engine == "odf" else "t.xlsx")
    sites = {"Early": ["up"] * 12 + ["down"] * 18, "Late": ["east"] * 20 + ["west"] * 10}
    with pd.ExcelWriter(path, engine=engine) as book:
        for sheet, site in sites.items():
            frame = NUMBERS.assign(site=site, sample=[f"s{row}" for row in range(30)])
            frame.set_index(["site", "sample"]).to_excel(book, sheet_name=sheet, startrow=2, startcol=1)
    for sheet, site in sites.items():
        table = read_table(path, ImportOptions(sheet=sheet))
        assert list(table.labels(0).strings()) == site
        assert "28 cells" in said(table, "merged-cells")


def write_spss(path):
    frame = NUMBERS.assign(arm=[1, 2] * 15)
    frame.iloc[0, 0] = -9
    pyreadstat.write_sav(
        frame, path, variable_value_labels={"arm": {1: "placebo", 2: "drug"}}, missing_ranges={"nitrate": [-9]}
    )


def write_stata(path):
    frame = NUMBERS.assign(arm=pd.Categorical(["placebo", "drug"] * 15))
    frame.iloc[0, 0] = np.nan
    frame.to_stata(path, write_index=False, version=118)


def write_matlab(path):
    scipy.io.savemat(path, {"small": np.eye(2), "X": NUMBERS.to_numpy()}, appendmat=False)


def write_zip(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("readme.txt", "Hello")
        archive.writestr("data/t.csv", FRAME.to_csv(index=False))


def write_jcamp(path):
    block = "##TITLE=s\n##XUNITS=1/CM\n##FIRSTX=10\n##LASTX=40\n##NPOINTS=4\n##XYDATA=(X++(Y..Y))\n10 {}\n##END=\n"
    blocks = (block.format(" ".join(map(str, row))) for row in NUMBERS.to_numpy())
    path.write_text(f"##TITLE=all\n##DATA TYPE=LINK\n{''.join(blocks)}##END=\n")


WRITERS = [write_spss, write_stata, write_matlab, write_zip, write_jcamp]


@pytest.mark.parametrize("write", WRITERS)
def test_other_programs_formats(write, tmp_path):
    write(tmp_path / "t.bin")
    table = read_table(tmp_path / "t.bin", ImportOptions())
    assert np.array_equal(variables_of(table)[1:], NUMBERS[1:])
    if write in (write_spss, write_stata):
        assert np.isnan(table.numbers(0)[0]) and table.cell_text(1, table.find("arm")) == "drug"


@pytest.mark.parametrize("write", WRITERS)
def test_a_file_that_was_cut_short_is_refused(write, tmp_path):
    write(path := tmp_path / "t.bin")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(InputError):
        read_table(path, ImportOptions())


def test_any_variables_can_be_declared_a_spectrum(tmp_path):
    path = saved(NUMBERS, tmp_path / "t.csv")
    assert analyse_file(path, {}).analysis.wavelengths is None
    assert list(analyse_file(path, {"spectrum": True}).analysis.wavelengths.positions) == [1, 2, 3, 4]


def test_a_long_data_frame_is_pivoted_only_on_request():
    assert len(pcaviewer.fit(LONG).scores) == 120
    pivoted = pcaviewer.fit(LONG, pivot=("Analyte", "Value"))
    assert np.allclose(pivoted.scores["PC1"], pcaviewer.fit(NUMBERS).scores["PC1"])


@pytest.mark.parametrize("frame", [GENES, LONG])
def test_a_reading_survives_the_project_a_reload_and_the_copied_command(frame, tmp_path):
    path = saved(frame, tmp_path / "t.csv")
    first = pcaviewer.fit(path, exclude_rows=[2])
    first.save("project", tmp_path / "p.pcav")
    opened = analyse_file(tmp_path / "p.pcav", {})
    again = [
        pcaviewer.fit(tmp_path / "p.pcav", reload=True),
        pcaviewer.fit(path, **keywords_of(opened.document, opened.analysis)),
    ]
    assert all(other.scores.equals(first.scores) for other in again) and len(first.scores) in (3, 29)


def test_the_receipt_does_not_disown_a_column_that_was_put_back(tmp_path):
    path = saved(FRAME.assign(Judge=[1, 2, 3] * 10), tmp_path / "t.csv")
    told = [notice for notice in pcaviewer.fit(path, include=["Judge"]).notices if "Judge" in notice]
    assert told == ["Included in the analysis, by your choice: Judge."]


def test_a_union_among_its_countries_gets_a_question():
    assert "EU27" in said(read(FRAME.replace({"S04": "EU27"})), "aggregates")


@pytest.mark.parametrize("seed", range(4))
def test_an_spss_file_with_a_broken_dictionary_is_refused(seed, tmp_path):
    write_spss(path := tmp_path / "t.sav")
    data = bytearray(path.read_bytes())
    data[176 + 32 * seed + 4 : 176 + 32 * seed + 16] = b"\xff" * 12
    path.write_bytes(data)
    with pytest.raises(InputError, match="SPSS file is damaged"):
        read_table(path, ImportOptions())


def test_a_header_of_years_is_a_header_also_in_the_file_as_it_stands():
    text = "Place,2019,2017\n" + "".join(f"P{'abcdefgh'[i]},{900 * i + 7},{800 * i + 3}\n" for i in range(8))
    assert (table_of(text).n_rows, table_of(text, as_is=True).n_rows) == (8, 8)
