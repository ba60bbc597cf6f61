"""The page in headless Chromium, with no network."""

import json
import os
import re
import shlex
import shutil
from html import unescape
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from matplotlib.image import imread
from playwright.sync_api import sync_playwright
from scipy.spatial.distance import pdist, squareform
from shapes import circle, in_many_dimensions, sphere

import ductda

CHART = """(name) => Bokeh.index.roots.find((view) => view.el.parentNode.id === name)"""


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        refuse = pytest.fail if os.environ.get("DUCTDA_REQUIRE_CHROMIUM") else pytest.skip
        refuse("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    """Makes a report and opens it. It must fetch nothing, and complain of nothing."""
    context, complaints = browser.new_context(offline=True), []

    def opened(data, width=1240, **options):
        path = tmp_path / "report.html"
        bars = ductda.report(data, output=path, **options)
        assert path.stat().st_size < 5_000_000
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 1200})
        page.on("request", lambda got: got.url == path.as_uri() or complaints.append(got.url))
        page.on("console", lambda said: said.type == "log" or complaints.append(said.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("dialog", lambda dialog: complaints.append(dialog))
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-ready]")
        return page, [row for row in bars.to_pylist() if row["dim"]]

    yield opened
    context.close()
    assert complaints == []


def listed(page):
    return page.evaluate("[...rows.rows].map((row) => [...row.cells].map((c) => c.textContent))")


def source(page, chart, name):
    script = f"""([chart, name]) => {{
        const columns = ({CHART})(chart).model.document.get_model_by_name(name).data;
        return Object.fromEntries(Object.entries(columns).map(([key, all]) => [key, [...all]]));
    }}"""
    return page.evaluate(script, [chart, name])


def point_at(page, chart, x, y):
    """Moves the mouse to a place in a chart's own coordinates."""
    page.locator(f"#{chart}").scroll_into_view_if_needed()
    script = f"""([chart, x, y]) => {{
        const view = ({CHART})(chart), box = view.canvas_view.el.getBoundingClientRect();
        return [box.x + view.frame.x_scale.compute(x), box.y + view.frame.y_scale.compute(y)];
    }}"""
    place = page.evaluate(script, [chart, x, y])
    page.mouse.move(*place)
    return place


def orange_pixels(page, tmp_path):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 100)))")
    page.locator("#cloud").screenshot(path=tmp_path / "cloud.png")
    red, _, blue = imread(tmp_path / "cloud.png")[..., :3].transpose(2, 0, 1)
    return int(((red > 0.7) & (blue < 0.3)).sum())


def two_rings():
    points = np.vstack([circle(90, 0.03), circle(50, 0.03, seed=1) / 2 + 3])
    return pa.table({"id": [f"p{at}" for at in range(140)], "x": points[:, 0], "y": points[:, 1]})


def test_choosing_a_bar_draws_its_cycle_and_lists_its_rows(show, tmp_path):
    table = two_rings()
    rows = {row["id"]: list(row.values()) for row in table.to_pylist()}
    page, loops = show(table)
    assert page.inner_text(".headline") == (
        "2 loops stand out from noise among 140 points, which form 2 pieces."
    )

    def check(loop):
        walk = [rows[one] for one, _ in loop["cycle"]]
        page.wait_for_function("(id) => rows.rows[0]?.cells[0].textContent === id", arg=walk[0][0])
        assert [[id_, float(x), float(y)] for id_, x, y in listed(page)] == walk
        sides = source(page, "cloud", "sides")
        drawn = list(zip(*(sides[end] for end in ("x0", "y0", "x1", "y1")), strict=True))
        assert drawn == [(*rows[one][1:], *rows[other][1:]) for one, other in loop["cycle"]]
        assert orange_pixels(page, tmp_path) > 300

    check(loops[0])
    bars = source(page, "barcode", "bars")
    second = bars["name"].index("loop 2")
    page.mouse.click(*point_at(page, "barcode", bars["death"][second] / 2, bars["place"][second]))
    check(loops[1])
    assert page.input_value("#bar") == "loop 2 (stands out)"
    page.mouse.click(*point_at(page, "diagram", loops[0]["birth"], loops[0]["death"]))
    check(loops[0])
    page.select_option("#bar", "piece 1")
    assert (listed(page), orange_pixels(page, tmp_path)) == ([], 0)
    page.select_option("#colouring", "piece")
    assert len(set(source(page, "cloud", "points")["fill"])) == 2


def test_a_zoom_ends_when_another_bar_is_chosen(show):
    page, _ = show(two_rings())
    page.locator("#cloud .bk-tool-icon-box-zoom").click()
    point_at(page, "cloud", -1, -1)
    page.mouse.down()
    point_at(page, "cloud", 0, 0)
    page.mouse.up()
    right_end = f'({CHART})("cloud").frame.x_range.end'
    page.wait_for_function(f"() => {right_end} < 2")
    page.select_option("#bar", "loop 2 (stands out)")
    page.wait_for_function(f"() => {right_end} > 3.4")


def test_the_betti_curve_counts_the_bars(show):
    page, loops = show(two_rings())
    script = f"""() => ({CHART})("curves").model.renderers.map(
        (line) => ["x", "y"].map((axis) => [...line.data_source.data[axis]]))"""
    distances, heights = page.evaluate(script)[1]
    assert round(np.expm1(max(heights))) >= 2
    for distance, height in zip(np.array(distances) * (1 + 1e-12), heights, strict=True):
        assert round(np.expm1(height)) == sum(b["birth"] <= distance < b["death"] for b in loops)


def test_users_text_stays_text(show, tmp_path):
    marked = "</script><img src=x onerror=alert(1)><!-- $$x$$ {{7*7}} @x \u2028é'\""
    points = circle(40, 0.02)
    ids = [f"{marked}{at}" for at in range(40)]
    file = tmp_path / "<b onclick=alert(2)>&amp;'.parquet"
    pq.write_table(pa.table({"id": ids, marked: points[:, 0], "<i>": points[:, 1]}), file)
    page, loops = show(file, where="id <> '</pre><b>'")
    assert [row[0] for row in listed(page)] == [one for one, _ in loops[0]["cycle"]]
    assert page.locator("#listing th").all_text_contents() == ["id", marked, "<i>"]
    assert file.name in page.title()
    assert shlex.split(page.inner_text("pre").splitlines()[0])[2] == str(file)
    corners = source(page, "cloud", "corners")
    point_at(page, "cloud", corners["x"][0], corners["y"][0])
    page.locator(".bk-tooltip-row-value", has_text="<img src=x onerror").first.wait_for()
    assert page.locator("img, b, i").count() == 0


def test_long_integer_ids_keep_their_digits(show):
    points = circle(40, 0.02)
    ids = 2**62 + 3 * np.arange(40)
    page, loops = show(pa.table({"id": ids, "x": points[:, 0], "y": points[:, 1]}))
    assert [int(row[0]) for row in listed(page)] == [one for one, _ in loops[0]["cycle"]]


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        (np.ones((1, 2)), {}, "No loop stands out from noise among 1 point."),
        (np.arange(30.0).reshape(-1, 1), {}, "form one piece"),
        (circle(90, 0.05) + np.array([10, 180]), {"metric": "haversine"}, " km"),
        (sphere(80), {"homology": 2}, "No loop and 1 void stand out"),
    ],
    ids=["one point", "a line", "the date line", "a void"],
)
def test_unusual_clouds_are_drawn_and_fit_a_phone(show, data, options, words):
    page, _ = show(data, width=390, **options)
    assert words in " ".join(page.inner_text("main").split())
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        (np.ones((9, 3)), {}, "All the points lie in one place"),
        (circle(300, 0.05), {"landmarks": 60}, "So each birth and death is within"),
        (circle(300, 0.05), {"landmarks": 60, "metric": "cosine"}, "the error has no bound"),
        (circle(90, 0.05), {"eps": 1}, "is still open at 1"),
        (circle(90, 0.05) * [1, 100], {}, "add --standardize"),
        (two_rings().rename_columns(["id", "Lon", "Lat"]), {}, "The distance is haversine"),
        (two_rings(), {"where": "x < 9"}, "140 rows that meet --where"),
        (two_rings(), {"eps": 0}, "140 pieces of one or two"),
        (np.tile(circle(30, 0.01), (60, 1)), {}, "The rows lie in only 30 places"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_choice_is_put_in_words(tmp_path, data, options, words):
    ductda.report(data, output=tmp_path / "page.html", **options)
    main = (tmp_path / "page.html").read_text().partition("</main>")[0]
    assert words in " ".join(unescape(re.sub("<[^>]*>", "", main)).split())


def test_very_many_pieces_are_all_counted(tmp_path):
    triples = 10.0 * np.arange(100_001)[:, None] + [0, 1, 2]
    ductda.report(triples.reshape(-1, 1), eps=1, output=tmp_path / "page.html")
    assert "which form 100,001 pieces" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize("kind", ["points", "matrix"])
def test_a_projection_keeps_a_ring_round(show, kind):
    points = in_many_dimensions(circle(80, 0), 70, 0.001)
    page, _ = show(points if kind == "points" else squareform(pdist(points)), kind=kind)
    drawn = source(page, "cloud", "points")
    apart = pdist(np.column_stack([drawn["x"], drawn["y"]]))
    assert np.corrcoef(apart, pdist(points))[0, 1] > 0.97


def test_the_page_stays_small_with_long_cycles_and_long_names(show):
    angles = np.linspace(0, 2 * np.pi, 15_000, endpoint=False)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    points = in_many_dimensions(np.vstack([ring, ring + 5]), 8, 0)
    wide = "<\N{GRINNING FACE}" * 150
    columns = {f"{wide}{at}" * 20: column for at, column in enumerate(points.T)}
    table = pa.table({"id": [f"{at}{wide}" for at in range(len(points))], **columns})
    page, loops = show(table, eps=0.0012, columns=list(columns))
    assert [len(loop["cycle"]) for loop in loops] == [15_000, 15_000]
    assert "15,000 rows form it" in page.inner_text(".about:visible")
    assert 100 < len(listed(page)) < 15_000
    assert page.is_visible("#unlisted")


@pytest.mark.parametrize("options", [[], ["--landmarks", 50, "--seed", 3], ["--eps", 0.9]], ids=str)
def test_the_commands_on_the_page_give_its_tables_again(cli, options):
    pq.write_table(two_rings(), "-my rings.parquet")
    reading = ["./-my rings.parquet", "--where", "id <> 'p1'", "--columns", "y,x"]
    cli("report", *reading, *options, "-o", "first.html", "--db", "kept.duckdb")
    page = Path("first.html").read_text()
    for line in unescape(re.search("<pre>(.*?)</pre>", page, re.DOTALL)[1]).splitlines():
        cli(*shlex.split(line)[1:])
    steps = dict.fromkeys(["simplices", "components", "degrees", "colours"], "step_graph")
    with duckdb.connect("kept.duckdb") as database:
        for view, schema in (steps | dict.fromkeys(["barcode", "profile"], "step_bars")).items():
            again = database.sql(f"FROM {schema}.{view} ORDER BY ALL")
            first = database.sql(f"FROM ductda.{view} ORDER BY ALL").select(*again.columns)
            assert first.fetchall() == again.fetchall(), view
    texts = [Path(name).read_text() for name in ("first.html", "report.html")]
    data = [json.loads(re.search('id="data">(.*?)</script>', text)[1]) for text in texts]
    assert data[0]["rows"] == data[1]["rows"] != {}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "page.csv"], "must end in .html"),
        (["-o", "missing/page.html"], "does not exist"),
        (["-o", "page.html", "--db", "page.html"], "choose another name"),
        (["-o", "page.html", "--kind", "edges"], "ductda barcode"),
        (["-o", "page.html", "--homology", 3], "at most 2"),
        (["-o", "page.html", "--columns", "z"], "'z'"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(cli, project, tmp_path, arguments, cause):
    assert cause in cli("report", project / "fixtures/ring.csv", *arguments, status=2).err
    assert list(tmp_path.iterdir()) == []


def test_the_page_replaces_no_input(cli):
    Path("points.html").write_text("x,y\n1,2\n")
    assert "also an input" in cli("report", "points.html", "-o", "points.html", status=2).err
    assert Path("points.html").read_text() == "x,y\n1,2\n"
