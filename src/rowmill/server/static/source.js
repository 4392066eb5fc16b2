// The left side: the list's text or the page's preview, and lighting up where a cell came from.
import { $, element } from "./dom.js";

const LINE_PIXELS = 22;
const PADDING = 10;

const [text, glow, frame] = [$("text"), $("glow"), $("preview")];
// The frame's first document is a blank one, which its own replaces.
const ready = new Promise((resolve) => {
  if (frame.contentDocument?.URL === "about:srcdoc" && frame.contentDocument.readyState === "complete") resolve();
  else frame.onload = resolve;
});
let shown = null;
let steps = new Map();
let top = null;

export const linesOf = (list) => list.split(/\r\n|[\r\n\u2028\u2029\x85]/);

export async function showSource(page, pick) {
  $("editor").hidden = Boolean(page);
  frame.hidden = !page;
  if (!page || page === shown) return;
  await ready;
  const inner = frame.contentDocument;
  const made = [];
  [shown, steps] = [page, new Map()];
  for (const [parent, tag, value] of page.nodes) {
    const node = tag ? inner.createElement(tag) : inner.createTextNode(value);
    made.push(node);
    made[parent]?.append(node);
    if (tag) steps.set(node, new Map());
    if (tag) steps.get(made[parent])?.set(value, node);
  }
  top = made[0];
  inner.body.replaceChildren(top);
  inner.body.onclick = (event) => {
    const selected = inner.getSelection().toString().trim();
    pick((selected || event.target.innerText).replace(/\s+/g, " ").trim());
  };
}

function nodesAt(origin) {
  const origins = Array.isArray(origin?.[0]) ? origin : origin ? [origin] : [];
  return origins.map(([path]) => path.split(" > ").slice(1).reduce((node, step) => steps.get(node)?.get(step), top)).filter(Boolean);
}

function mark(name, nodes) {
  for (const node of top?.querySelectorAll(`.${name}`) ?? []) node.classList.remove(name);
  for (const node of nodes) node.classList.add(name);
}

export function lightTable(table) {
  const nodes = table ? table.origins.flat().flatMap(nodesAt) : [];
  mark("match", nodes);
  nodes[0]?.scrollIntoView({ block: "nearest" });
}

export function pointInPage(origin) {
  const nodes = nodesAt(origin);
  mark("glow", nodes);
  nodes[0]?.scrollIntoView({ block: "nearest" });
}

// A text area cannot colour its own text, so a copy of the one line lies behind it.
export function pointInList(lines, origin) {
  if (!origin) return glow.replaceChildren();
  const [line, start, end] = origin;
  const marks = [...lines[line]];
  const lit = element("mark", {}, marks.slice(start, end).join(""));
  glow.replaceChildren(marks.slice(0, start).join(""), lit);
  const y = line * LINE_PIXELS;
  if (y < text.scrollTop || y > text.scrollTop + text.clientHeight - 2 * LINE_PIXELS) text.scrollTop = y - text.clientHeight / 2;
  if (lit.offsetLeft < text.scrollLeft || lit.offsetLeft > text.scrollLeft + text.clientWidth - 60) text.scrollLeft = lit.offsetLeft - 60;
  glow.style.top = `${PADDING + y - text.scrollTop}px`;
  glow.style.left = `${PADDING - text.scrollLeft}px`;
}
