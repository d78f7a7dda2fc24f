/** Calling the server from its own page. */

import { NOT_RUNNING } from "./result.js";

// The key leaves the address bar, so that a screenshot or a copied address does not give it away.
const offered = new URLSearchParams(location.search).get("key");
if (offered) localStorage.setItem("key", offered);
history.replaceState(null, "", "/");
export const key = localStorage.getItem("key") ?? "";

/**
 * @param {string} path
 * @param {object} [body] Makes it a POST. A file goes as it is, and anything else as JSON.
 */
export async function call(path, body) {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const options = { method: body ? "POST" : "GET", body: sent, headers: { Authorization: `Bearer ${key}` } };
  const response = await fetch(path, options).catch(() => Promise.reject(new Error(NOT_RUNNING)));
  if (response.ok) return response.json();
  const isJson = response.headers.get("Content-Type") === "application/json";
  throw new Error(isJson ? (await response.json()).text : await response.text());
}
