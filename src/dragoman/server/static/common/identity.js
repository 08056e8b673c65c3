// Who is working. A token settles that; without one, the person may give a name.

import { api } from "./api.js";
import { button, dialog, fill, h, isolated, labelled } from "./dom.js";
import { recall, remember } from "./storage.js";

export const me = { name: "", verified: false, reviews: false };

export async function signIn() {
  const { name, right, verified } = await api.get("me");
  Object.assign(me, { name: (!verified && recall("name")) || name, verified, reviews: right === "review" });
}

export function identityButton() {
  if (me.verified) return h("span.identity", isolated(me.name));
  const rename = () => {
    const input = h("input", {
      value: me.name,
      required: true,
      maxlength: 100,
      pattern: ".*\\S.*",
      dir: "auto",
    });
    return dialog("Your name", labelled("Your translations are saved under", input), {
      accept: "Save",
      run() {
        me.name = input.value.trim();
        remember("name", me.name);
        fill(element, isolated(me.name));
      },
    });
  };
  const element = button(isolated(me.name), rename, { kind: "plain.identity", title: "Change your name" });
  return element;
}
