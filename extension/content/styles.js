/** Style sheets that are adopted: they add no node to the page, and its content security policy lets them by. */

/** @import {Mark} from "../shared/marks.js" */

const styled = new WeakSet();

/**
 * @param {Document | ShadowRoot} root
 * @param {string} css
 */
export function adopt(root, css) {
  const view = (root.ownerDocument ?? /** @type {Document} */ (root)).defaultView;
  if (styled.has(root) || !view) return;
  styled.add(root);
  const sheet = new view.CSSStyleSheet();
  sheet.replaceSync(css);
  root.adoptedStyleSheets.push(sheet);
}

/**
 * For frames and shadow roots, which the sheet that the background adds to the page does not reach.
 *
 * @param {Mark[]} marks
 * @param {string} css
 */
export function styleMarks(marks, css) {
  for (const { startContainer } of marks.flatMap(({ ranges }) => ranges)) {
    const root = /** @type {Document | ShadowRoot} */ (startContainer.getRootNode());
    if (root !== document && startContainer.isConnected) adopt(root, css);
  }
}
