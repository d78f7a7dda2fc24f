/** The one element that the overlay adds to a page, and the floating frame of its panel. */

import { element, focused } from "../shared/dom.js";
import { Placement } from "./placement.js";
import { adopt } from "./styles.js";
import { openModal } from "./trees.js";

/** @import {Box} from "./placement.js" */

// A page that removes foreign nodes would remove it for ever.
const MAX_RETURNS = 2;

export class Shell {
  host = hostElement();
  #returns = 0;
  #placedFor = "";
  #isCrowded = false;
  /** @type {Element | null} */
  #cameFrom = null;

  /**
   * @param {string} css
   * @param {{contents: HTMLElement, marks: HTMLElement, onClose: () => void, onEvicted: () => void}} parts
   * @param {AbortSignal} signal
   */
  constructor(css, { contents, marks, onClose, onEvicted }, signal) {
    this.fold = element("button", { className: "quiet", name: "fold", ariaExpanded: "true" }, "Fold");
    this.contents = contents;
    this.fold.onclick = () => {
      this.#setFolded(!contents.hidden);
      this.placement.isFixed ||= this.#isCrowded;
    };
    const move = element("button", { className: "quiet", name: "move", title: "To the next corner. You can also drag this bar.", onclick: () => this.placement.toNextCorner() }, "Move");
    const close = element("button", { className: "quiet", name: "close", title: "Remove the marks, and stop any check", onclick: onClose }, "Close");
    const skip = element("button", { className: "quiet skip", onclick: () => marks.querySelector("button")?.focus({ preventScroll: true }) }, "To the marks");
    const header = element("div", { className: "bar" }, element("h2", {}, "Askance"), skip, move, this.fold, close);
    this.panel = element("aside", { className: "surface panel", ariaLabel: "Askance", tabIndex: -1 }, header, contents);
    this.placement = new Placement(this.panel, header, signal);
    // Outside the body and behind a closed root: the article is untouched, and the page can neither style nor read it.
    const root = this.host.attachShadow({ mode: "closed" });
    const all = element("div", { className: "overlay", lang: "en" }, this.panel, marks);
    adopt(root, css);
    root.append(all);
    all.addEventListener("keydown", (event) => event.key === "Escape" && this.leave());
    // In a dialog, Escape would close that too.
    all.addEventListener("keydown", (event) => event.key === "Escape" && event.preventDefault(), { capture: true });
    // Typing an answer must not set off the page's own keyboard shortcuts, nor a click close its dialog.
    for (const type of ["keydown", "keyup", "keypress", "click", "pointerdown", "mousedown"]) root.addEventListener(type, (event) => event.stopPropagation());
    const watcher = new MutationObserver(() => {
      if (this.host.isConnected) return;
      if (this.host.popover) return this.stayInFront();
      if (this.#returns++ < MAX_RETURNS) return document.documentElement.append(this.host);
      watcher.disconnect();
      onEvicted();
    });
    document.documentElement.append(this.host);
    this.stayInFront();
    watcher.observe(document, { childList: true });
    watcher.observe(document.documentElement, { childList: true });
    signal.addEventListener("abort", () => {
      watcher.disconnect();
      this.leave();
      this.host.remove();
    });
  }

  /** A modal dialog covers all that is outside it and makes it inert, so the overlay moves in while one is open. */
  stayInFront() {
    const modal = this.#returns > MAX_RETURNS ? undefined : openModal();
    if (modal ? this.host.parentNode === modal && this.host.matches(":popover-open") : !this.host.popover) return;
    (modal ?? document.documentElement).append(this.host);
    this.host.popover = modal ? "manual" : null;
    if (modal) this.host.showPopover();
  }

  /**
   * It folds where the page has no room for it, and does not move from under the pointer.
   *
   * @param {string} checks Which are on the page. It makes way for a new one at once.
   * @param {() => Box[]} lines
   */
  keepClearOf(checks, lines) {
    if (this.panel.hidden || (this.contents.hidden && !this.#isCrowded)) return this.placement.giveRoomBack();
    if (this.placement.isFixed || (this.#placedFor === checks && this.panel.matches(":hover"))) return;
    this.#placedFor = checks;
    const isCrowded = !this.placement.avoid(lines);
    if (isCrowded !== this.#isCrowded) this.#setFolded((this.#isCrowded = isCrowded));
  }

  unfold() {
    this.#isCrowded = false;
    this.#setFolded(false);
    this.panel.scrollTop = 0;
  }

  enter() {
    if (document.activeElement !== this.host) this.#cameFrom = document.activeElement;
    this.panel.focus({ preventScroll: true });
  }

  /** Give the focus back to the page. */
  leave() {
    const held = /** @type {HTMLElement | null} */ (this.panel.parentElement && focused(this.panel.parentElement));
    held?.blur();
    if (held) /** @type {HTMLElement | null} */ (this.#cameFrom)?.focus?.({ preventScroll: true });
  }

  /** @param {boolean} folded */
  #setFolded(folded) {
    this.contents.hidden = folded;
    this.panel.classList.toggle("folded", folded);
    Object.assign(this.fold, { ariaExpanded: String(!folded), textContent: folded ? "Unfold" : "Fold" });
  }
}

/** A page that has defined the name as a custom element of its own could read the shadow root. */
function hostElement() {
  const named = document.createElement("askance-overlay");
  const host = named.matches(":defined") ? document.createElement("div") : named;
  host.dataset.askance = "";
  return host;
}
