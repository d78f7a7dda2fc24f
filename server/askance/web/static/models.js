/** The models: which is chosen for each job, where it runs, and the progress of downloads. */

import { byId, element, setText } from "/shared/dom.js";
import { call, remove } from "./api.js";
import { attempt, confirmed, item, part, showRows } from "./parts.js";

/**
 * @typedef {{quick: boolean, ready: boolean, step: string | null, done_bytes: number, total_bytes: number,
 *   error: string | null}} Downloads
 * @typedef {{name: string, role: "reranker" | "entailment" | "generator", repository: string, licence: string,
 *   download_bytes: number, size_bytes: number, chosen: boolean, in_use: boolean, downloaded: boolean, device: string | null,
 *   revision: string, added: boolean, untested: boolean, calibrated: boolean}} Model
 */

const ROLES = { reranker: "Finds the passages that bear on a claim", entailment: "Judges a claim by a passage", generator: "Is questioned about a claim" };

const report = part("models-report");

/** @param {Downloads} downloads */
export function showDownloads({ quick, ready, step, done_bytes, total_bytes, error }) {
  const amount = `${size(done_bytes)} of ${size(total_bytes)}${step ? ` (${step})` : ""}.`;
  part("download").hidden = ready;
  byId("progress", HTMLProgressElement).value = done_bytes / total_bytes;
  part("download-status").textContent = error ?? `${amount} ${quick ? "Quick checks work already." : ""}`;
  setText(part("download-title"), error ? "A model could not be downloaded" : "Downloading the models");
  part("progress").hidden = Boolean(error);
  part("retry").hidden = !error;
}

export async function showModels() {
  /** @type {{store: string, models: Model[]}} */
  const { store, models } = await call("/api/models");
  if (part("store").textContent !== store) part("store").textContent = store;
  showRows(part("catalog"), models, row);
}

/** @param {Model} model */
function row({ name, role, repository, licence, download_bytes, size_bytes, chosen, in_use, downloaded, device, revision, added, untested, calibrated }) {
  const isRemote = name === "remote";
  const state = isRemote ? revision : downloaded ? `${size(size_bytes)} on disk` : `${size(download_bytes)} to download`;
  const cautions = [untested && "untested, for a GPU", !calibrated && "no fitted calibration; “askance evaluate FILE --fit” fits one"];
  const about = [ROLES[role], state, !isRemote && device && `running on ${device.toUpperCase()}`, ...cautions, licence, repository].filter(Boolean).join(" · ");
  const use = () => attempt(report, () => call("/api/settings", { [role]: name }).then(showModels).then(() => `New checks use ${name}${downloaded ? "" : " once it has been downloaded"}.`));
  const verb = downloaded ? "Use" : "Download and use";
  const discard = () =>
    attempt(report, async () => {
      if (!(await confirmed(`Delete ${name}?`, added || isRemote ? "To use it again, you must add it again." : "It is downloaded again if you choose it.", "Delete"))) return;
      await remove(`/api/models/${name}`).then(showModels);
      return `Deleted ${name}.`;
    });
  return item(
    [name, (chosen || in_use) && element("small", {}, in_use ? `✓ in use${chosen ? "" : " meanwhile"}` : "chosen, but not downloaded")],
    about,
    !chosen && element("button", { onclick: use, ariaLabel: `${verb} ${name}` }, verb),
    !chosen && !in_use && downloaded && element("button", { onclick: discard, ariaLabel: `Delete ${name}` }, "Delete"),
  );
}

/** @param {number} bytes */
function size(bytes) {
  return bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

const remote = byId("remote", HTMLFormElement);
remote.addEventListener("submit", (event) => {
  event.preventDefault();
  part("remote-report").replaceChildren("Trying the server…");
  attempt(part("remote-report"), async () => {
    await call("/api/remote", Object.fromEntries(new FormData(remote))).then(showModels);
    remote.reset();
    return "New checks question the model on that server.";
  });
});

part("retry").onclick = () => attempt(report, () => call("/api/downloads", {}).then(() => {}));
