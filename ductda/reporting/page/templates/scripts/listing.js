// A table of rows whose ids can be copied, and which can be saved as CSV.
// A cell is a string for text, and a number for a coordinate.

const ROWS_AT_ONCE = 100;

// A spreadsheet would run such text as a formula, unless it starts with an apostrophe.
const isFormula = (text) => /^\s*[-=+@]|^[\t\r]/.test(text) && !/^[-+][\d.]+(e[-+]?\d+)?$/i.test(text);
const defused = (text) => (isFormula(text) ? `'${text}` : text);
const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

class Listing {
  // Calls `pointedAt(point)` when the pointer is on a point's row.
  constructor(pointedAt) {
    this.pointedAt = pointedAt;
    const box = element("listing");
    box.onscroll = () => box.scrollTop + 3 * box.clientHeight > box.scrollHeight && this.#addRows();
    element("copy").onclick = () => this.#copy();
    element("save").onclick = () => this.#save();
  }

  // Each row is {point, cells}, with the id first.
  show(name, header, rows) {
    Object.assign(this, { name, header, rows });
    const heading = (text) => Object.assign(document.createElement("th"), { textContent: text });
    element("header").replaceChildren(...header.map(heading));
    element("rows").replaceChildren();
    element("status").textContent = "";
    element("listing").hidden = element("actions").hidden = !rows.length;
    element("listing").scrollTo(0, 0);
    this.#addRows();
    rows[0]?.cells.forEach((cell, at) => element("header").cells[at].classList.add(typeof cell));
  }

  #addRows() {
    const first = element("rows").rows.length;
    for (const { point, cells } of this.rows.slice(first, first + ROWS_AT_ONCE)) {
      const row = element("rows").insertRow();
      row.onpointerenter = () => this.pointedAt(point);
      for (const cell of cells) {
        const textContent = typeof cell === "number" ? rounded(cell) : cell;
        Object.assign(row.insertCell(), { textContent, title: cell, className: typeof cell });
      }
    }
  }

  // Unlike navigator.clipboard, this works in a notebook's sandboxed frame.
  #copy() {
    const ids = [...new Set(this.rows.map(({ cells }) => defused(cells[0])))];
    document.oncopy = (event) => {
      const lines = ids.map((id) => (/^"|[\t\r\n]/.test(id) ? quoted(id) : id));
      event.clipboardData.setData("text/plain", lines.join("\n"));
      event.preventDefault();
    };
    const isCopied = document.execCommand("copy");
    document.oncopy = null;
    element("status").textContent = isCopied ? `Copied ${counted(ids.length, "id")}.` : "The browser refused.";
  }

  #save() {
    const field = (cell) => (typeof cell === "number" ? cell : quoted(defused(cell)));
    const lines = [this.header, ...this.rows.map(({ cells }) => cells)].map((cells) => cells.map(field).join());
    // The byte order mark tells Excel that the text is UTF-8.
    const href = URL.createObjectURL(new Blob([`\ufeff${lines.join("\r\n")}\r\n`], { type: "text/csv" }));
    const download = `${this.name.toLowerCase().replaceAll(" ", "-")}.csv`;
    Object.assign(document.createElement("a"), { href, download }).click();
    element("status").textContent = `Saved ${counted(this.rows.length, "row")}.`;
  }
}
