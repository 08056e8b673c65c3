// Calls to the server's JSON API.

/** An answer other than success. The status is 0 if the server could not be reached. */
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  get passing() {
    return this.status === 0 || this.status >= 500;
  }
}

const unreachable = () => new Refusal(0, "The server cannot be reached.");

async function send(method, path, body) {
  const options = { method, body };
  if (body !== undefined && !(body instanceof FormData)) {
    options.body = JSON.stringify(body);
    options.headers = { "content-type": "application/json" };
  }
  let response, content;
  try {
    response = await fetch(new URL(`api/${path}`, location.origin + location.pathname), options);
    const isJson = response.headers.get("content-type")?.includes("json");
    content = response.status === 204 ? null : await (isJson ? response.json() : response.blob());
  } catch {
    throw unreachable();
  }
  if (!response.ok)
    throw new Refusal(response.status, content?.detail ?? `The server answered ${response.status}.`);
  return { content, headers: response.headers };
}

/** The calls under one path. */
export function routes(prefix) {
  const call = (method) => async (path, body) => (await send(method, prefix + path, body)).content;
  return {
    get: call("GET"),
    post: call("POST"),
    put: call("PUT"),
    delete: call("DELETE"),

    upload(path, filesByField) {
      const form = new FormData();
      for (const [field, files] of Object.entries(filesByField))
        for (const file of files) form.append(field, file);
      return this.post(path, form);
    },

    async download(path) {
      const { content, headers } = await send("GET", prefix + path);
      const anchor = document.createElement("a");
      anchor.href = URL.createObjectURL(content);
      anchor.download = decodeURIComponent(headers.get("content-disposition").split("''").pop());
      anchor.click();
      setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
    },
  };
}

export const api = routes("");

/** A tag for templates, which keeps each value within its part of a URL. */
export function url(strings, ...values) {
  return String.raw({ raw: strings }, ...values.map(encodeURIComponent));
}

/** For what the page asks by itself, and will ask again: a refusal gives undefined. */
export async function quietly(call) {
  try {
    return await call;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

/** Returns a function that passes an answer on, unless a later question has been asked meanwhile. */
export function latestOnly() {
  let latest;
  return async (call, use) => {
    latest = call;
    const answer = await call;
    if (latest === call && answer !== undefined) use(answer);
  };
}
