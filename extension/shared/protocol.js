/** The socket's messages, and the state of a check that they add up to. Offsets count UTF-16 units. */

export const VERSION = 1;
// The least revision of that version that knows every message and field here.
export const REVISION = 5;
export const MAX_TEXT = 100_000;
export const MAX_SOURCE_TEXT = 1_000_000;

/**
 * @typedef {{source: string | null, doubtful: boolean}} Evidence
 * @typedef {{url: string, text: string, at: number, note?: string}} Link
 * @typedef {{text: string, title?: string, url?: string, date?: string, alias?: string}} Source
 * @typedef {{start: number, end: number, author?: string, date?: string, prompt?: string, continues?: boolean}} Segment
 * @typedef {{meant: string | null, origin: string | null, answer: string | null}} Gap
 * @typedef {{finding: "true" | "false" | "unsure", headline: string, note: string, accepted: boolean}} Ruling
 * @typedef {{id: string, checked_at: string, text: string, url: string | null, headline: string, ruling: Ruling | null}} Earlier
 *
 * @typedef {{headline: string, note: string}} ShownRuling
 * @typedef {{check_id: string, lead: string, detail: string, then: string, ruling: ShownRuling | null}} Reminder
 * @typedef {{gap: string, text: string, candidates: string[]}} Form
 * @typedef {{exchange: string | null, note: string | null, action: string, form: Form, is_assumed: boolean}} SettledGap
 * @typedef {{kind: "supports" | "contradicts" | "related" | "review", lead: string, quotes: {text: string, labelled: string | null}[],
 *   title: string, details: string[], link: string | null, in_library: boolean}} Citation
 * @typedef {{probes: {text: string, answers: {text: string, tag: string}[]}[], scores: string[], is_open: boolean}} Questioning
 *
 * @typedef {object} Card What the reader is shown of a claim. The server's `presentation/card.py` builds and words it.
 * @property {string} headline
 * @property {string | null} problem
 * @property {{text: string, kind: string | null}[]} pieces
 * @property {number | null} doubt The step of the model's doubt, from 0 to 3.
 * @property {string[]} corrections
 * @property {ShownRuling | null} ruling
 * @property {string[]} lapsed
 * @property {{chance: string, basis: string} | null} rating
 * @property {string | null} caution
 * @property {Reminder | null} earlier
 * @property {string | null} as_written
 * @property {SettledGap[]} gaps
 * @property {Form | null} question
 * @property {string[]} notes
 * @property {Citation[]} citations
 * @property {{state: string, detail: string}[]} outages
 * @property {string | null} searched
 * @property {string | null} unsourced
 * @property {{text: string, link: string} | null} lookup
 * @property {{sends: string | null, cited: string[]} | null} next_steps
 * @property {Questioning | null} questioning
 *
 * @typedef {object} Claim The fields that the extension reads.
 * @property {string} key
 * @property {string} text
 * @property {number} start
 * @property {number} end
 * @property {number} sentence
 * @property {string | null} verdict
 * @property {string} mark Which style draws the claim.
 * @property {string} headline
 * @property {number | null} p_true
 * @property {"sources" | "model" | null} basis
 * @property {"standard" | "deep" | null} probed
 * @property {Evidence[]} evidence
 * @property {string[]} reasons
 * @property {{label: string, url: string | null, problem: string | null}[]} cited
 * @property {Gap[]} gaps
 * @property {{start: number, end: number, correction: string | null}[]} spans
 * @property {{start: number, end: number}[]} doubts The words that the model's doubt lies on.
 * @property {Card} card
 * @property {Ruling} [ruling]
 * @property {Earlier} [earlier]
 * @property {boolean} [deepening]
 * @property {boolean} [unreached]
 *
 * @typedef {{id: string, checked_at: string, text: string, before: string, after: string, title: string | null,
 *   url: string | null, whole_page: boolean, unmarked: boolean, citations: boolean, draft?: boolean, left_out: string[], follows: {id: string, key: string | null} | null,
 *   as_written: string | null, running: boolean, stopped: string | null, claims: Claim[]}} Saved
 *
 * @typedef {{title?: string, url?: string, date?: string, author?: string, before?: string, after?: string,
 *   caption?: string, speaker?: string, depth?: string, prompt?: string, samples?: string[], links?: Link[],
 *   whole_page?: boolean, unmarked?: boolean, citations?: boolean, segments?: Segment[], on_screen?: number, left_out?: string[],
 *   sources?: Source[]}} Details
 * @typedef {{v: number, id: string, private?: boolean} & (({type: "check", text: string} & Details)
 *   | {type: "answer", key: string, answer: string, gap?: string} | {type: "cancel" | "resume" | "continue" | "deepen" | "look_up", key?: string}
 *   | {type: "recheck", of: string, key?: string, text?: string, confirm?: boolean} | {type: "restore", url: string}
 *   | {type: "supply" | "add" | "hold", sources?: Source[], selection?: boolean} | {type: "release", at: number}
 *   | {type: "await-source", alias?: string}
 *   | {type: "rule", key: string, finding: string | null, note: string, accept?: boolean})} Order
 *   The extension's background takes `hold`, `release` and `await-source` itself, and sends `held`.
 * @typedef {{id: string} & ({type: "status", text: string} | {type: "claims", text: string, claims: Claim[]}
 *   | {type: "question" | "finding", claim: Claim} | {type: "done", notice: string | null, saved?: boolean}
 *   | {type: "error", code: string, text: string} | {type: "saved", checks: Saved[]}
 *   | {type: "replaced", key: string, claims: Claim[]} | {type: "held", titles: string[]})} Message
 *
 * @typedef {object} State
 * @property {string} text
 * @property {Claim[]} claims
 * @property {boolean} busy
 * @property {string} status
 * @property {string | null} error The error's code; `status` then holds its sentence.
 */

/** @type {State} */
export const STARTING = { text: "", claims: [], busy: true, status: "Checking…", error: null };

export const orders = {
  /** @type {(text: string, details: Details) => Order} */
  check: (text, details) => ({ v: VERSION, type: "check", id: randomHex(6), text, ...details }),
  /** @type {(id: string, key: string, answer: string, gap?: string) => Order} */
  answer: (id, key, answer, gap) => ({ v: VERSION, type: "answer", id, key, answer, ...(gap && { gap }) }),
  /** @type {(id: string, key?: string) => Order} */
  cancel: (id, key) => ({ v: VERSION, type: "cancel", id, ...(key && { key }) }),
  /** @type {(of: string, reworded?: {key: string, text: string}, confirm?: boolean) => Order} */
  recheck: (of, reworded, confirm) => ({ v: VERSION, type: "recheck", id: randomHex(6), of, ...(confirm && { confirm }), ...(reworded && { key: reworded.key, text: reworded.text }) }),
  /** @type {(id: string, key: string) => Order} */
  deepen: (id, key) => ({ v: VERSION, type: "deepen", id, key }),
  /** @type {(id: string, key: string, finding: string | null, note: string, accept?: boolean) => Order} */
  rule: (id, key, finding, note, accept) => ({ v: VERSION, type: "rule", id, key, finding, note, ...(accept && { accept }) }),
  /** @type {(id: string, key: string) => Order} */
  lookUp: (id, key) => ({ v: VERSION, type: "look_up", id, key }),
  /** @type {(id: string, sources?: Source[]) => Order} Without any, the background gives it the tabs that it holds. */
  supply: (id, sources) => ({ v: VERSION, type: "supply", id, sources }),
  /** @type {(type: "hold" | "add", source: Source, selection: boolean) => Order} */
  handOver: (type, source, selection) => ({ v: VERSION, type, id: randomHex(6), sources: [source], selection }),
  /** @type {(at: number) => Order} */
  release: (at) => ({ v: VERSION, type: "release", id: randomHex(6), at }),
  /** @type {(id: string, alias?: string) => Order} */
  awaitSource: (id, alias) => ({ v: VERSION, type: "await-source", id, alias }),
  /** @type {(url: string) => Order} */
  restore: (url) => ({ v: VERSION, type: "restore", id: randomHex(6), url }),
  /** @type {(id: string) => Order} */
  resume: (id) => ({ v: VERSION, type: "resume", id }),
  /** @type {(id: string) => Order} */
  goOn: (id) => ({ v: VERSION, type: "continue", id }),
};

/**
 * @param {State} state
 * @param {Message} message
 * @returns {State}
 */
export function reduce(state, message) {
  const running = { ...state, busy: true, error: null, status: state.busy ? state.status : STARTING.status };
  switch (message.type) {
    case "status":
      return { ...running, status: `${message.text} ${waiting(state.claims)}`.trim() };
    case "claims":
      return { ...running, text: message.text, claims: message.claims };
    case "replaced": {
      /** @param {Claim} claim */
      const isOld = (claim) => claim.key === message.key || String(claim.sentence) === message.key;
      const [first, last] = [state.claims.findIndex(isOld), state.claims.findLastIndex(isOld)];
      return first < 0 ? running : { ...running, claims: state.claims.toSpliced(first, last - first + 1, ...message.claims) };
    }
    case "question":
    case "finding":
      return { ...running, claims: state.claims.map((old) => (old.key === message.claim.key ? message.claim : old)) };
    case "done":
      return { ...running, busy: false, status: message.notice ?? summary(state.claims, message.saved ?? true) };
    case "error":
      return { ...state, busy: false, status: message.text, error: message.code };
    default:
      return state;
  }
}

/** @param {number} bytes */
export function randomHex(bytes) {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {Claim[]} claims */
function waiting(claims) {
  const asking = claims.filter((claim) => claim.verdict === "needs_context").length;
  return asking ? `${asking} waiting for your answer.` : "";
}

/**
 * @param {Claim[]} claims
 * @param {boolean} saved
 */
function summary(claims, saved) {
  const count = claims.filter((claim) => claim.verdict !== "not_checkable" && !claim.reasons.includes("uncited")).length;
  const total = `${count || "No"} claim${count === 1 ? "" : "s"}`;
  return waiting(claims) ? `${total}; ${waiting(claims)}` : `${total}, ${saved ? "saved to your history" : "not saved"}.`;
}
