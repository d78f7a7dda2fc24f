/** The local page: which view is on show, and what the server is polled for. */

import { setText } from "/shared/dom.js";
import { keepDraftsInTab } from "/shared/drafts.js";
import { call } from "./api.js";
import { showBrowsers } from "./browsers.js";
import { showCase } from "./case.js";
import { showDesk } from "./desk.js";
import "./dropping.js";
import { restoreFilters, showHistory } from "./history.js";
import { offerAdding, showLibrary, showPassage } from "./library.js";
import { showDownloads, showModels } from "./models.js";
import { attempt, checkRow, part, showRows } from "./parts.js";
import { showPaste } from "./paste.js";
import { showSettings } from "./settings.js";
import { showSources } from "./sources.js";

/** @import {Applicant, Browser} from "./browsers.js" */
/** @import {Downloads} from "./models.js" */
/** @import {Row} from "./parts.js" */
/** @import {Sources} from "./sources.js" */
/** @typedef {{models: Downloads, paused: boolean, damaged: string[], notices: string[], extension: string, browsers: Browser[], waiting: Applicant[], sources: Sources, recent: Row[], running: Row[]}} State */

const POLL_MS = 1000;
const RECENT = 5;

/** @type {Record<string, {tab: string, open?: (rest: string) => unknown}>} */
const VIEWS = {
  check: { tab: "check", open: showPaste },
  desk: { tab: "desk", open: showDesk },
  history: { tab: "history", open: showHistory },
  case: { tab: "history", open: showCase },
  library: { tab: "library", open: showLibrary },
  passage: { tab: "library", open: showPassage },
  sources: { tab: "sources" },
  models: { tab: "models", open: showModels },
  browsers: { tab: "browsers" },
  settings: { tab: "settings", open: showSettings },
};

let view = "check";
let firstLoad = true;
let newest = "";

function arrangeViews() {
  for (const holder of document.querySelectorAll("[data-views]")) {
    holder.classList.toggle("elsewhere", !holder.getAttribute("data-views")?.split(" ").includes(view));
  }
}

async function route() {
  const [, name, rest] = /^#?([a-z]*)\/?(.*)/.exec(location.hash) ?? [];
  view = name === "history" && rest ? "case" : Object.hasOwn(VIEWS, name) ? name : "check";
  for (const link of document.querySelectorAll("nav a")) {
    const current = link.getAttribute("href") === `#${VIEWS[view].tab}`;
    link.ariaCurrent = current ? "page" : null;
    if (current) document.title = view === "check" ? "Askance" : `${link.textContent} · Askance`;
  }
  arrangeViews();
  await attempt(part("report"), async () => void (await VIEWS[view].open?.(rest)));
}

async function refresh() {
  /** @type {State} */
  const state = await call("/api/state");
  if (firstLoad) {
    // What is still to be set up stands on the first view too, and stays there for this visit.
    if (!state.sources.chosen) part("sources").dataset.views += " check";
    if (!state.browsers.length) part("setup").dataset.views += " check";
    arrangeViews();
    firstLoad = false;
  }
  part("paused").hidden = !state.paused;
  part("damaged").hidden = !state.damaged.length;
  setText(part("damage"), state.damaged.join("\n\n").replaceAll("`", ""));
  showDownloads(state.models);
  showBrowsers(state, refresh);
  showSources(state.sources, refresh);
  offerAdding(state.sources.suffixes);
  part("notices").hidden = !state.notices.length;
  setText(part("notices"), state.notices.join(" ").replaceAll("`", ""));
  const ended = state.recent.filter(({ id }) => !state.running.some((check) => check.id === id));
  part("recent-checks").hidden = !ended.length && !state.running.length;
  showRows(part("recent"), [...state.running, ...ended.slice(0, RECENT)], checkRow);
  part("running-checks").hidden = !state.running.length;
  showRows(part("running"), state.running, checkRow);
  const added = newest !== (newest = JSON.stringify(state.recent));
  if (view === "history" && added) await showHistory().catch(() => {});
  if (view === "models") await showModels();
}

/** @param {Error | null} error */
function showProblem(error) {
  part("problem").hidden = !error;
  setText(part("problem"), error?.message ?? "");
}

async function poll() {
  if (!document.hidden || firstLoad) await refresh().then(() => showProblem(null), showProblem);
  setTimeout(poll, POLL_MS);
}

addEventListener("hashchange", async () => {
  await route();
  // A link that was followed is out of view now, and the focus would be lost with it.
  if (!document.activeElement?.closest("nav")) part("main").focus({ preventScroll: true });
  if (view !== "passage") scrollTo(0, 0);
});
keepDraftsInTab();
restoreFilters();
route();
poll();
