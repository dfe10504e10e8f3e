import { Graph as Layout, layout } from "@dagrejs/dagre";
import { Choices } from "./Choices.js";
import { byId, svg } from "./dom.js";

// In the drawing's units, of which FONT_SIZE make the height of the page's text.
const FONT_SIZE = 14;
const CHARACTER = 8.5;
const LINE = 17;
const PADDING = 7;
const MOST_LINES = 5;
const MOST_COLUMNS = 28;
// The time for a layout grows much faster than the graph, so a larger one is drawn in parts.
const MOST_BLOCKS = 100;

const shorten = (text) => (text.length > MOST_COLUMNS ? `${text.slice(0, MOST_COLUMNS - 1)}…` : text);
const positionOf = (block) => ({ offsets: block.instructions.map((each) => each.offset) });
const widthOf = (lines) => CHARACTER * Math.max(...lines.map((line) => line.length));

function linesOf(block) {
  const lines = block.instructions.map(({ offset, mnemonic, operands, comment }) =>
    shorten(`${offset}: ${mnemonic} ${comment || operands}`),
  );
  return lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES - 2), "⋮", lines.at(-1)] : lines;
}

function layOut(blocks) {
  const graph = new Layout({ multigraph: true });
  graph.setGraph({ nodesep: 18, edgesep: 12, ranksep: 24, marginx: 10, marginy: 10 });
  for (const block of blocks) {
    const lines = linesOf(block);
    graph.setNode(block.name, { lines, width: widthOf(lines) + 2 * PADDING, height: lines.length * LINE + PADDING });
  }
  for (const block of blocks) {
    block.edges.forEach(({ to, label, exceptional }, index) => {
      if (!graph.hasNode(to)) return;
      const text = shorten(label);
      const size = text ? { width: widthOf([text]), height: LINE, labeloffset: 4 } : {};
      graph.setEdge(block.name, to, { text, exceptional, ...size }, String(index));
    });
  }
  layout(graph);
  return graph;
}

function drawBlock({ x, y, width, height, lines }) {
  return svg(
    "g",
    { class: "block", transform: `translate(${x - width / 2} ${y - height / 2})` },
    svg("rect", { width, height, rx: 4 }),
    ...lines.map((line, index) => svg("text", { x: PADDING, y: (index + 1) * LINE }, line)),
  );
}

/** A line through the points, with its corners rounded. */
function pathThrough(points) {
  const bends = points.slice(1, -1).map(({ x, y }, index) => {
    const next = points[index + 2];
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return `M${points[0].x} ${points[0].y}${bends.join("")}L${points.at(-1).x} ${points.at(-1).y}`;
}

function drawEdge({ points, text, x, y, exceptional }) {
  return svg(
    "g",
    { class: exceptional ? "edge exceptional" : "edge" },
    svg("path", { d: pathThrough(points), "marker-end": "url(#arrow)" }),
    ...(text ? [svg("text", { x, y }, text)] : []),
  );
}

function arrowhead() {
  const shape = { viewBox: "0 0 10 10", refX: 9, refY: 5, markerWidth: 6, markerHeight: 6, orient: "auto" };
  return svg("marker", { id: "arrow", ...shape }, svg("path", { d: "M0 0L10 5L0 10z" }));
}

/** The drawn control-flow graph. A block is `{name, instructions, edges}`, an edge `{to, label, exceptional}`. */
export class Graph extends Choices {
  constructor(pane, onChoose) {
    super(pane, onChoose);
    const button = byId("fit");
    button.addEventListener("click", () => button.setAttribute("aria-pressed", this.body.classList.toggle("fitted")));
  }

  show(blocks) {
    this.blocks = blocks;
    this.#draw(0);
  }

  link(markOf, origin) {
    const isLinked = (position) => markOf(position) === "linked";
    if (!this.items.some((item) => isLinked(item.position))) {
      const index = this.blocks.map(positionOf).findIndex(isLinked);
      if (index >= 0) this.#draw(Math.max(0, Math.min(index - MOST_BLOCKS / 2, this.blocks.length - MOST_BLOCKS)));
    }
    super.link(markOf, origin);
  }

  #draw(first) {
    const blocks = this.blocks.slice(first, first + MOST_BLOCKS);
    byId("graph-note").textContent =
      blocks.length < this.blocks.length
        ? `only ${blocks.length} of ${this.blocks.length} blocks, around the selection`
        : "dashed edges carry exceptions";
    const graph = layOut(blocks);
    const { width, height } = graph.graph();
    const items = blocks.map((block) => ({ node: drawBlock(graph.node(block.name)), position: positionOf(block) }));
    const drawing = svg("svg", { viewBox: `0 0 ${width} ${height}`, width: `${width / FONT_SIZE}em` }, arrowhead());
    const canvas = svg("g", { "font-size": FONT_SIZE });
    for (const edge of graph.edges()) canvas.append(drawEdge(graph.edge(edge)));
    for (const { node } of items) canvas.append(node);
    drawing.append(canvas);
    this.setItems(items, drawing);
  }
}
