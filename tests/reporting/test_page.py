"""The page in a headless browser with no network: by mouse on a laptop, by touch on a phone."""

import csv
import io
import json
import os
import re
import shlex
import shutil
import subprocess
from contextlib import ExitStack, closing

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from matplotlib.image import imread
from playwright.sync_api import sync_playwright
from reader import Reader
from scipy.spatial.distance import pdist, squareform
from shapes import circle, in_many_dimensions

import ductda

# One worker starts the browser, and makes each report, once.
pytestmark = pytest.mark.xdist_group("browser")
on_both_screens = pytest.mark.parametrize("width", [1280, 390])


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        refuse = pytest.fail if os.environ.get("DUCTDA_REQUIRE_CHROMIUM") else pytest.skip
        refuse("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a result's page, or some HTML. It must fetch nothing, and complain of nothing."""
    complaints = []

    def opened(shown, width=1280):
        path, is_phone = tmp_path / "page.html", width < 600
        path.write_text(shown if isinstance(shown, str) else ductda.show(shown).html)
        assert path.stat().st_size < 5_000_000
        screen = {"viewport": {"width": width, "height": 700}, "has_touch": is_phone}
        page = pages.enter_context(closing(browser.new_page(offline=True, **screen)))
        page.on("request", lambda got: got.url == path.as_uri() or complaints.append(got.url))
        page.on("console", lambda said: said.type == "log" or complaints.append(said.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("dialog", lambda dialog: complaints.append(dialog))
        page.goto(path.as_uri())
        page.frames[-1].wait_for_selector("body[data-ready]")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        return Reader(page, is_phone)

    with ExitStack() as pages:
        yield opened
    assert complaints == []


@pytest.fixture(scope="module")
def ring():
    """With one row far away, whose id is 300."""
    return ductda.report(np.vstack([circle(300, 0.04), [999, 999]]))


@pytest.fixture(scope="module")
def three_clusters():
    rng = np.random.default_rng(0)
    blobs = [((0, 0), 1, 600), ((12, 2), 0.7, 100), ((5, 10), 0.4, 20), ((-20, 30), 0, 1)]
    points = np.vstack([rng.normal(centre, spread, (size, 2)) for centre, spread, size in blobs])
    with ductda.connect() as workspace:
        bars = workspace.report(points)
        labels = workspace.sql("FROM ductda.clusters ORDER BY id")["cluster"].to_pylist()
        set_aside = workspace.sql("FROM ductda.set_aside ORDER BY id")["id"].to_pylist()
    return bars, labels, set_aside


@pytest.fixture(scope="module")
def octane(reference):
    return ductda.report(reference / "points/pointsCycloOctane.csv", homology=2)


@pytest.fixture(scope="module")
def airports(reference):
    file = reference / "points/airports.dat"
    with file.open(encoding="utf-8") as lines:
        rows = {int(row[0]): row for row in csv.reader(lines)}
    return ductda.report(file, id=1, columns=[7, 8], metric="haversine", label=2), rows


def holes(bars, dim=1):
    """The ids around each, in the page's order: first those that stand out."""
    rows = [row for row in bars.to_pylist() if row["dim"] == dim]
    rows.sort(key=lambda row: not row.get("stands_out"))
    return [
        list(dict.fromkeys(i for simplex in row["cycle"] or [] for i in simplex)) for row in rows
    ]


def ids(reader):
    return [int(row[0]) for row in reader.listed()]


def assert_is_closed_and_fills_the_picture(reader):
    edges, (_, size) = reader.edges(), reader.box()
    assert np.allclose(edges[:, 1], np.roll(edges[:, 0], -1, axis=0), atol=0.01)
    assert ((edges > 0) & (edges < size)).all()
    assert np.ptp(edges[:, 0], axis=0).max() > 0.4 * size.min()


def assert_is_on_one_screen(reader):
    assert all(map(reader.sees, ["#picture", ".about:visible", "#rows tr >> nth=0"]))


def orange_pixels(reader):
    reader.page.wait_for_timeout(200)
    shot = reader.page.locator("#picture").screenshot()
    red, _, blue = imread(io.BytesIO(shot))[..., :3].transpose(2, 0, 1)
    return int(((red > 0.7) & (blue < 0.3)).sum())


@on_both_screens
def test_a_far_row_does_not_shrink_a_ring(visit, ring, width):
    reader = visit(ring, width)
    reader.press(".headline button")
    assert reader.text(".headline") == "1 loop stands out from noise among 301 rows."
    assert_is_on_one_screen(reader)
    assert_is_closed_and_fills_the_picture(reader)
    assert orange_pixels(reader) > 1000
    assert ids(reader) == holes(ring)[0]
    assert f"id {holes(ring)[0][5]}\n" in reader.tip_at(reader.spots("marks")[5])
    assert reader.copied() == list(map(str, holes(ring)[0]))

    reader.choose("Strays")
    assert ["300", "999", "999"] in reader.listed()
    assert np.ptp(reader.spots("dots"), axis=0).max() < 3
    assert "id 300\n" in reader.tip_at(reader.spots("crosses")[-1])
    reader.tap_bar("barcode", "Loop 1")
    assert reader.chosen() == "Loop 1"
    assert_is_on_one_screen(reader)
    assert max(reader.source("bars", "barcode")["death"]) < 4
    assert not reader.page.is_visible("#profile table")


@on_both_screens
def test_a_cluster_is_highlighted_and_listed(visit, three_clusters, width):
    bars, labels, set_aside = three_clusters
    strays = [at for at, label in enumerate(labels) if label is None]
    reader = visit(bars, width)
    reader.press(".headline button")
    assert reader.text(".headline").endswith("which form 3 clusters.")
    assert len(set(reader.source("dots")["colour"])) == 3
    for number, colour in [(2, 0xCC79A7), (0, 0x0072B2)]:
        members = [at for at, label in enumerate(labels) if label == number]
        reader.choose(f"Cluster {number + 1}")
        assert f"group of {len(members)} rows" in reader.text(".about:visible")
        assert_is_on_one_screen(reader)
        inks = reader.source("dots")["colour"] + reader.source("crosses")["colour"]
        assert [ink >> 8 for ink in inks].count(colour) == len(members)
        assert [int(row[0]) for row in reader.saved()[1:]] == members
    reader.page.locator("#rows tr").last.scroll_into_view_if_needed()
    reader.page.locator("#rows tr").nth(150).wait_for(state="attached")
    reader.choose("Strays")
    assert ids(reader) == strays
    assert strays[-1] == 720
    assert len(reader.spots("crosses")) == len(strays)
    reader.choose("Set aside")
    assert ids(reader) == set_aside != strays
    assert "may still belong to a cluster" in reader.text(".about:visible")
    bars = reader.source("bars", "barcode")
    assert bars["alpha"][:5] == [1, 1, 1, 0.35, 0.35]
    reader.tap_bar("barcode", "Cluster bar 2")
    assert reader.chosen() == "cluster"


def test_points_take_the_colour_of_their_angle(visit, ring):
    reader = visit(ring)
    dots, spots = reader.source("dots"), reader.spots("dots")
    colours = (np.array(dots["colour"])[:, None] >> [24, 16, 8]) & 255
    around = np.argsort(np.angle((spots - spots.mean(axis=0)) @ [1, 1j]))
    assert np.abs(np.diff(colours[around], axis=0)).max() < 30
    assert np.ptp(colours, axis=0).max() > 200
    assert "gradient" in reader.page.get_attribute("#wheel", "style")
    assert re.search(r"\nangle \d\.\d$", reader.tip_at(spots[0]))
    reader.press("#by-angle")
    assert len({colour >> 8 for colour in reader.source("dots")["colour"]}) == 1
    reader.choose("Strays")
    assert not reader.page.is_visible("#angles")


def test_long_labels_leave_room_for_the_coordinates(visit, airports):
    reader = visit(airports[0])
    assert reader.page.evaluate("listing.scrollWidth <= listing.clientWidth")


@on_both_screens
def test_a_void_turns_and_is_sliced(visit, octane, width):
    reader = visit(octane, width)
    reader.press('.headline [data-choice="void"]')
    assert len({colour >> 8 for colour in reader.source("faces")["colour"]}) == 2
    reader.choose("Void 1")
    assert_is_on_one_screen(reader)
    assert ids(reader) == holes(octane, 2)[0][:100]
    whole = reader.source("faces")["colour"]
    assert max(colour & 255 for colour in whole) < 128

    reader.page.locator("#slice").press("End")
    assert 0 < len(reader.source("faces")["colour"]) < len(whole) / 4

    reader.choose("Loop 1")
    assert_is_closed_and_fills_the_picture(reader)
    # A turn about the upright axis keeps each height, and one about the level axis each width.
    start = reader.spots("marks")
    reader.drag(60, 0)
    dragged = reader.spots("marks")
    assert (abs(dragged - start).max(axis=0) > [10, 1e-6]).tolist() == [True, False]
    reader.page.locator("#picture").press("ArrowUp")
    assert (abs(reader.spots("marks") - dragged).max(axis=0) > [1e-6, 3]).tolist() == [False, True]
    reader.page.keyboard.press("0")
    assert np.allclose(reader.spots("marks"), start)

    for at, name in enumerate(["x24", "x2", "none (flat)"]):
        reader.page.locator("#axes select").nth(at).select_option(label=name)
    header, *rows = reader.saved()
    across = [row[header.index("x24")] for row in rows]
    assert np.corrcoef(reader.spots("marks")[:, 0], across)[0, 1] > 0.9999
    assert {"x24 →", "↑ x2"} < set(reader.source("labels")["text"])

    # Both voids are still open at the end, and appear at nearly the same distance.
    picked = set()
    for _ in range(2):
        reader.tap_bar("diagram", "Void 1")
        picked.add(reader.chosen())
    assert picked == {"Void 1", "Void 2"}


@on_both_screens
def test_places_are_a_map_centred_on_the_chosen_hole(visit, airports, width):
    bars, rows = airports
    reader = visit(bars, width)

    def crossings(loop):
        longitudes = np.array([float(rows[id_][7]) for id_ in loop])
        return int((abs(longitudes - np.roll(longitudes, 1)) > 180).sum())

    # An odd number of crossings of 180 degrees goes round a pole, and an even one does not.
    loops = holes(bars)[:12]
    for parity in (1, 0):
        at = next(at for at, n in enumerate(map(crossings, loops)) if n and n % 2 == parity)
        reader.choose(f"Loop {at + 1}")
        assert_is_closed_and_fills_the_picture(reader)
        assert [row[:2] for row in reader.listed()] == [rows[id_][:2] for id_ in loops[at][:100]]
    labels = " ".join(reader.source("labels")["text"])
    assert all(re.search(sign, labels) for sign in (r"\d°[NS]", r"\d°[EW]", r"\d km"))
    assert_is_on_one_screen(reader)
    assert reader.tip_at(reader.spots("marks")[0]).startswith(rows[loops[at][0]][1])
    before = reader.spots("marks").mean(axis=0)
    reader.drag(30, 0)
    assert 20 < (reader.spots("marks").mean(axis=0) - before)[0] < 40
    assert "distance (km)" in reader.page.text_content("#data")
    assert "Pacific/Port_Moresby" not in reader.page.text_content("#data")
    reader.choose("all")
    assert len(reader.edges()) == sum(map(len, loops[: ductda.summary(bars)["loops"]]))


def test_north_is_up_and_east_is_right_across_the_date_line(visit):
    places = circle(60, 0.01) * 5 + [20, 180]
    table = pa.table({"lat": places[:, 0], "lon": (places[:, 1] + 180) % 360 - 180})
    reader = visit(ductda.report(table))
    assert_is_closed_and_fills_the_picture(reader)
    spots, (latitude, longitude) = reader.spots("marks"), places[ids(reader)].T
    assert np.corrcoef(spots[:, 0], longitude)[0, 1] > 0.99
    assert np.corrcoef(spots[:, 1], latitude)[0, 1] < -0.99
    # The scale bar is true: 5 degrees of latitude are 556 km.
    bar, text = reader.source("lines")["xs"][-1], reader.source("labels")["text"][0]
    km_per_pixel = float(text.removesuffix(" km").replace(",", "")) / np.ptp(bar)
    assert np.ptp(spots[:, 1]) * km_per_pixel == pytest.approx(np.ptp(latitude) * 111.2, rel=0.01)


def test_the_wheel_scrolls_the_page_and_the_curves_count_the_bars(visit, ring):
    reader = visit(ring)
    reader.tap_bar("barcode", "Loop 1")
    reader.page.mouse.wheel(0, 200)
    reader.page.wait_for_function("() => scrollY > 100")
    reader.press("summary:has-text('at each distance')")
    script = """() => Bokeh.index.roots.find((view) => view.el.parentNode.id === "curves")
        ?.model.renderers
        .map((line) => ["x", "y"].map((axis) => [...line.data_source.data[axis]]))"""
    distances, heights = reader.page.wait_for_function(script).json_value()[1]
    loops = [row for row in ring.to_pylist() if row["dim"] == 1]
    assert max(heights) > 0
    for distance, height in zip(np.array(distances) * (1 + 1e-12), heights, strict=True):
        assert round(np.expm1(height)) == sum(b["birth"] <= distance < b["death"] for b in loops)


def test_a_loop_across_the_walls_of_a_periodic_box_is_whole(visit):
    reader = visit(ductda.report(in_many_dimensions(circle(80, 0.02), 3, 0) % 5, period=5))
    assert_is_closed_and_fills_the_picture(reader)
    assert pdist(reader.spots("marks")).max() < 1.3 * np.ptp(reader.spots("marks"), axis=0).min()
    assert {"x1", "x2", "x3"} < set(reader.source("labels")["text"])


def test_users_text_stays_text(visit, tmp_path):
    marked = "</script><img src=x onerror=alert(1)><!-- $$x$$ {{7*7}} @x é'\""
    points, names = circle(40, 0.02), [f"={at}+1,{marked}" for at in range(40)]
    file = tmp_path / "<b onclick=alert(2)>&amp;'.parquet"
    columns = {"id": names, "@name": [marked] * 40, marked: points[:, 0], "$$x$$": points[:, 1]}
    pq.write_table(pa.table(columns), file)
    bars = ductda.report(file, where="id <> '</pre><b>'", label="@name")
    reader = visit(bars)
    assert [row[:2] for row in reader.listed()] == [[id_, marked] for id_ in holes(bars)[0]]
    assert reader.page.locator("#listing th").all_text_contents() == list(columns)
    assert file.name in reader.page.title()
    assert shlex.split(reader.page.text_content("pre").splitlines()[0])[2] == file.name
    assert reader.tip_at(reader.spots("marks")[0]).startswith(marked)
    assert reader.page.locator("img, b").count() == 0
    assert reader.saved() == [
        ["id", "'@name", marked, "$$x$$"],
        *([f"'{id_}", marked, *points[names.index(id_)]] for id_ in holes(bars)[0]),
    ]


@pytest.mark.parametrize("kind", ["points", "matrix"])
def test_a_projection_keeps_a_ring_round(visit, kind):
    points = in_many_dimensions(circle(80, 0), 70, 0.001)
    reader = visit(
        ductda.report(points if kind == "points" else squareform(pdist(points)), kind=kind)
    )
    assert np.corrcoef(pdist(reader.spots("dots")), pdist(points))[0, 1] > 0.97


@pytest.mark.parametrize("points", [np.ones((1, 2)), np.arange(30.0)[:, None]], ids=["dot", "line"])
def test_a_cloud_with_no_width_is_drawn(visit, points):
    reader = visit(ductda.report(points), 390)
    assert len(reader.spots("dots")) + len(reader.spots("crosses")) == len(points)


@pytest.mark.parametrize("command", ["report", "barcode"])
def test_a_notebook_gets_the_page_in_a_sandbox(visit, command):
    points, long_ids = circle(40, 0.02), 2**62 + 3 * np.arange(40)
    table = pa.table({"id": long_ids, '"></iframe><b>': points[:, 0], "y": points[:, 1]})
    bars = ductda.report(table) if command == "report" else ductda.barcode(table, cycles=True)
    page = visit(f"<meta charset=utf-8>{ductda.show(bars)._repr_html_()}", 900).page
    inside = Reader(page.frames[-1])
    assert (page.locator("b").count(), inside.page.evaluate("origin")) == (0, "null")
    assert ids(inside) == holes(bars)[0]
    assert inside.copied() == list(map(str, holes(bars)[0]))
    with page.expect_download():
        inside.press("#save")


@on_both_screens
def test_a_click_on_a_mapper_node_lists_its_rows_as_text(visit, width):
    points, markup = circle(80, 0.02), "</script><img src=x>"
    names = np.array([f"{at:02}{markup}" for at in range(80)])
    side = np.where(points[:, 0] > 0, markup, "west")
    table = pa.table({"id": names, markup: points[:, 0], "y": points[:, 1], "side": side})
    members = ductda.mapper(table, markup, intervals=4, eps=0.6, colour="side")
    graph, reader = ductda.to_networkx(members), visit(members, width)
    assert reader.text(".headline") == "6 nodes in 1 piece, with 1 loop."
    marks = reader.source("marks")
    areas = np.square(marks["size"]) / [size for _, size in graph.nodes(data="size")]
    assert areas == pytest.approx(areas[0], rel=0.05)
    assert len({str(colour) for colour in marks["colour"]}) == 2

    reader.tap(reader.box()[0] + reader.spots("marks")[5])
    assert [row[0] for row in reader.listed()] == graph.nodes[5]["ids"]
    assert f"side: {markup} in 100% of these rows" in reader.text("#facts")
    inside = np.isin(names, graph.nodes[5]["ids"])
    name, *means, _ = reader.page.locator("#differences tbody tr:first-child td").all_inner_texts()
    assert name == markup and not reader.page.locator("img").count()
    expected = [points[inside, 0].mean(), points[~inside, 0].mean()]
    assert list(map(float, means)) == pytest.approx(expected, rel=1e-3)


# Playwright cannot drive a stock Firefox, so the page itself tells what it shows.
SELF_CHECK = """<script type="module">
const pause = () => new Promise((done) => setTimeout(done, 200));
const ids = () => [...rows.rows].map((row) => Number(row.cells[0].textContent));
while (!document.body.dataset.ready) await pause();
const stage = Bokeh.index.roots.find((view) => view.el.parentNode.id === "stage");
const isOrange = (red, at, all) => at % 4 === 0 && red > 180 && all[at + 2] < 77;
const pixels = () => stage.canvas_view.primary.ctx.getImageData(0, 0, 999, 999).data;
while (pixels().filter(isOrange).length < 1000) await pause();
const loop = ids();
document.querySelector('[data-choice="Strays"]').click();
dump(`shown ${JSON.stringify([loop, ids()])}\\n`);
</script>"""
FIREFOX_SETTINGS = """
user_pref("browser.dom.window.dump.enabled", true);
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
"""


def test_the_page_works_in_firefox(ring, tmp_path):
    program = shutil.which("firefox") or shutil.which("firefox-esr")
    if not program:
        pytest.skip("needs firefox on the PATH")
    (tmp_path / "user.js").write_text(FIREFOX_SETTINGS)
    (path := tmp_path / "page.html").write_text(ductda.show(ring).html + SELF_CHECK)
    command = ["timeout", "200", program, "--headless", "--profile", tmp_path, path.as_uri()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as firefox:
        told = next((line for line in firefox.stdout if line.startswith("shown ")), "")
        firefox.terminate()
    assert told, "the loop was never drawn"
    loop, strays = json.loads(told.removeprefix("shown "))
    assert (loop, strays[-1]) == (holes(ring)[0], 300)
