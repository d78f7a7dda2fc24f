/** What the panel holds, whether it floats in the page or stands in the browser's side panel. */

import { Checklist } from "./checklist.js";
import { element, setText } from "./dom.js";

/** @import {Surface} from "./card.js" */
/** @import {Group} from "./reading.js" */
/** @typedef {{groups: Group[], notice: string, restorable: number, canCheckPage: boolean}} PanelView */

export class Panel {
  #notice = element("p", { className: "notice", role: "status" });

  /** @param {Surface} surface */
  constructor(surface) {
    const { act, home } = surface;
    this.checklist = new Checklist(surface);
    this.checkPage = element("button", { name: "check-page", onclick: () => act({ type: "check-page" }) }, "Check this page");
    this.restore = element("button", { name: "restore", hidden: true, onclick: () => act({ type: "restore" }) });
    const history = element("a", { href: `${home}#history`, target: "_blank" }, "History");
    const offers = element("div", { className: "offers" }, this.checkPage, this.restore, history);
    this.element = element("div", { className: "contents" }, offers, this.#notice, this.checklist.element);
  }

  /** @param {PanelView} view */
  show({ groups, notice, restorable, canCheckPage }) {
    setText(this.#notice, notice);
    setText(this.restore, `Restore ${restorable} earlier`);
    this.restore.hidden = !restorable;
    this.checkPage.hidden = !canCheckPage;
    this.checklist.show(groups);
  }
}
