// A served project: its routes, and how each of its two languages is written.

import { routes, url } from "./api.js";
import { h } from "./dom.js";

class Language {
  constructor(code, name, rightToLeft) {
    this.code = code;
    this.name = name;
    // The direction is the language's. Guessing it from the first letter fails on "CPR را شروع کنید".
    this.attributes = { lang: code === "prs" ? "fa-AF" : code, dir: rightToLeft ? "rtl" : "ltr" };
  }

  block(...content) {
    return h("div.text", this.attributes, ...content);
  }

  inline(...content) {
    return h("bdi.text", this.attributes, ...content);
  }

  input(attributes) {
    return h("input.text", { ...this.attributes, ...attributes });
  }
}

export class Project {
  constructor(summary) {
    this.name = summary.name;
    this.source = new Language(summary.source, summary.source_name, summary.source_right_to_left);
    this.target = new Language(summary.target, summary.target_name, summary.target_right_to_left);
    this.api = routes(url`projects/${this.name}`);
  }

  get languages() {
    return `${this.source.name} → ${this.target.name}`;
  }
}
