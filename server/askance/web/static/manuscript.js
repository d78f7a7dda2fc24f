/** The draft's text with its marks and accepted corrections. Only the paragraphs that changed are drawn again. */

import { element } from "/shared/dom.js";
import { markOf } from "/shared/icons.js";

/** @import {Claim} from "/shared/protocol.js" */
/** @typedef {{start: number, end: number, node: HTMLElement, drawn?: (Claim | undefined)[]}} Paragraph */

export class Manuscript {
  /** @type {Paragraph[]} */
  #paragraphs = [];

  /**
   * @param {HTMLElement} holder
   * @param {string} text
   * @param {(key: string) => void} onSelect
   */
  constructor(holder, text, onSelect) {
    this.holder = holder;
    this.text = text;
    let start = 0;
    for (const paragraph of text.split("\n\n")) {
      const [marks = ""] = paragraph.includes("\n") ? [] : (/^#{1,6} /.exec(paragraph) ?? []);
      if (paragraph.trim()) this.#paragraphs.push({ start: start + marks.length, end: start + paragraph.length, node: element("p", { className: marks ? "heading" : "" }) });
      start += paragraph.length + 2;
    }
    holder.replaceChildren();
    for (const { node } of this.#paragraphs) holder.append(node);
    holder.onclick = ({ target }) => {
      const key = /** @type {Element} */ (target).closest("[data-key]")?.getAttribute("data-key");
      if (key && getSelection()?.isCollapsed) onSelect(key);
    };
  }

  /**
   * @param {Claim[]} claims
   * @param {Claim | undefined} selected
   */
  show(claims, selected) {
    const ordered = claims.filter(({ verdict }) => verdict !== "not_checkable").sort((one, other) => one.start - other.start);
    let first = 0;
    for (const paragraph of this.#paragraphs) {
      while (first < ordered.length && ordered[first].end <= paragraph.start) first++;
      let last = first;
      while (last < ordered.length && ordered[last].start < paragraph.end) last++;
      const own = ordered.slice(first, last);
      const now = [...own, own.find((claim) => claim === selected)];
      if (now.length === paragraph.drawn?.length && now.every((claim, at) => claim === paragraph.drawn?.[at])) continue;
      paragraph.drawn = now;
      paragraph.node.replaceChildren(...this.#stretches(paragraph, own, selected));
    }
  }

  reveal() {
    this.holder.querySelector(".selected")?.scrollIntoView({ block: "center" });
  }

  /**
   * @param {Paragraph} paragraph
   * @param {Claim[]} claims
   * @param {Claim | undefined} selected
   */
  #stretches({ start, end }, claims, selected) {
    const inner = claims.flatMap((claim) => [claim, ...claim.spans]).flatMap((each) => [each.start, each.end]).filter((at) => start < at && at < end);
    const edges = [...new Set([start, ...inner, end])].sort((one, other) => one - other);
    return edges.slice(1).flatMap((to, at) => {
      const words = this.text.slice(edges[at], to);
      /** @param {{start: number, end: number}} place */
      const covers = (place) => place.start <= edges[at] && to <= place.end;
      const over = claims.filter(covers);
      // The claims of one sentence can share words, and green never lies on those of one that has a problem.
      const claim = over.find(({ spans }) => spans.some(covers)) ?? over.find(({ card }) => card.problem) ?? over[0];
      if (!claim) return [words];
      const span = claim.spans.find(covers);
      const correction = claim.ruling?.accepted ? span?.correction : null;
      const marked = correction ? [element("del", {}, words), span?.end === to && element("ins", {}, correction)] : [span ? element("mark", {}, words) : words];
      const stretch = element("span", { className: `claim ${markOf({ claim })}${selected && over.includes(selected) ? " selected" : ""}` }, ...marked);
      stretch.dataset.key = claim.key;
      return /** @type {(Node | string)[]} */ ([stretch]);
    });
  }
}
