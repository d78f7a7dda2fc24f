/** What stands between this browser and Askance. */

import { REVISION, VERSION } from "./shared/protocol.js";

/** @import {Server} from "./vault.js" */
/** @typedef {{state: string, text: string, code?: string, browser?: string}} Standing */

const TIMEOUT_MS = 4000;

/**
 * @param {Server} server
 * @param {boolean} ask Whether to ask the reader to pair, if this browser is not paired.
 * @returns {Promise<Standing>}
 */
export async function standing({ host, port, token }, ask = false) {
  const url = `http://${host}/pair`;
  /** @param {RequestInit} options */
  const request = (options) => fetch(url, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => null);
  const response = await request({ method: "POST", body: JSON.stringify({ token, ask }) });
  const reply = await response?.json().catch(() => null);
  if (response?.status === 429) return { state: "refused", text: reply?.text ?? "" };
  if (reply?.app !== "askance") {
    // Another program's reply is hidden from us, but an opaque request shows that something answered.
    return response || (await request({ mode: "no-cors" }))
      ? { state: "port_taken", text: `Another program is on port ${port}. Set the port that Askance uses in the extension’s options.` }
      : { state: "not_running", text: `Askance is not running on port ${port}. Start the app, or run “askance serve”.` };
  }
  if (reply.v !== VERSION || !(reply.revision >= REVISION)) {
    return { state: "other_version", text: "The extension and Askance are different versions. Update both, then reload the extension." };
  }
  if (reply.state === "paired") return { state: "paired", text: "This browser is paired with Askance.", browser: reply.browser };
  if (reply.state === "refused") return { state: "refused", text: "The request was refused in Askance." };
  return { state: "not_paired", text: "This browser is not paired with Askance yet. Pair it in the extension’s options.", code: reply.code };
}
