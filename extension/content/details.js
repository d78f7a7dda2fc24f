/** What the page says about itself, which can settle "now" and "I" without asking the reader. */

/** @import {Details} from "../shared/protocol.js" */

const MAX_LENGTH = 300;

/** @returns {Details} */
export function pageDetails() {
  const date = meta('[property="article:published_time"], [itemprop="datePublished"], [name="date"]');
  return {
    title: document.title.slice(0, MAX_LENGTH),
    url: location.protocol === "data:" ? undefined : location.href.slice(0, 2000),
    date: date?.replace(/^(\d{4}-\d\d-\d\d)T.*/, "$1"),
    author: meta('[name="author"]'),
  };
}

/** @param {string} selector */
function meta(selector) {
  return document.querySelector(`meta:is(${selector})`)?.getAttribute("content")?.slice(0, MAX_LENGTH);
}
