/** Where the panel stands: clear of the text that is checked, or wherever the reader has put it. */

const [GAP, WIDE, NARROW, LOW] = [12, 370, 250, 200];
const CORNERS = [{ top: GAP, right: GAP }, { bottom: GAP, right: GAP }, { bottom: GAP, left: GAP }, { top: GAP, left: GAP }];
const ROOM = `@media screen { html { box-sizing: border-box !important; padding-right: ${WIDE + 2 * GAP}px !important; } }`;

/** @typedef {Partial<Record<"top" | "right" | "bottom" | "left" | "width" | "maxHeight", number>>} Spot */
/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */

export class Placement {
  // The reader has moved or unfolded the panel, and it is left alone.
  isFixed = false;
  #corner = 0;
  #room = new CSSStyleSheet();
  #triedRoom = false;

  /**
   * @param {HTMLElement} panel
   * @param {HTMLElement} handle
   * @param {AbortSignal} signal
   */
  constructor(panel, handle, signal) {
    this.panel = panel;
    handle.addEventListener("pointerdown", (event) => this.#drag(handle, event));
    addEventListener("resize", () => this.isFixed && this.#moveTo(panel.offsetLeft, panel.offsetTop), { signal });
    signal.addEventListener("abort", () => this.giveRoomBack());
  }

  /**
   * Where nothing else is clear, the page is narrowed to make room.
   *
   * @param {() => Box[]} lines Of the text that is checked.
   * @returns {boolean} Whether the panel is clear of them.
   */
  avoid(lines) {
    let spot = clearOf(lines());
    if (!spot && !this.#triedRoom) {
      this.#triedRoom = true;
      this.#room.replaceSync(ROOM);
      if (!document.adoptedStyleSheets.includes(this.#room)) document.adoptedStyleSheets.push(this.#room);
      spot = clearOf(lines());
      if (!spot) this.#room.replaceSync("");
    }
    this.#set(spot ?? CORNERS[0]);
    return Boolean(spot);
  }

  giveRoomBack() {
    this.#room.replaceSync("");
    this.#triedRoom = false;
  }

  toNextCorner() {
    this.isFixed = true;
    this.#set(CORNERS[++this.#corner % CORNERS.length]);
  }

  /**
   * @param {HTMLElement} handle
   * @param {PointerEvent} down
   */
  #drag(handle, down) {
    if (down.button || /** @type {Element} */ (down.target).closest("button")) return;
    const { left, top } = this.panel.getBoundingClientRect();
    down.preventDefault();
    handle.setPointerCapture(down.pointerId);
    handle.onpointermove = ({ clientX, clientY }) => {
      this.isFixed = true;
      this.#moveTo(left + clientX - down.clientX, top + clientY - down.clientY);
    };
    handle.onlostpointercapture = () => (handle.onpointermove = null);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #moveTo(x, y) {
    const top = Math.max(Math.min(y, innerHeight - LOW / 2), 0);
    const left = Math.max(Math.min(x, document.documentElement.clientWidth - this.panel.offsetWidth), 0);
    this.#set({ left, top, maxHeight: innerHeight - top - GAP });
  }

  /** @param {Spot} spot */
  #set(spot) {
    const { style } = this.panel;
    for (const side of /** @type {const} */ (["top", "right", "bottom", "left"])) style[side] = side in spot ? `${spot[side]}px` : "auto";
    style.maxHeight = spot.maxHeight ? `${spot.maxHeight}px` : "";
    style.setProperty("--width", `${spot.width ?? WIDE}px`);
  }
}

/**
 * A margin beside the text stays clear as the page scrolls, so it is better than room above or below.
 *
 * @param {Box[]} lines
 * @returns {Spot | undefined}
 */
function clearOf(lines) {
  /** @type {(boxes: Box[], room: (box: Box) => number) => number} */
  const least = (boxes, room) => boxes.reduce((most, box) => Math.min(most, room(box) - 2 * GAP), Infinity);
  const width = Math.min(document.documentElement.clientWidth || innerWidth, innerWidth);
  const inView = lines.filter(({ top, bottom }) => bottom > 0 && top < innerHeight);
  for (const boxes of [lines, inView]) {
    const [right, left] = [least(boxes, (box) => width - box.right), least(boxes, (box) => box.left)];
    if (right >= NARROW) return { top: GAP, right: GAP, width: Math.min(right, WIDE) };
    if (left >= NARROW) return { top: GAP, left: GAP, width: Math.min(left, WIDE) };
  }
  const [above, below] = [least(inView, (box) => box.top), least(inView, (box) => innerHeight - box.bottom)];
  // More text comes into that room with the next turn of the wheel.
  if (Math.max(above, below) < LOW || inView.length < lines.length / 2) return undefined;
  return above >= below ? { top: GAP, right: GAP, maxHeight: above } : { bottom: GAP, right: GAP, maxHeight: below };
}
