/** What the panel holds, whether it floats in the page or stands in the browser's side panel. */

import { Checklist } from "./checklist.js";
import { element, setText } from "./dom.js";

/** @import {Surface} from "./card.js" */
/** @import {Group, PageAction} from "./reading.js" */
/**
 * @typedef {{groups: Group[], notice: string, restorable: number, canCheckPage: boolean, held: string[], consent?: string}} PanelView
 *   `consent` is what the reader must agree to before the page's citations are checked.
 */

export class Panel {
  #notice = element("p", { className: "notice", role: "status" });
  #held = element("ul", { className: "held", ariaLabel: "Tabs that checks are held to" });
  #asked = element("p", { role: "alert" });
  #drawn = "";

  /** @param {Surface} surface */
  constructor(surface) {
    const { act, home } = surface;
    /** @type {(type: PageAction, label: string, className?: string) => HTMLButtonElement} */
    const button = (type, label, className = "") => element("button", { name: type, className, onclick: () => act({ type }) }, label);
    this.act = act;
    this.checklist = new Checklist(surface);
    this.restore = button("restore", "");
    const asSource = [button("hold", "Check against this page", "quiet"), button("add", "Add this page to my library", "quiet")];
    this.ofPage = [button("check-page", "Check this page"), button("citations", "Check its citations"), ...asSource];
    const history = element("a", { href: `${home}#history`, target: "_blank" }, "History");
    const offers = element("div", { className: "offers" }, ...this.ofPage.slice(0, 2), this.restore, history, element("div", {}, ...asSource));
    this.consent = element("div", { className: "consent" }, this.#asked, button("consent", "Open them and check", "primary"), button("decline", "Cancel"));
    this.element = element("div", { className: "contents" }, offers, this.#held, this.#notice, this.consent, this.checklist.element);
    this.show({ groups: [], notice: "", restorable: 0, canCheckPage: false, held: [] });
  }

  /** @param {PanelView} view */
  show({ groups, notice, restorable, canCheckPage, held, consent }) {
    setText(this.#notice, notice);
    setText(this.#asked, consent ?? "");
    setText(this.restore, `Restore ${restorable} earlier`);
    this.consent.hidden = !consent;
    this.restore.hidden = !restorable;
    for (const button of this.ofPage) button.hidden = !canCheckPage;
    if (this.#drawn !== (this.#drawn = JSON.stringify(held))) this.#held.replaceChildren(...held.map((title, at) => this.#source(title, at)));
    this.checklist.show(groups);
  }

  /**
   * @param {string} title
   * @param {number} at
   */
  #source(title, at) {
    const onclick = () => this.act({ type: "release", at });
    return element("li", {}, element("span", { title }, `Source: ${title}`), element("button", { className: "quiet", name: "release", ariaLabel: `Remove ${title}`, onclick }, "Remove"));
  }
}
