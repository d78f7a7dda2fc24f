/** The settings that are not a source or a model. */

import { byId } from "/shared/dom.js";
import { call, callConfirmed } from "./api.js";
import { attempt, confirmed, part } from "./parts.js";

const form = byId("settings", HTMLFormElement);
const fields = /** @type {NodeListOf<HTMLInputElement | HTMLSelectElement>} */ (form.querySelectorAll("[name]"));
/** @type {Map<string, string>} Each field as it was last read, which another tab or the command line may have changed. */
const shown = new Map();

export async function showSettings() {
  const settings = await call("/api/settings");
  for (const field of fields) {
    field.value = settings[field.name] || "";
    shown.set(field.name, field.value);
  }
  [part("settings-file").textContent, part("home").textContent] = [settings.file, settings.home];
  Object.assign(part("device-problem"), { hidden: !settings.problem, textContent: settings.problem });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(part("settings-report"), async () => {
    const changed = [...fields].filter(({ name, value }) => value !== shown.get(name));
    const changes = Object.fromEntries(changed.map(({ name, value, type }) => [name, type === "number" ? Number(value) : value]));
    if (!(await callConfirmed("/api/settings", changes, (question) => confirmed(question, "It cannot be undone.", "Delete older checks")))) return "Nothing was changed.";
    await showSettings();
    return "The settings are saved.";
  });
});
