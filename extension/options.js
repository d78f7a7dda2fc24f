/** The options page: pairing, and the port. */

import { savedServer, standing } from "./server.js";
import { byId } from "./shared/dom.js";

const POLL_MS = 1000;

const port = byId("port", HTMLInputElement);
let asking = false;

async function refresh() {
  const server = await savedServer();
  const { state, text, code } = await standing(server, asking);
  asking &&= state === "not_paired";
  // A refusal stays on show until the reader asks again.
  const heading = byId("standing", HTMLElement);
  if (heading.dataset.state !== "refused" || state !== "not_paired" || asking) {
    heading.dataset.state = state;
    if (heading.textContent !== text) heading.textContent = text;
  }
  byId("ask", HTMLElement).hidden = !["not_paired", "refused"].includes(state) || code !== undefined;
  byId("waiting", HTMLElement).hidden = code === undefined;
  byId("code", HTMLElement).textContent = code ?? "";
  byId("usage", HTMLElement).hidden = state !== "paired";
  for (const link of document.querySelectorAll(".local-page")) link.setAttribute("href", `http://${server.host}/`);
}

async function poll() {
  await refresh();
  setTimeout(poll, POLL_MS);
}

byId("pair", HTMLElement).onclick = () => {
  asking = true;
  refresh();
};
byId("where", HTMLFormElement).onsubmit = async (event) => {
  event.preventDefault();
  await chrome.storage.local.set({ port: port.valueAsNumber });
  await refresh();
};

const [command] = await chrome.commands.getAll();
byId("shortcut", HTMLElement).textContent = command?.shortcut ?? "";
byId("keys", HTMLElement).hidden = !command?.shortcut;
byId("closed-page", HTMLElement).hidden = location.hash !== "#closed-page";
port.value = String((await savedServer()).port);
poll();
