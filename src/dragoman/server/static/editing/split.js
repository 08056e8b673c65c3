// Choosing where to split a segment.

import { dialog, h } from "../common/dom.js";
import { render, TAG } from "../common/markup.js";

/** Resolves to an offset in the source, in code points as the server counts them, or to undefined. */
export async function askWhereToSplit(language, source) {
  const blanked = source.replace(TAG, (tag) => "\u2060".repeat(tag.length));
  const words = [...new Intl.Segmenter(language.code, { granularity: "word" }).segment(blanked)];
  const cuts = words
    .filter((word) => word.isWordLike)
    .slice(1)
    .map((word) => word.index);
  const likely = cuts.find((cut) => /[.,;:!?،؛؟۔。，]\W*$/.test(blanked.slice(0, cut))) ?? cuts[0];
  const gap = (cut) => {
    const label = `Split before ${words.find((word) => word.index === cut).segment.replaceAll("\u2060", "")}`;
    return h("button.gap", {
      value: [...source.slice(0, cut)].length,
      "aria-label": label,
      autofocus: cut === likely,
    });
  };
  const text = language.block(
    [0, ...cuts].map((cut, at) => [at > 0 && gap(cut), render(source.slice(cut, cuts[at]))]),
  );
  text.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key] * (text.dir === "rtl" ? -1 : 1);
    const gaps = [...text.querySelectorAll("button")];
    gaps[gaps.indexOf(event.target) + step]?.focus();
  });
  let chosen;
  const hint = h(
    "p.muted",
    cuts.length ? "Click a gap, or use the arrow keys and Enter." : "It has only one word.",
  );
  await dialog("Split the segment", [text, hint], { run: (pressed) => (chosen = Number(pressed.value)) });
  return chosen;
}
