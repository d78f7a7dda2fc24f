/** Crossing into shadow roots and same-origin frames, whose nodes fail `instanceof` and whose boxes are their own. */

/**
 * @param {Node} node
 * @returns {node is Element}
 */
export function isElement(node) {
  return node.nodeType === Node.ELEMENT_NODE;
}

/**
 * @param {Node} node
 * @returns {Element | null}
 */
export function elementOf(node) {
  return isElement(node) ? node : parentOf(node);
}

/**
 * @param {Node} node
 * @returns {Element | null}
 */
export function parentOf(node) {
  const outer = node.parentNode ?? node;
  return outer.nodeType === Node.DOCUMENT_FRAGMENT_NODE ? (/** @type {ShadowRoot} */ (outer).host ?? null) : node.parentElement;
}

/**
 * The body of a frame that this page may read.
 *
 * @param {Element | null} element
 */
export function innerBody(element) {
  return (isFrame(element) && /** @type {HTMLIFrameElement} */ (element).contentDocument?.body) || null;
}

/** @param {Element | null} element */
export function isFrame(element) {
  return element?.localName === "iframe" || element?.localName === "frame";
}

/**
 * Where the viewport of a frame starts in that of the page.
 *
 * @param {Window | null} view
 * @returns {{x: number, y: number}}
 */
export function originOf(view) {
  const frame = view !== window && view?.frameElement;
  if (!frame) return { x: 0, y: 0 };
  const [outer, box, style] = [originOf(frame.ownerDocument.defaultView), frame.getBoundingClientRect(), getComputedStyle(frame)];
  return { x: outer.x + box.x + frame.clientLeft + parseFloat(style.paddingLeft), y: outer.y + box.y + frame.clientTop + parseFloat(style.paddingTop) };
}

/**
 * Whether one node holds another, shadow roots included.
 *
 * @param {Node} outer
 * @param {Node} inner
 */
export function holds(outer, inner) {
  for (let node = /** @type {Node | null} */ (inner); node; node = parentOf(node)) if (outer.contains(node)) return true;
  return false;
}

/** @param {Node} node */
export function blockOf(node) {
  let block = /** @type {Element} */ (elementOf(node));
  for (let outer = parentOf(block); outer && /^(inline|contents)/.test(getComputedStyle(block).display); outer = parentOf(block)) block = outer;
  return block;
}

/** The modal dialog that is in front, which leaves all else on the page inert. */
export function openModal() {
  const shown = [...document.querySelectorAll("dialog:modal, [aria-modal=true]")].filter((each) => each.checkVisibility({ visibilityProperty: true }));
  return shown.findLast((each) => each.matches(":modal:focus-within")) ?? shown.findLast((each) => each.matches(":modal")) ?? shown.at(-1);
}
