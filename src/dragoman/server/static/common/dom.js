// Building the page. Strings only ever become text nodes.

/** An element, as in h("button.primary#save", { onclick }, "Save"). The attributes may be left out. */
export function h(selector, ...content) {
  const [, name, classes, id] = selector.match(/^(\w+)([^#]*)#?(.*)$/);
  const element = document.createElement(name);
  if (classes) element.className = classes.replaceAll(".", " ").trim();
  if (id) element.id = id;
  if (content[0]?.constructor === Object) {
    for (const [key, value] of Object.entries(content.shift())) {
      if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
      else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
    }
  }
  return fill(element, content);
}

/** Replace an element's children. Arrays are flattened, and what is false, empty or null is left out. */
export function fill(element, ...content) {
  element.replaceChildren(...content.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** A name in any script, kept from reordering the words around it. */
export const isolated = (name) => h("bdi", name);

export const address = (parts) => `#/${parts.map(encodeURIComponent).join("/")}`;

export const link = (parts, ...content) => h("a", { href: address(parts) }, ...content);

export const number = (value) => value.toLocaleString("en");

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const labelled = (text, control) => h("label.labelled", h("span", text), control);

export function choice(attributes, options) {
  return h(
    "select",
    attributes,
    options.map(([value, text]) => h("option", { value }, text)),
  );
}

export function table(titles, rows) {
  const head = titles.map((title) => h("th", { scope: "col" }, title));
  return h("table", h("thead", h("tr", head)), h("tbody", rows.map(tableRow)));
}

export const tableRow = (cells) =>
  h(
    "tr",
    cells.map((cell) => h("td", [cell])),
  );

/** Wrap a handler, so that it cannot start again before it is done. */
function once(element, action) {
  return async (event) => {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await action(event);
    } finally {
      element.ariaBusy = null;
    }
  };
}

export function button(content, action, { kind = "", ...attributes } = {}) {
  const element = h(`button.${kind}`, { type: "button", ...attributes }, content);
  element.addEventListener("click", once(element, action));
  return element;
}

export function form(selector, action, ...content) {
  const element = h(`form${selector}`, ...content);
  element.addEventListener("submit", once(element, action));
  return element;
}

export function debounce(action, milliseconds) {
  let timer;
  return (...values) => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds, ...values);
  };
}

const MOST_NOTICES = 3;

/** A passing message. An error stays longer, and any stays while the pointer is on it. */
export function notify(content, { kind = "note", action } = {}) {
  const notices = document.getElementById("notices");
  const close = () => notice.remove();
  const notice = h(
    `div.notice.${kind}`,
    { role: kind === "error" ? "alert" : null },
    h("span", [content]),
    action && button(action.label, () => (close(), action.run())),
    button("×", close, { kind: "plain", "aria-label": "Dismiss" }),
  );
  for (const old of notices.children) if (old.textContent === notice.textContent) old.remove();
  if (notices.childElementCount >= MOST_NOTICES) notices.firstChild.remove();
  notices.append(notice);
  const expire = () => (notice.matches(":hover") ? setTimeout(expire, 1000) : close());
  setTimeout(expire, kind === "note" ? 5000 : 15_000);
}

/** A modal dialog, which resolves to whether it was accepted. If `run` fails, it stays open and says why. */
export function dialog(title, content, { accept, run, danger = false } = {}) {
  const fault = h("p.fault", { role: "alert" });
  const submit = async (event) => {
    try {
      await run?.(event.submitter);
      element.close("accepted");
    } catch (error) {
      fault.textContent = error.message;
    }
  };
  const element = h(
    "dialog",
    { "aria-label": title },
    form(
      "",
      submit,
      h("h2", title),
      content,
      fault,
      h(
        "div.buttons",
        button(accept ? "Cancel" : "Close", () => element.close()),
        accept && h(danger ? "button.danger" : "button.primary", accept),
      ),
    ),
  );
  document.body.append(element);
  element.showModal();
  return new Promise((resolve) => {
    element.addEventListener("close", () => {
      element.remove();
      resolve(element.returnValue === "accepted");
    });
  });
}
