/** An icon at the end of each mark. It is the mark's shape for those who do not see its colour, and its keyboard stop. */

import { arrange } from "../shared/card.js";
import { element } from "../shared/dom.js";
import { icon, markOf } from "../shared/icons.js";
import { linesOf, viewOf } from "../shared/marks.js";
import { name } from "../shared/groups.js";
import { elementOf, holds, originOf } from "./trees.js";

/** @import {Mark} from "../shared/marks.js" */

export class Badges {
  element = element("div", { className: "badges", role: "group", ariaLabel: "Askance’s marks" });
  /** @type {Map<string, {mark: Mark, slot: HTMLElement, button: HTMLButtonElement}>} */
  #badges = new Map();

  /** @param {(name: string, how: "focus" | "press" | "hover") => void} onOpen */
  constructor(onOpen) {
    this.onOpen = onOpen;
  }

  /** @param {Mark[]} marks In the page's order. */
  show(marks) {
    const before = this.#badges;
    this.#badges = new Map(marks.map((mark) => [name(mark.entry), { ...(before.get(name(mark.entry)) ?? this.#make(name(mark.entry))), mark }]));
    for (const [key, { slot }] of before) if (!this.#badges.has(key)) slot.remove();
    for (const { mark, button } of this.#badges.values()) {
      const { claim } = mark.entry;
      if (button.dataset.mark !== markOf(mark.entry)) button.replaceChildren(icon((button.dataset.mark = markOf(mark.entry))));
      button.ariaLabel = `${claim.ruling?.headline ?? claim.headline}: ${claim.text}`;
    }
    arrange(this.element, [...this.#badges.values()].map(({ slot }) => slot));
    this.place();
  }

  /** @param {string} key */
  get(key) {
    return this.#badges.get(key);
  }

  /** They lie in the page's own coordinates, so that they scroll with it smoothly. */
  place() {
    const zero = this.element.getBoundingClientRect();
    // Every box is read before any is set, which takes one layout and not one for each.
    const points = [...this.#badges.values()].map(({ mark, button }) => ({ button, point: cornerOf(mark) }));
    for (const { button, point } of points) {
      button.classList.toggle("away", !point);
      button.style.translate = point ? `${point.x - zero.x}px ${point.y - zero.y}px` : "";
    }
  }

  /** @param {string} key */
  #make(key) {
    const button = element("button", { className: "badge", ariaExpanded: "false" });
    button.onfocus = () => this.onOpen(key, "focus");
    button.onclick = () => this.onOpen(key, "press");
    button.onpointerenter = () => this.onOpen(key, "hover");
    // The card is put beside its button, so that the Tab key leads from one to the other.
    return { button, slot: element("div", {}, button) };
  }
}

/**
 * The top right of the mark's last line, unless it is out of view, scrolled away in its box, or under something.
 *
 * @param {Mark} mark
 */
export function cornerOf(mark) {
  const [box, range] = [linesOf(mark).at(-1), mark.ranges.at(-1)];
  const [view, holder] = range ? [viewOf(range), elementOf(range.startContainer)] : [];
  if (!box || !view || !holder) return null;
  const origin = originOf(view);
  const [x, y] = [box.right + origin.x, box.top + origin.y];
  if (y < -box.height || y > innerHeight || x < 0 || x > innerWidth) return null;
  const root = /** @type {Document | ShadowRoot} */ (holder.getRootNode());
  const uppermost = root.elementsFromPoint(box.right - 2, box.top + box.height / 2).find((each) => !each.matches("askance-overlay, [data-askance]"));
  return uppermost && (holds(holder, uppermost) || (holds(uppermost, holder) && isClickThrough(holder))) ? { x, y } : null;
}

/** @param {Element} holder */
function isClickThrough(holder) {
  const { pointerEvents, display } = getComputedStyle(holder);
  return pointerEvents === "none" || display === "contents";
}
