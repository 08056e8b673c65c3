// The tabs beside the grid.

import { button, h } from "../common/dom.js";

const HINTS = { Tab: "word", Enter: "the rest", "Ctrl+Enter": "confirm" };

/** `pages` maps titles to content. Returns the element, and a function that brings a page forward. */
export function sidebar(pages) {
  const titles = Object.keys(pages);
  const bodies = titles.map((title) =>
    h("div.leaf", { role: "tabpanel", "aria-label": title }, pages[title]),
  );
  const tabs = titles.map((title) => button(title, () => turnTo(title), { role: "tab", kind: "tab" }));

  function turnTo(wanted) {
    titles.forEach((title, index) => {
      bodies[index].hidden = title !== wanted;
      tabs[index].ariaSelected = String(title === wanted);
    });
  }

  turnTo(titles[0]);
  const hints = h(
    "p.hints",
    Object.entries(HINTS).map(([key, text]) => h("span", h("kbd", key), " ", text)),
  );
  return { element: h("aside.sidebar", h("div.tabs", { role: "tablist" }, tabs), bodies, hints), turnTo };
}
