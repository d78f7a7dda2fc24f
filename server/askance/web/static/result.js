/** A check on show in the local page: its text with the marks, and the same cards as in the extension. */

import { Checklist } from "/shared/checklist.js";
import { Conversation } from "/shared/conversation.js";
import { coalesced, element, onReturn } from "/shared/dom.js";
import { Marks } from "/shared/marks.js";
import { Reading } from "/shared/reading.js";
import { locate } from "./api.js";

/** @import {Message, Saved} from "/shared/protocol.js" */

// One for the page, since the names of its highlights are.
const marks = new Marks();

export class Result {
  #text = new Text();
  #conversation;
  #list;
  #closing = new AbortController();
  draw = coalesced(() => this.#draw());
  reading = new Reading((order) => this.#conversation.send(order), this.draw);
  /** The check whose text is shown. */
  id = "";

  /**
   * @param {HTMLElement} holder
   * @param {(message: Message) => void} [onMessage]
   */
  constructor(holder, onMessage) {
    this.holder = holder;
    this.#conversation = new Conversation(locate, (message) => {
      this.reading.receive(message);
      onMessage?.(message);
    });
    this.#list = new Checklist({ act: (action) => this.reading.act(action), home: `${location.origin}/` });
    onReturn(() => holder.checkVisibility() && this.refresh(), this.#closing.signal);
    // It can scroll, so the keyboard must be able to reach it.
    const marked = element("p", { className: "marked", tabIndex: 0 }, this.#text);
    marked.onpointermove = ({ clientX, clientY }) => marked.classList.toggle("over", Boolean(marks.at(window, clientX, clientY)));
    marked.onclick = ({ clientX, clientY }) => {
      const hit = getSelection()?.isCollapsed && marks.at(window, clientX, clientY);
      if (hit) this.#list.open(hit.mark.entry);
    };
    holder.replaceChildren(marked, this.#list.element);
  }

  /** @param {Saved} check */
  show(check) {
    this.id = check.id;
    this.reading.adopt([check]);
  }

  refresh() {
    this.reading.refresh();
    this.draw();
  }

  /** What still runs goes on. */
  close() {
    this.#closing.abort();
    this.reading.flush();
    this.#conversation.close();
  }

  #draw() {
    if (!this.holder.contains(this.#text)) return;
    const groups = this.reading.view();
    const text = this.reading.checks.get(this.id)?.text ?? "";
    if (this.#text.data !== text) this.#text.data = text;
    this.#list.show(groups);
    if (!this.holder.checkVisibility()) return;
    const entries = groups.flatMap((group) => group.entries).filter(({ id }) => id === this.id);
    /** @param {{start: number, end: number}} place */
    const over = ({ start, end }) => {
      const range = new Range();
      range.setStart(this.#text, start);
      range.setEnd(this.#text, end);
      return range;
    };
    marks.show(entries.map((entry) => ({ entry, ranges: [over(entry.claim)], spans: [...entry.claim.spans, ...entry.claim.doubts].map(over) })));
  }
}
