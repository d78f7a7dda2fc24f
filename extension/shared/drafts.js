/** What the reader has typed and Askance has not yet saved. It outlives a closed card, and a reload of the tab. */

/** @typedef {Record<string, Record<string, string>>} Drafts Each form's fields, by the form's name. */

/** @type {Drafts} */
let kept = {};
/** @type {(all: Drafts) => void} */
let save = () => {};

/**
 * @param {Drafts} earlier
 * @param {(all: Drafts) => void} onChange
 */
export function keepDrafts(earlier, onChange) {
  [kept, save] = [{ ...earlier, ...kept }, onChange];
}

/** For Askance's own pages. A web page could read its session storage. */
export function keepDraftsInTab() {
  keepDrafts(JSON.parse(sessionStorage.getItem("drafts") ?? "{}"), (all) => sessionStorage.setItem("drafts", JSON.stringify(all)));
}

export const drafts = {
  /** @type {(name: string) => Record<string, string> | undefined} */
  get: (name) => kept[name],
  /** @type {(name: string, fields: Record<string, string>) => void} */
  set(name, fields) {
    kept[name] = fields;
    save(kept);
  },
  /** @param {string} name */
  delete(name) {
    if (name in kept && delete kept[name]) save(kept);
  },
};

/** @param {{type: string, id: string, key?: string, gap?: string}} order The one that the form sends. */
export function draftName({ type, id, key, gap }) {
  return [id, key, type, gap].join("/");
}
