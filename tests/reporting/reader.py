"""A reader of a page in a browser, who clicks and drags, and sees what the charts were given."""

import csv
import json

import numpy as np

_CHART = "Bokeh.index.roots.find((view) => view.el.parentNode.id === chart)"


class Reader:
    def __init__(self, page, has_touch=False):
        self.page, self.has_touch = page, has_touch

    def press(self, selector):
        target = self.page.locator(selector).first
        target.tap() if self.has_touch else target.click()

    def choose(self, name):
        if self.page.locator(f'nav [data-choice="{name}"]').count():
            self.press(f'nav [data-choice="{name}"]')
        else:
            self.page.select_option("#others", name)

    def chosen(self):
        return self.page.get_attribute(".about:visible", "data-about")

    def text(self, selector):
        return " ".join(self.page.inner_text(selector).split())

    def listed(self):
        script = "[...rows.rows].map((row) => [...row.cells].map((cell) => cell.textContent))"
        return self.page.evaluate(script)

    def source(self, name, chart="stage"):
        """The columns of a layer of a chart, once the picture has been drawn."""
        self.page.wait_for_function("() => !document.querySelector('[aria-busy=true]')")
        script = f"""([chart, name]) => JSON.stringify(
            {_CHART}.model.document.get_model_by_name(name).data,
            (_, value) => ArrayBuffer.isView(value) ? [...value] : value)"""
        return json.loads(self.page.evaluate(script, [chart, name]))

    def spots(self, layer):
        """In pixels from the picture's corner."""
        shapes = self.source(layer)
        return np.column_stack([shapes["x"], shapes["y"]])

    def edges(self):
        """The two ends of each edge of the chosen loops, which are the thick lines."""
        lines = self.source("lines")
        each = zip(lines["xs"], lines["ys"], lines["width"], strict=True)
        return np.array([[[x[0], y[0]], [x[-1], y[-1]]] for x, y, width in each if width > 2])

    def box(self, selector="#picture"):
        """The corner and the size."""
        box = self.page.locator(selector).bounding_box()
        return np.array([box["x"], box["y"]]), np.array([box["width"], box["height"]])

    def sees(self, selector):
        corner, size = self.box(selector)
        return corner[1] >= 0 and corner[1] + size[1] <= self.page.viewport_size["height"]

    def tap(self, place):
        (self.page.touchscreen.tap if self.has_touch else self.page.mouse.click)(*map(float, place))

    def tap_bar(self, chart, name):
        self.page.locator(f"#{chart}").scroll_into_view_if_needed()
        bars = self.source("bars", chart)
        at = bars["name"].index(name)
        up = bars["death" if chart == "diagram" else "place"][at]
        script = f"""([chart, x, y]) => {{
            const view = {_CHART}, box = view.canvas_view.el.getBoundingClientRect();
            return [box.x + view.frame.x_scale.compute(x), box.y + view.frame.y_scale.compute(y)];
        }}"""
        self.tap(
            self.page.evaluate(script, [chart, bars["birth"][at] or bars["death"][0] / 99, up])
        )

    def drag(self, dx, dy):
        corner, size = self.box()
        path = [(corner + size / 2 + np.array([dx, dy]) * step / 3).tolist() for step in range(4)]
        if self.has_touch:
            send = self.page.context.new_cdp_session(self.page).send
            for (x, y), kind in zip(path, ["touchStart", *["touchMove"] * 3], strict=True):
                send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
            send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        else:
            self.page.mouse.move(*path[0])
            self.page.mouse.down()
            self.page.mouse.move(*path[-1], steps=2)
            self.page.mouse.up()

    def tip_at(self, spot):
        self.tap(self.box()[0] + spot)
        return self.page.inner_text(".tip:visible")

    def copied(self):
        self.press("#copy")
        self.page.evaluate("document.body.append(document.createElement('textarea'))")
        pasted = self.page.locator("textarea").last
        pasted.press("ControlOrMeta+V")
        return pasted.input_value().split("\n")

    def saved(self):
        with self.page.expect_download() as download:
            self.press("#save")
        with download.value.path().open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file, quoting=csv.QUOTE_NONNUMERIC))
