/** Calling the server from its own page. */

const NOT_RUNNING = "Askance is not running. Start the app, or run “askance serve”.";

// The key leaves the address bar, so that a screenshot or a copied address does not give it away.
const offered = new URLSearchParams(location.search).get("key");
if (offered) localStorage.setItem("key", offered);
history.replaceState(null, "", `/${location.hash}`);
const key = localStorage.getItem("key") ?? "";

/**
 * @param {string} path
 * @param {object} [body] Makes it a POST. A file goes as it is, and anything else as JSON.
 */
export async function call(path, body) {
  return (await request(path, body ? "POST" : "GET", body instanceof Blob ? body : JSON.stringify(body))).json();
}

/**
 * For a call that the server may refuse until the reader has said yes.
 *
 * @param {string} path
 * @param {object} body
 * @param {(question: string) => Promise<boolean>} ask
 * @returns {Promise<any>} Null if the reader said no.
 */
export async function callConfirmed(path, body, ask) {
  try {
    return await call(path, body);
  } catch (error) {
    const { cause, message } = /** @type {Error} */ (error);
    if (cause !== "needs_confirmation") throw error;
    return (await ask(message)) ? call(`${path}${path.includes("?") ? "&" : "?"}confirm=true`, body) : null;
  }
}

/** Where the socket is, or why it cannot be reached. */
export async function locate() {
  /** @param {Error} error */
  const problem = ({ message }) => ({ code: message === NOT_RUNNING ? "not_running" : "refused", text: message });
  return call("/api/settings").then(() => ({ host: location.host, token: key }), problem);
}

/** @param {string} path */
export async function remove(path) {
  return (await request(path, "DELETE")).json();
}

/**
 * A plain link would not carry the key.
 *
 * @param {string} path
 */
export async function download(path) {
  const response = await request(path, "GET");
  const header = response.headers.get("Content-Disposition") ?? "";
  const name = header.includes("filename*=UTF-8''") ? decodeURIComponent(header.split("filename*=UTF-8''")[1]) : header.split("filename=")[1]?.replaceAll('"', "");
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} path
 * @param {string} method
 * @param {BodyInit} [body]
 */
async function request(path, method, body) {
  const response = await fetch(path, { method, body, headers: { Authorization: `Bearer ${key}` } }).catch(() => Promise.reject(new Error(NOT_RUNNING)));
  if (response.ok) return response;
  const isJson = response.headers.get("Content-Type") === "application/json";
  const { text, code, field, advice } = isJson ? await response.json() : { text: await response.text(), code: null };
  // The message is worded for the terminal too, where it must name the setting.
  throw Object.assign(new Error(advice ?? text.replace(/`([^`]*)`/g, "“$1”"), { cause: code }), { field });
}
