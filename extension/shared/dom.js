/**
 * Build an element. Strings become text nodes, so nothing from a page, a source or a model is ever parsed as HTML.
 *
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string | null | false)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== null && child !== false));
  return made;
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no ${kind.name} #${id}`);
  return found;
}

/**
 * Setting the same text again would make a screen reader say it again, and end a selection in it.
 *
 * @param {Element} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * What has the focus, if it is in `holder`.
 *
 * @param {Element} holder
 */
export function focused(holder) {
  const active = /** @type {Document | ShadowRoot} */ (holder.getRootNode()).activeElement;
  return active && holder.contains(active) ? active : null;
}

/**
 * Only such an address ever becomes a link.
 *
 * @param {string | null | undefined} url
 * @returns {url is string}
 */
export function isWeb(url) {
  return /^https?:\/\//i.test(url ?? "");
}

/** @param {string} moment */
export function day(moment) {
  return new Date(moment).toLocaleDateString([], { dateStyle: "medium" });
}

/**
 * Many calls in a row make one run, shortly after.
 *
 * @param {() => void} run
 */
export function coalesced(run) {
  let due = false;
  return () => {
    if (due) return;
    due = true;
    setTimeout(() => {
      due = false;
      run();
    }, 16);
  };
}

/**
 * Within the card's own panel or popup. `scrollIntoView` would move the page behind it too.
 *
 * @param {Element} part
 */
export function scrollToShow(part) {
  requestAnimationFrame(() => {
    const holder = part.closest(".surface");
    const below = part.getBoundingClientRect().bottom + 12 - (holder?.getBoundingClientRect().bottom ?? innerHeight);
    if (below > 0) (holder ?? window).scrollBy(0, below);
  });
}

/** @param {(Node | string)[]} parts */
export function note(...parts) {
  return element("p", { className: "note" }, ...parts);
}

/**
 * @param {() => void} run Called when the reader comes back from another tab or window.
 * @param {AbortSignal} [signal]
 */
export function onReturn(run, signal) {
  const once = coalesced(() => document.hidden || run());
  addEventListener("focus", once, { signal });
  document.addEventListener("visibilitychange", once, { signal });
}
