/** The settings that are not a source or a model. */

import { byId } from "/shared/dom.js";
import { call } from "./api.js";
import { attempt, confirmed, counted, part } from "./parts.js";

const form = byId("settings", HTMLFormElement);
const fields = /** @type {NodeListOf<HTMLInputElement | HTMLSelectElement>} */ (form.querySelectorAll("[name]"));
let keptDays = 0;

export async function showSettings() {
  const settings = await call("/api/settings");
  keptDays = settings.history_days;
  for (const field of fields) field.value = settings[field.name] || "";
  [part("settings-file").textContent, part("home").textContent] = [settings.file, settings.home];
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(part("settings-report"), async () => {
    const changes = Object.fromEntries([...fields].map(({ name, value }) => [name, value]));
    const days = Number(changes.history_days);
    const shorter = days > 0 && (keptDays === 0 || days < keptDays);
    if (shorter && !(await confirmed(`Keep checks for only ${counted(days, "day")}?`, "Older ones are deleted now, with their notes and rulings.", "Delete older checks"))) return;
    await call("/api/settings", { ...changes, history_days: days, unload_minutes: Number(changes.unload_minutes) }).then(showSettings);
    return "The settings are saved.";
  });
});
