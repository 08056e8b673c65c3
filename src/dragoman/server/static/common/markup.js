// Markup is text with tags as OmegaT writes them: <b0>Give</b0> it<x1/>. Offsets in the page count its
// UTF-16 units. The server's spans count the code points of the text without tags, and `locate` converts them.

import { h } from "./dom.js";

const BODY = String.raw`(?:/[a-zA-Z]+[0-9]+|[a-zA-Z]+[0-9]+/?)>`;
export const TAG = new RegExp(`(<${BODY})`, "g");
// Text that only looks like a tag has a word joiner after its "<".
const LOOKALIKE = new RegExp(String.raw`<(?=\u2060*${BODY})`, "g");
const ESCAPED = new RegExp(String.raw`<\u2060(?=\u2060*${BODY})`, "g");
const UNIT = new RegExp(`${TAG.source}|${ESCAPED.source}|[^]`, "gu");

export const escape = (text) => text.replace(LOOKALIKE, "<\u2060");

export const plain = (markup) => markup.replace(TAG, "").replace(ESCAPED, "<");

export const tagsOf = (markup) => markup.match(TAG) ?? [];

/** Returns a function from one of the server's spans to { start, end } in this markup. */
export function locate(markup) {
  const units = [...markup.matchAll(UNIT)].filter((unit) => !unit[1]);
  return ([first, stop]) => {
    const start = units[first]?.index ?? markup.length;
    const last = units[Math.min(stop, units.length) - 1];
    return { start, end: stop > first && last ? last.index + last[0].length : start };
  };
}

/** A picture, since every browser treats one as a single neutral character that no caret can enter. */
function tagMark(tag) {
  const label = tag.replace(/[</>]/g, "");
  const role = tag[1] === "/" ? "close" : tag.endsWith("/>") ? "empty" : "open";
  const width = 9 + 6.2 * label.length;
  const picture =
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="16"><text x="50%" y="11.5" fill="white" ` +
    `font-family="sans-serif" font-size="10.5" font-weight="600" text-anchor="middle">${label}</text></svg>`;
  return h(`img.tag.${role}`, {
    alt: tag,
    draggable: "false",
    src: `data:image/svg+xml,${encodeURIComponent(picture)}`,
  });
}

/** Markup as nodes. Marks are { start, end, kind }, and the first that covers a character shows there. */
export function render(markup, marks = []) {
  const nodes = [];
  let at = 0;
  markup.split(TAG).forEach((part, index) => {
    const end = at + part.length;
    if (index % 2) nodes.push(tagMark(part));
    else {
      const cuts = marks.flatMap((mark) => [mark.start, mark.end]).filter((cut) => at < cut && cut < end);
      for (const cut of [...cuts.sort((a, b) => a - b), end]) {
        const mark = marks.find(({ start, end }) => start <= at && at < end);
        if (cut > at)
          nodes.push(mark ? h(`mark.${mark.kind}`, markup.slice(at, cut)) : markup.slice(at, cut));
        at = cut;
      }
    }
    at = end;
  });
  return nodes;
}

/** A plain text as nodes, with the server's spans marked. */
export function marked(text, spans, kind = "found") {
  const markup = escape(text);
  const place = locate(markup);
  return render(
    markup,
    spans.map((span) => ({ ...place(span), kind })),
  );
}

/** The text nodes and tags within an element, each with the markup that it stands for. */
export function* leaves(element) {
  for (const node of element.childNodes) {
    if (node.nodeType === Node.TEXT_NODE) yield [node, node.data];
    else if (node.matches?.("img.tag")) yield [node, node.alt];
    else yield* leaves(node);
  }
}

/** The offset in an element's markup of a place in the page. A place outside gives the nearer end. */
export function offsetOf(element, node, offset) {
  const before = new Range();
  before.setStart(element, 0);
  if (element.contains(node)) before.setEnd(node, offset);
  else if (element.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING)
    before.selectNodeContents(element);
  return [...leaves(before.cloneContents())].reduce((sum, [, text]) => sum + text.length, 0);
}

export function rangeOf(element, { start, end }) {
  const place = (offset) => {
    for (const [node, text] of leaves(element)) {
      if (node.nodeType === Node.TEXT_NODE && offset <= text.length) return [node, offset];
      if (offset <= 0) return [node.parentNode, [...node.parentNode.childNodes].indexOf(node)];
      offset -= text.length;
    }
    return [element, element.childNodes.length];
  };
  const range = new Range();
  range.setStart(...place(start));
  range.setEnd(...place(end));
  return range;
}

/** Paint spans of an element without changing its nodes, which would disturb a caret or a selection. */
export function highlight(name, element, spans) {
  CSS.highlights?.set(name, new Highlight(...spans.map((span) => rangeOf(element, span))));
}

/** Carry spans over a change of text. Those that the change touches are dropped. */
export function carry(spans, before, after) {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const growth = after.length - before.length;
  return spans.flatMap((span) => {
    if (span.end <= head) return [span];
    return span.start >= before.length - tail
      ? [{ ...span, start: span.start + growth, end: span.end + growth }]
      : [];
  });
}
