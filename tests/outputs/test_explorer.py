"""The interactive page, as a reader meets it in Chromium."""

import json
import os
import re
import select
import shutil
import signal
import socket
import subprocess
import sys
import zipfile
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from support import PENGUINS, WINE, factors, lab_frame, questionnaire

from pcaviewer.base.language import set_language
from pcaviewer.base.notices import InputError, no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.figures.explorer_options import Explorer
from pcaviewer.files.reading import read_in_memory, read_table
from pcaviewer.outputs.explorer import page as explorer
from pcaviewer.outputs.work import Work
from pcaviewer.project.opening import analyse_table

PATIENCE = 60
FLAGS = (
    "--headless --remote-debugging-pipe --disable-gpu --disable-dev-shm-usage --no-first-run "
    "--disable-background-networking --disable-component-update --no-proxy-server --disable-features=BackForwardCache"
)


class Browser:
    """Chromium, driven over its debugging pipe: it reads messages from descriptor 3, and answers on 4."""

    def __init__(self, program, profile):
        flags = [
            *FLAGS.split(),
            f"--user-data-dir={profile}",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
        # Chromium's sandbox does not start under root, as in a container.
        flags += ["--no-sandbox"] * (os.getuid() == 0)
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program, *flags, "about:blank"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self.count, self.unread, self.events, self.session = 0, b"", [], {}
        target = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Network", "Runtime", "Log"):
            self.send(f"{domain}.enable")

    def close(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], PATIENCE)[0], "Chromium does not answer"
            more = os.read(self.process.stdout.fileno(), 1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        message, _, self.unread = self.unread.partition(b"\0")
        self.events.append(json.loads(message))
        return self.events[-1]

    def send(self, method, **params):
        self.count += 1
        message = {"id": self.count, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while (answer := self.receive()).get("id") != self.count:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def heard(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path, width=1280, height=900, phone=False):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1 + phone, "mobile": phone}
        self.send("Emulation.setDeviceMetricsOverride", **metrics)
        self.send("Emulation.setTouchEmulationEnabled", enabled=phone)
        # Opened on top of itself, the page would remember its choices.
        self.load("Page.navigate", url="about:blank")
        self.load("Page.navigate", url=path.as_uri())
        self.settle()
        assert self.heard("Log.entryAdded") == []

    def load(self, method, **params):
        self.events.clear()
        self.send(method, **params)
        while not self.heard("Page.loadEventFired"):
            self.receive()

    def press(self, key):
        self.send("Input.dispatchKeyEvent", type="keyDown", key=key)
        self.settle()

    def saved(self, folder, button):
        self.send("Page.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
        self.events.clear()
        self.click(button)
        while not any(event["state"] == "completed" for event in self.heard("Page.downloadProgress")):
            self.receive()
        return folder / self.heard("Page.downloadWillBegin")[0]["suggestedFilename"]

    def value(self, expression):
        answer = self.send("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def settle(self):
        self.value("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        assert self.heard("Runtime.exceptionThrown") == []

    def text(self, selector):
        return self.value(f"(own => own.checkVisibility() ? own.innerText : '')(document.querySelector({selector!r}))")

    def place(self, row):
        """Of a row of the table, counted from 1."""
        return self.value(
            f"""{{const at = whole(data.rows).indexOf({row}), [xs, ys] = scorePlaces();
            const box = scores.canvas.getBoundingClientRect();
            [box.x + scores.screenX(xs[at]), box.y + scores.screenY(ys[at])]}}"""
        )

    def mouse(self, kind, place, **more):
        self.send("Input.dispatchMouseEvent", type=f"mouse{kind}", x=place[0], y=place[1], **more)
        self.settle()

    def click(self, place):
        if isinstance(place, str):
            self.value(f"document.querySelector({place!r}).scrollIntoView({{block: 'nearest'}})")
            box = self.value(f"document.querySelector({place!r}).getBoundingClientRect().toJSON()")
            place = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        for kind in ("Pressed", "Released"):
            self.mouse(kind, place, button="left", clickCount=1)

    def touch(self, kind, *places):
        fingers = [{"x": x, "y": y, "id": at} for at, (x, y) in enumerate(places)]
        self.send("Input.dispatchTouchEvent", type=f"touch{kind}", touchPoints=fingers)
        self.settle()

    def search(self, text):
        self.click("#search")
        self.value("search.select()")
        self.send("Input.insertText", text=text)
        self.settle()

    def choose(self, menu, start):
        self.value(
            f"""{{const own = byId({menu!r});
            own.selectedIndex = [...own.options].findIndex(option => option.text.startsWith({start!r}));
            own.dispatchEvent(new Event("change"))}}"""
        )
        self.settle()

    def coloured_pixels(self):
        return self.value(
            """contextOf(scores.canvas).getImageData(0, 0, scores.canvas.width, scores.canvas.height).data
            .filter((red, at, all) => at % 4 == 0 && Math.abs(red - all[at + 2]) > 40).length"""
        )


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None or sys.platform == "win32":
        pytest.skip("Chromium was not found. On Debian: apt-get install chromium")
    started = Browser(program, tmp_path_factory.mktemp("profile"))
    yield started
    started.close()


def work_of(data, options=None, **keywords):
    table = read_table(data, ImportOptions()) if hasattr(data, "suffix") else read_in_memory(data, ImportOptions())
    project = analyse_table(table, keywords)
    return Work(replace(project, document=project.document.put(options or Explorer())))


def written(folder, work):
    explorer.write_explorer(work, folder / "page.html", no_progress)
    return folder / "page.html"


def data_of(page):
    return re.search(r'type="application/json">(.*?)</script>', page.read_text("utf-8"))[1]


@pytest.fixture(scope="module")
def lab_work():
    return work_of(lab_frame())


@pytest.fixture(scope="module")
def lab_page(tmp_path_factory, lab_work):
    return written(tmp_path_factory.mktemp("lab"), lab_work)


@pytest.fixture
def lab(browser, lab_page):
    browser.open(lab_page)
    return browser


def units(browser, work, axes=(0, 1)):
    """Pixels to a unit, across and up, from where two rows are."""
    x, y = work.project.analysis.fitted.scores(axes)
    across, down = np.subtract(browser.place(2), browser.place(1))
    return across / (x[1] - x[0]), -down / (y[1] - y[0])


def test_wine_is_small_and_has_every_part(browser, tmp_path):
    page = written(tmp_path, work_of(WINE))
    assert page.stat().st_size < 500_000
    browser.open(page)
    titles = browser.value("[...document.querySelectorAll('h2')].map(own => own.textContent)")
    assert titles == ["Scores", "Loadings", "Scree", "Findings", "Methods", "Data receipt"]
    assert "36.2\t19.2\t11.1" in browser.text("#scree")
    assert "Analysed 178 of 178 rows" in browser.text("#sections")
    assert browser.coloured_pixels() > 2000


def test_hovering_names_a_point_and_a_click_says_what_sets_it_apart(lab):
    lab.mouse("Moved", lab.place(5))
    assert lab.text("#tip").startswith("S05\nsite: south\nPC1")
    lab.click(lab.place(5))
    values = lab_frame().iloc[:, 2:]
    away = ((values - values.mean()) / values.std()).iloc[4]
    rows = [
        f"{name}\t{values[name][4]:g}\t{away[name]:+.1f}".replace("-", "−")
        for name in away.abs().sort_values(ascending=False).index
    ]
    assert "What sets S05 apart" in lab.text("#detail")
    assert [line.strip() for line in lab.text("#detail table").splitlines() if line.strip()][1:] == rows


def test_search_finds_rows_groups_and_variables(lab):
    lab.search("coast")
    assert lab.text("#found span") == "Rows: 10. Variables: 0."
    lab.search("REDOX")
    assert lab.text("#found span") == "Rows: 0. Variables: 1."
    lab.search("ｓ１７")
    lab.click("#found button")
    assert "What sets S17 apart" in lab.text("#detail")


def test_the_legend_hides_a_group_and_brings_it_back(lab):
    before = lab.coloured_pixels()
    assert lab.text("#legend label span") == "coast"
    lab.click("#legend label")
    assert lab.coloured_pixels() < 0.8 * before
    lab.mouse("Moved", lab.place(3))
    assert "coast" not in lab.text("#tip")
    lab.click("#legend label")
    assert lab.coloured_pixels() == pytest.approx(before, rel=0.02)


def test_zooming_panning_and_other_axes_keep_equal_units(lab, lab_work):
    (across, up), anchor = units(lab, lab_work), np.round(lab.place(1))
    assert across == pytest.approx(up, rel=1e-4)
    lab.mouse("Wheel", anchor, deltaX=0, deltaY=-400)
    assert units(lab, lab_work) == pytest.approx([across * np.exp(0.8)] * 2, rel=1e-3)
    assert lab.place(1) == pytest.approx(anchor, abs=3)
    lab.mouse("Pressed", anchor, button="left", clickCount=1)
    lab.mouse("Moved", anchor + 30, button="left")
    lab.mouse("Released", anchor + 30, button="left")
    assert lab.place(1) == pytest.approx(anchor + 30, abs=3)
    assert "What sets" not in lab.text("#detail")
    lab.choose("up", "PC3")
    across, up = units(lab, lab_work, (0, 2))
    assert across == pytest.approx(up, rel=1e-4)


def test_a_phone_taps_and_pinches(browser, lab_page, lab_work):
    browser.open(lab_page, 360, 780, phone=True)
    assert browser.value("document.documentElement.scrollWidth") == 360
    browser.touch("Start", browser.place(5))
    browser.touch("End")
    assert "What sets S05 apart" in browser.text("#detail")
    box = browser.value("byId('detail').getBoundingClientRect().toJSON()")
    assert browser.place(5)[1] < box["top"] < box["bottom"] <= 780
    assert browser.text("#tip") == ""
    browser.click("#detail button")
    before, _ = units(browser, lab_work)
    browser.touch("Start", (160, level := browser.place(5)[1]), (220, level))
    browser.touch("Move", (130, level), (250, level))
    browser.touch("End")
    assert units(browser, lab_work) == pytest.approx([2 * before] * 2, rel=0.02)


def test_colour_and_shape_start_as_in_the_window_and_can_be_changed(browser, tmp_path):
    browser.open(written(tmp_path, work_of(PENGUINS, colour_by="island", shape_by="sex")))
    assert re.match(r"(?s)island.*Biscoe.*sex.*female", browser.text("#legend"))
    browser.choose("colour", "body")
    browser.choose("shape", "species")
    assert re.match(r"(?s)body.*2,?700.*6,?300.*species.*Gentoo", browser.text("#legend"))


def test_hostile_text_stays_text(browser, tmp_path):
    hostile = "</script><img src=x onerror=hit=1><!--$data{name}"
    frame = (
        lab_frame().rename(columns={"pH": hostile, "site": f"<b>{hostile}"}).replace({"S05": hostile, "north": hostile})
    )
    frame.to_csv(source := tmp_path / "a&amp;b.csv", index=False)
    browser.open(written(tmp_path, work_of(source)))
    browser.click(browser.place(5))
    browser.mouse("Moved", browser.place(5))
    assert f"What sets {hostile} apart" in browser.text("#detail")
    assert all(hostile in browser.text(part) for part in ("#tip", "#legend", "#detail table"))
    assert "a&amp;b.csv" in browser.text("h1")
    assert browser.value("[document.images.length, document.scripts.length, typeof hit]") == [0, 2, "undefined"]


def test_the_page_asks_for_nothing_and_may_not(lab, lab_page):
    assert [own["request"]["url"] for own in lab.heard("Network.requestWillBeSent")] == [lab_page.as_uri()]
    with socket.create_server(("127.0.0.1", 0)) as server:
        refused = lab.value(
            f"""new Promise(done => {{
            addEventListener("securitypolicyviolation", event => done(event.effectiveDirective));
            fetch("http://127.0.0.1:{server.getsockname()[1]}/").catch(() => {{}})}})"""
        )
        assert refused == "connect-src"
        assert select.select([server], [], [], 0.1)[0] == []


def test_too_many_rows_are_sampled_and_the_page_says_so(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(explorer, "MOST_POINTS", 3000)
    notices = explorer.write_explorer(work_of(factors(3500, 3)), tmp_path / "page.html", no_progress)
    browser.open(tmp_path / "page.html")
    assert browser.text("#notes") == notices[0].message == "The page shows a random 3,000 of the 3,500 rows."
    assert browser.value("new Set(whole(data.rows)).size") == 3000
    assert browser.coloured_pixels() > 10_000


def test_named_and_correlated_axes_in_japanese(browser, tmp_path):
    set_language("ja")
    browser.open(written(tmp_path, work_of(questionnaire(), components=3, rotate="promax", name_axis=["RC1=給与"])))
    assert browser.value("[document.documentElement.lang, byId('across').value.slice(0, 7)]") == ["ja", "RC1: 給与"]
    assert "相関しています" in browser.text("#notes")


def test_without_values_the_page_estimates_and_says_so(browser, tmp_path):
    page = written(tmp_path, work_of(lab_frame(), Explorer(explorer_values=False), components=2))
    data = json.loads(data_of(page))
    assert (data["traits"]["values"], len(data["axes"])) == (None, 2)
    assert {own["name"] for own in data["colourings"]} == {"", "site", "sample"}
    browser.open(page)
    browser.click(browser.place(5))
    assert "Estimated from the kept components" in browser.text("#detail")


@pytest.mark.parametrize("language", ["en", "ja"])
def test_columns_that_were_not_chosen_leave_no_trace(tmp_path, language):
    set_language(language)
    frame = lab_frame(60).rename(columns={"site": "clinic", "sample": "patient"})
    frame["nitrate"] += 30 * (frame["clinic"] == "north")
    frame.loc[7, "pH"] = np.nan
    frame.loc[11, "redox"] = -999
    keywords, private = {"omit": ["S03"], "where": ["clinic!=coast"]}, r"clinic|patient|north|coast|S\d\d"

    def told(options):
        data = json.loads(data_of(written(tmp_path, work_of(frame, options, **keywords))))
        return set(re.findall(private, re.sub(r'"bytes": "[^"]*"', "", json.dumps(data, ensure_ascii=False))))

    assert told(Explorer()) >= {"clinic", "patient", "north", "coast", "S04"}
    assert told(Explorer(("clinic",))) == {"clinic", "north", "coast"}
    assert told(Explorer(("none",))) == set()


def test_no_path_gets_in(tmp_path):
    (folder := tmp_path / "secret folder").mkdir()
    frame = lab_frame().assign(sample=[f"{folder}/run {i}.raw" for i in range(30)], site="C:\\secret\\a.txt")
    with zipfile.ZipFile(folder / "lab.zip", "w") as archive:
        archive.writestr("secret inside/lab.csv", frame.to_csv(index=False))
    data = data_of(written(tmp_path, work_of(folder / "lab.zip", Explorer(("sample", "site")), exclude_rows=[2])))
    assert "run 7.raw" in data
    assert re.findall(f".{{0,30}}(?:secret|{re.escape(str(tmp_path)[:10])}).{{0,30}}", data) == []


def test_an_unknown_column_is_refused(tmp_path):
    with pytest.raises(InputError, match="Did you mean site"):
        written(tmp_path, work_of(lab_frame(), Explorer(("sitte",))))
    assert list(tmp_path.iterdir()) == []


def test_a_wide_table_makes_a_small_page(tmp_path):
    page = written(tmp_path, work_of(pd.DataFrame(factors(12, 20_000)).add_prefix("gene"), components=2))
    assert page.stat().st_size < 500_000
    assert "The 2,000 strongest of 20,000 variables are drawn." in data_of(page)


def test_a_matrix_of_distances_has_a_page_without_variables(browser, tmp_path):
    places = np.random.default_rng(0).random((12, 3))
    names = [f"site {i}" for i in range(12)]
    pd.DataFrame(np.abs(places[:, None] - places).sum(axis=2), names, names).to_csv(tmp_path / "apart.csv")
    browser.open(written(tmp_path, work_of(tmp_path / "apart.csv")))
    browser.click(browser.place(3))
    browser.search("site 4")
    assert "site 4" in browser.text("#found")
    assert "Principal coordinates" in browser.text("h1")
    assert browser.text("#loadings-panel") == ""


def test_a_correlation_matrix_has_loadings_and_no_scores(browser, tmp_path):
    matrix = pd.read_csv(WINE).select_dtypes("number").corr()
    browser.open(written(tmp_path, work_of(matrix, cases=178)))
    browser.choose("up", "PC3")
    assert browser.text("#scores-panel") == "" and "Loadings" in browser.text("#loadings-panel")
    assert "KMO" in browser.text("#sections")


@pytest.fixture(scope="module")
def wine_page(tmp_path_factory):
    return written(tmp_path_factory.mktemp("wine"), work_of(WINE))


def svg_parts(path, tag):
    return list(ElementTree.parse(path).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def test_spectra_have_curves_along_descending_wavenumbers(browser, tmp_path):
    frame = pd.DataFrame(factors(20, 60), columns=[f"{400 + 60 * j} cm-1" for j in range(60)])
    work = work_of(frame)
    browser.open(written(tmp_path, work))
    lines = svg_parts(browser.saved(tmp_path, "#loadings-panel footer button"), "polyline")
    places = [np.array([pair.split(",") for pair in line.get("points").split()], float) for line in lines]
    curves = [curve for curve in places if len(curve) == 60]
    for curve, loadings in zip(curves, work.project.analysis.ordination.loadings.T[:2], strict=True):
        assert (np.diff(curve[:, 0]) < 0).all()
        assert np.corrcoef(-curve[:, 1], loadings)[0, 1] > 0.9999


def test_saved_files_hold_the_figure_and_the_scores_and_keep_text_as_text(browser, tmp_path):
    hostile = '=1+1,"<script>&'
    work = work_of(lab_frame().replace({"north": hostile}).rename(columns={"site": "@site"}))
    browser.open(written(tmp_path, work))
    svg, png, csv = (browser.saved(tmp_path, f"#scores-panel footer :nth-child({at})") for at in (1, 2, 3))
    assert {"@site", f"{hostile} (10)", "coast (10)"} <= {text.text for text in svg_parts(svg, "text")}
    assert len(svg_parts(svg, "circle") + svg_parts(svg, "polygon")) == 30 + 3
    assert png.read_bytes()[1:4] == b"PNG" and int.from_bytes(png.read_bytes()[16:20]) == 2040
    table = pd.read_csv(csv)
    assert set(table["'@site"]) == {f"'{hostile}", "coast", "south"}
    assert table["PC2"].tolist() == pytest.approx(work.project.analysis.fitted.scores([1])[0], rel=1e-5)


def test_print_keeps_equal_units_and_the_bars(lab):
    lab.value("""addEventListener("beforeprint", () => window.printed = [scores.canvas.width, scores.canvas.height])""")
    lab.send("Page.printToPDF", paperWidth=8.27, paperHeight=11.69)
    lab.send("Emulation.setEmulatedMedia", media="print")
    style = lab.value(
        "(({objectFit, printColorAdjust}) => [objectFit, printColorAdjust])(getComputedStyle(scores.canvas))"
    )
    lab.send("Emulation.setEmulatedMedia", media="")
    assert (lab.value("printed"), style) == ([2040, 1320], ["contain", "exact"])


def test_back_returns_to_the_same_picture_with_its_verdict(browser, wine_page):
    browser.open(wine_page)
    first = browser.text("#verdict")
    for menu, choice in (("across", "PC8"), ("up", "PC9"), ("colour", "proline")):
        browser.choose(menu, choice)
    before = browser.place(1), browser.text("#legend"), browser.text("#verdict")
    assert "noise" in before[2] and "noise" not in first
    browser.load("Page.navigate", url="about:blank")
    history = browser.send("Page.getNavigationHistory")
    browser.load("Page.navigateToHistoryEntry", entryId=history["entries"][history["currentIndex"] - 1]["id"])
    browser.settle()
    assert (browser.place(1), browser.text("#legend"), browser.text("#verdict")) == before
    assert browser.value("[byId('across').selectedIndex, byId('colour').value]") == [7, "proline"]


def test_no_name_lies_on_an_arrow_and_zooming_keeps_the_arrows(browser, wine_page):
    browser.open(wine_page)
    drawn = """{const pen = new SvgPen(1, 1); loadings.content.paint(loadings, pen);
        [[...pen.root.querySelectorAll("text")]
        .map(text => [text.getAttribute("x"), text.getAttribute("y"), widthOf(text.textContent)]),
        [...pen.root.querySelectorAll("[stroke-width='1.2']")].filter(line => line.points.length == 2)
        .map(line => [...line.points].map(({x, y}) => [x, y]))]}"""
    for plane, zoom in (([0, 1], 1), ([1, 2], 1), ([0, 3], 1), ([1, 2], 6)):
        browser.value(f"state.plane = {plane}; showPlane(); loadings.zoomBy({zoom})")
        names, arrows = browser.value(drawn)
        assert len(arrows) == 13 and len(names) >= 11
        x, y = np.concatenate([np.linspace(*ends, 500) for ends in arrows]).T
        for left, base, width in np.array(names, float):
            assert not ((left < x) & (x < left + width) & (base - 10 < y) & (y < base + 2)).any()


def test_a_hidden_group_stays_hidden_under_other_colours_and_is_still_found(lab):
    lab.click("#legend label")
    lab.choose("colour", "pH")
    assert lab.value("points.shown.length") == 20
    lab.click("#legend label")
    assert lab.value("points.shown.length") == 30
    lab.click("#legend label")
    lab.search("coast")
    assert lab.value("[...document.querySelectorAll('#found button')].length") == 10
    assert lab.text("#found button") == "S03: hidden"
    lab.click("#found button")
    assert "What sets S03 apart" in lab.text("#detail")


def test_paths_stay_apart_and_values_keep_their_digits(browser, tmp_path):
    names = [f"/secret/{('ctrl', 'treated')[i % 2]}/rep{i // 2}.txt" for i in range(30)]
    page = written(tmp_path, work_of(lab_frame().assign(sample=names, redox=1887176 + np.arange(30) ** 2 * 1000)))
    browser.open(page)
    browser.search("rep0")
    browser.click("#found button")
    assert browser.text("#found").split()[-2:] == ["ctrl/rep0.txt", "treated/rep0.txt"]
    assert "1887176" in browser.text("#detail table") and "secret" not in data_of(page)


def test_rows_of_the_same_name_have_their_numbers(browser, tmp_path):
    browser.open(written(tmp_path, work_of(lab_frame().replace({"S09": "S05"}), label="sample")))
    browser.search("S05")
    assert browser.text("#found").splitlines()[1:] == ["S05 (Row 5)", "S05 (Row 9)"]


def test_the_keyboard_chooses_points_and_closes_their_details(lab, lab_work):
    lab.value("scores.canvas.focus()")
    lab.press("Enter")
    chosen = lab.value("whole(data.rows)[state.picked]")
    lab.press("ArrowRight")
    order = (lab_work.project.analysis.fitted.scores([0])[0].argsort() + 1).tolist()
    assert f"What sets S{order[order.index(chosen) + 1]:02} apart" in lab.text("#detail")
    lab.press("Escape")
    assert "What sets S" not in lab.text("#detail")
