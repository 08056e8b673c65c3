// What this browser keeps between visits. Its storage may be full or forbidden, and the page works without.

const PREFIX = "dragoman/";

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key));
  } catch {
    return null;
  }
}

/** Null forgets. Returns whether it worked. */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function recallAll(start) {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
    return keys.map((key) => recall(key.slice(PREFIX.length)));
  } catch {
    return [];
  }
}
