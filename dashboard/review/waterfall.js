// Trace text is untrusted, and reaches the page only as textContent or as an attribute's value.
const ROW_HEIGHT = 26;
const SPARE_ROWS = 8;
const DEEPEST_INDENT = 10;
const views = new WeakMap();

export default function ({ parentElement, data, setTriggerValue }) {
  if (!views.has(parentElement)) views.set(parentElement, new Waterfall(parentElement));
  views.get(parentElement).show(data, (row) => setTriggerValue("chosen", { trace: row.trace, span: row.span }));
}

function make(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children); // strings become text nodes
  return node;
}

function duration(ms) {
  if (ms === null) return "–";
  if (ms < 1000) return `${ms < 10 ? +ms.toFixed(1) : Math.round(ms)} ms`;
  if (ms >= 60_000 && ms < 120_000) return `${Math.round(ms / 1000)} s`;
  return ms < 60_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.round(ms / 60_000).toLocaleString("en")} min`;
}

const keyOf = (trace, span) => `${trace} ${span}`;

// One row per trace, and one per span. A row's `end` is the index after its last descendant.
function rowsOf({ traces, outcomes }) {
  const rows = [];
  for (const { id: trace, title, bars } of traces) {
    const length = bars.reduce((most, bar) => Math.max(most, (bar[3] ?? 0) + (bar[4] ?? 0)), 0);
    rows.push({ key: trace, name: title, depth: 0, ms: length });
    for (const [span, name, depth, start, ms, isRed, outcome, warning] of bars) {
      const key = keyOf(trace, span);
      rows.push({ key, trace, span, name, depth: depth + 1, start, ms, length, isRed, warning, outcome: outcomes[outcome] });
    }
  }
  const open = [];
  rows.forEach((row, index) => {
    while (open.length && open.at(-1).depth >= row.depth) open.pop().end = index;
    Object.assign(row, { index, parent: open.at(-1), end: rows.length });
    open.push(row);
  });
  return rows;
}

class Waterfall {
  collapsed = new Set();

  constructor(parent) {
    this.sheet = make("div", "sheet");
    this.viewport = make("div", "viewport", this.sheet);
    Object.assign(this.viewport, { role: "tree", ariaLabel: "Spans", tabIndex: 0 });
    this.viewport.onscroll = () => this.draw();
    this.viewport.onkeydown = (event) => this.onKey(event);
    this.foldAll = make("button", "fold-all");
    this.foldAll.onclick = () => this.toggleAll();
    const titles = [make("span", "name", "Span", this.foldAll), make("span", "", "Our outcome"), make("span", "", "Own status and time")];
    this.root = make("div", "waterfall", make("div", "head", ...titles), this.viewport);
    parent.append(this.root);
  }

  show(data, choose) {
    this.choose = choose;
    if (data.tree !== this.tree) this.rows = rowsOf(JSON.parse(data.tree));
    this.tree = data.tree;
    const longest = this.rows.reduce((most, row) => Math.max(most, row.outcome?.label.length ?? 0), 0);
    this.root.style.setProperty("--outcomes", `${Math.max(5.5, 1.9 + 0.4 * longest)}rem`);
    for (const [name, colour] of Object.entries(data.colours)) this.root.style.setProperty(`--${name}`, colour);
    const key = keyOf(data.selected.trace, data.selected.span);
    const isNew = key !== this.selected?.key;
    this.selected = this.rows.find((row) => row.key === key);
    if (isNew) for (let row = this.selected?.parent; row; row = row.parent) this.collapsed.delete(row.key);
    this.layOut();
    if (isNew) requestAnimationFrame(() => this.reveal());
  }

  layOut() {
    this.visible = [];
    for (let row = this.rows[0]; row; row = this.rows[this.collapsed.has(row.key) ? row.end : row.index + 1]) {
      this.visible.push(row);
    }
    this.sheet.style.height = `${this.visible.length * ROW_HEIGHT}px`;
    this.foldAll.textContent = this.collapsed.size ? "Expand all" : "Collapse all";
    this.draw();
  }

  draw() {
    const first = Math.max(0, Math.floor(this.viewport.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const count = Math.ceil((this.viewport.clientHeight || 400) / ROW_HEIGHT) + 2 * SPARE_ROWS;
    this.sheet.style.paddingTop = `${first * ROW_HEIGHT}px`;
    this.sheet.replaceChildren(...this.visible.slice(first, first + count).map((row) => this.rowElement(row)));
  }

  rowElement(row) {
    const hasChildren = row.end > row.index + 1;
    const isOpen = !this.collapsed.has(row.key);
    const toggle = make("span", "toggle", hasChildren ? (isOpen ? "▾" : "▸") : "");
    toggle.onclick = (event) => {
      if (!hasChildren) return;
      event.stopPropagation();
      this.toggle(row);
    };
    const name = make("span", "name", toggle, make("span", "text", row.name || "unnamed"));
    name.style.paddingLeft = `${Math.min(row.depth, DEEPEST_INDENT) * 0.7}em`;
    name.title = row.name;
    if (!isOpen) name.append(make("span", "quiet", `+${(row.end - row.index - 1).toLocaleString("en")}`));
    if (row.warning) name.append(Object.assign(make("span", "warning", "⚠"), { title: row.warning }));

    const node = make("div", row.span === undefined ? "row trace" : "row", name, outcomeCell(row), timeCell(row));
    Object.assign(node, { role: "treeitem", ariaLevel: row.depth + 1, ariaSelected: String(row === this.selected) });
    if (hasChildren) node.ariaExpanded = String(isOpen);
    node.style.height = `${ROW_HEIGHT}px`;
    node.onclick = () => (row.span === undefined ? this.toggle(row) : this.select(row));
    return node;
  }

  select(row) {
    this.selected = row;
    this.reveal();
    // A held arrow key asks the server only for the span that it stops on.
    clearTimeout(this.pending);
    this.pending = setTimeout(() => this.choose(row), 60);
  }

  reveal() {
    const top = this.visible.indexOf(this.selected) * ROW_HEIGHT;
    const { scrollTop, clientHeight } = this.viewport;
    if (top >= 0 && (top < scrollTop || top + ROW_HEIGHT > scrollTop + clientHeight)) {
      this.viewport.scrollTop = top - clientHeight / 2;
    }
    this.draw();
  }

  toggle(row) {
    if (!this.collapsed.delete(row.key)) this.collapsed.add(row.key);
    this.layOut();
  }

  toggleAll() {
    const parents = this.rows.filter((row) => row.depth > 0 && row.end > row.index + 1);
    this.collapsed = new Set(this.collapsed.size ? [] : parents.map((row) => row.key));
    this.layOut();
  }

  onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const wantsCollapsed = { ArrowLeft: true, ArrowRight: false }[event.key];
    if (step) {
      const spans = this.visible.filter((row) => row.span !== undefined);
      const next = spans[spans.indexOf(this.selected) + step];
      if (next) this.select(next);
    } else if (wantsCollapsed !== undefined) {
      const row = this.selected;
      if (row && row.end > row.index + 1 && this.collapsed.has(row.key) !== wantsCollapsed) this.toggle(row);
    } else return;
    event.preventDefault();
  }
}

function outcomeCell({ outcome }) {
  if (!outcome) return make("span", "");
  const badge = make("span", "outcome", outcome.label);
  badge.style.setProperty("--colour", outcome.colour);
  badge.title = outcome.label;
  return badge;
}

function timeCell({ span, start, ms, length, isRed }) {
  const track = make("span", "track");
  if (span !== undefined) {
    const bar = make("span", isRed ? "bar red" : "bar");
    const share = (amount) => `${length ? (100 * (amount ?? 0)) / length : 0}%`;
    Object.assign(bar.style, { left: `min(${share(start)}, 100% - 3px)`, width: share(ms) });
    track.title = isRed ? "Red: its status is error" : "Green: its status is not error";
    track.append(bar);
  }
  return make("span", "time", track, make("span", isRed ? "length red" : "length", isRed ? "✕ " : "", duration(ms)));
}
