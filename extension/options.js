/** The options page: pairing, and the port. */

import { byId, setText } from "./shared/dom.js";

const POLL_MS = 1000;

const port = byId("port", HTMLInputElement);
let asking = false;

async function refresh() {
  const asked = asking;
  const { state, text, code, browser, home } = await chrome.runtime.sendMessage({ server: { pairing: asked ? "ask" : "look" } });
  if (asked) asking = state === "not_paired";
  // A refusal stays on show until the reader asks again.
  const heading = byId("standing", HTMLElement);
  if (heading.dataset.state !== "refused" || state !== "not_paired" || asking) {
    heading.dataset.state = state;
    setText(heading, state === "not_paired" ? "This browser is not paired with Askance yet." : text);
  }
  byId("ask", HTMLElement).hidden = !["not_paired", "refused"].includes(state) || code !== undefined;
  byId("waiting", HTMLElement).hidden = code === undefined;
  byId("code", HTMLElement).textContent = code ?? "";
  setText(byId("browser", HTMLElement), browser ?? "");
  byId("usage", HTMLElement).hidden = byId("known", HTMLElement).hidden = state !== "paired";
  for (const link of document.querySelectorAll(".local-page")) link.setAttribute("href", home);
}

async function poll() {
  await refresh().finally(() => setTimeout(poll, POLL_MS));
}

byId("pair", HTMLElement).onclick = async () => {
  // The refusal of an earlier request may still be waiting to be told.
  await chrome.runtime.sendMessage({ server: { pairing: "ask" } });
  asking = true;
  refresh();
};
byId("where", HTMLFormElement).onsubmit = async (event) => {
  event.preventDefault();
  await chrome.runtime.sendMessage({ server: { port: port.valueAsNumber } });
  await refresh();
};

for (const { name, shortcut } of await chrome.commands.getAll()) document.getElementById(name ?? "")?.append(shortcut ?? "");
port.value = String((await chrome.runtime.sendMessage({ server: {} })).port);
poll();
