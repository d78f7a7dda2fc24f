/**
 * Where Askance is, and this browser's token for it. For the background alone.
 *
 * They are in the extension's own IndexedDB, because a content script can read and write `storage.local`.
 */

import { randomHex } from "./shared/protocol.js";

/** @typedef {{port: number, host: string, token: string}} Server */

const DEFAULT_PORT = 17433;
const NAME = "server";

/**
 * @param {number} [newPort] To be saved first.
 * @returns {Promise<Server>}
 */
export async function savedServer(newPort) {
  // Two callers that start together must not each make a token.
  return await navigator.locks.request(NAME, async () => {
    const kept = await inVault("readonly", (store) => store.get(NAME));
    // A pairing that an upgrade finds in `storage.local` moves here.
    const known = kept ?? (await chrome.storage.local.get(["port", "token"]));
    const [port, token] = [Number(newPort ?? known.port ?? DEFAULT_PORT), String(known.token ?? randomHex(32))];
    if (port !== kept?.port) await inVault("readwrite", (store) => store.put({ port, token }, NAME));
    if (!kept) await chrome.storage.local.clear();
    return { port, host: `127.0.0.1:${port}`, token };
  });
}

/**
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest} use
 * @returns {Promise<any>} The request's result, once its transaction is complete.
 */
function inVault(mode, use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("vault");
    opening.onupgradeneeded = () => opening.result.createObjectStore(NAME);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(NAME, mode);
      const request = use(transaction.objectStore(NAME));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}
