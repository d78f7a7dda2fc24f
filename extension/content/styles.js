/** The marks' style sheet for frames and shadow roots, which the one that the background adds to the page does not reach. */

/** @import {Mark} from "../shared/marks.js" */

const styled = new WeakSet();

/**
 * An adopted sheet is no node, so the page's DOM stays as it is.
 *
 * @param {Mark[]} marks
 * @param {string} css
 */
export function styleMarks(marks, css) {
  for (const { startContainer } of marks.flatMap(({ ranges }) => ranges)) {
    const root = /** @type {(Document | ShadowRoot) & {wrappedJSObject?: Document}} */ (startContainer.getRootNode());
    const view = startContainer.ownerDocument?.defaultView;
    if (root === document || styled.has(root) || !view) continue;
    styled.add(root);
    const sheet = new view.CSSStyleSheet();
    sheet.replaceSync(css);
    // Firefox lets a content script change this list only through the page's own view of it.
    (root.wrappedJSObject ?? root).adoptedStyleSheets.push(sheet);
  }
}
