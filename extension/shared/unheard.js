/** The orders of a check that Askance is not yet known to have carried out. They are sent again until it has. */

import { draftName, drafts } from "./drafts.js";

/** @import {Message, Order} from "./protocol.js" */

/**
 * @param {Order[]} unheard
 * @param {Order} order It takes the place of an earlier one from the same form.
 */
export function withOrder(unheard, order) {
  return [...unheard.filter((other) => draftName(other) !== draftName(order)), order];
}

/**
 * Any reply shows that an order was heard, but a ruling counts only once its claim carries it.
 *
 * @param {Order[]} unheard
 * @param {Message} message
 */
export function stillUnheard(unheard, message) {
  // Sending a refused order again would not help. Its draft stays.
  if (message.type === "error") return message.code === "bad_input" ? unheard.slice(1) : unheard;
  const claims = message.type === "claims" ? message.claims : "claim" in message ? [message.claim] : [];
  const left = unheard.filter((order) => {
    if (order.type !== "rule") return false;
    const claim = claims.find(({ key }) => key === order.key);
    return !claim || (claim.ruling?.finding ?? null) !== order.finding || (claim.ruling?.note ?? order.note) !== order.note;
  });
  for (const order of unheard) if (!left.includes(order)) drafts.delete(draftName(order));
  return left;
}

/** @param {Order[]} unheard */
export function unsaved(unheard) {
  const count = unheard.filter(({ type }) => type === "rule").length;
  return count ? `${count === 1 ? "Your ruling is" : `${count} rulings are`} not saved yet.` : "";
}
