// The learning curve: how much of each draft had to be changed, with learning and without.

import { h } from "../common/dom.js";

const [WIDTH, HEIGHT] = [860, 280];
const MARGIN = { left: 46, right: 60, top: 12, bottom: 32 };
const LINES = { frozen_effort: "Had it not learned", effort: "As it learned" };
const MOST_LABELS = 7;

function svg(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

export const percent = (share) => `${Math.round(100 * share)}%`;

export function learningCurve(points) {
  const highest = Math.max(0.2, ...points.flatMap((point) => [point.effort, point.frozen_effort]));
  const step = 0.2 * Math.ceil(highest / 1.2);
  const levels = Array.from({ length: Math.ceil(highest / step) + 1 }, (_, index) => index * step);
  const y = (share) =>
    HEIGHT - MARGIN.bottom - (share / levels.at(-1)) * (HEIGHT - MARGIN.top - MARGIN.bottom);
  const x = (index) => MARGIN.left + ((index + 0.5) / points.length) * (WIDTH - MARGIN.left - MARGIN.right);

  const rules = levels.flatMap((level) => [
    svg("line", { class: "rule", x1: MARGIN.left, x2: WIDTH - MARGIN.right, y1: y(level), y2: y(level) }),
    svg("text", { x: MARGIN.left - 8, y: y(level) + 4, "text-anchor": "end" }, percent(level)),
  ]);
  const labels = points
    .map(({ label }, index) =>
      svg("text", { x: x(index), y: HEIGHT - 10, "text-anchor": "middle" }, label.split(", ").at(-1)),
    )
    .filter((_, index) => index % Math.ceil(points.length / MOST_LABELS) === 0);
  const lines = Object.keys(LINES).map((key) =>
    svg(
      "g",
      { class: key },
      svg("polyline", { points: points.map((point, index) => `${x(index)},${y(point[key])}`).join(" ") }),
      ...points.map((point, index) =>
        svg(
          "circle",
          { cx: x(index), cy: y(point[key]), r: 4 },
          svg("title", {}, `${point.label}: ${percent(point[key])}`),
        ),
      ),
    ),
  );
  const attributes = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Learning curve" };
  return h(
    "figure.chart",
    h(
      "figcaption",
      Object.entries(LINES)
        .reverse()
        .map(([key, name]) => h(`span.${key}`, name)),
    ),
    svg("svg", attributes, ...rules, ...labels, ...lines),
  );
}
