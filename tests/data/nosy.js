/** Runs in the extension's own page. It sends a content script to look for the token, another site's check and a quote. */
async (address, id, elsewhere) => {
  const tab = (await chrome.tabs.query({})).find(({ url }) => url === address);
  const [{ result }] = await chrome.scripting.executeScript({ target: { tabId: tab.id }, func: pry, args: [id, elsewhere] });
  return JSON.stringify(result);

  async function pry(id, elsewhere) {
    const tried = (look) => Promise.resolve().then(look).catch(() => null);
    const stored = [
      ...["local", "session", "sync"].map((area) => tried(() => chrome.storage[area].get(null))),
      tried(() => indexedDB.databases()),
      tried(() => chrome.runtime.sendMessage({ server: { port: 1 } })),
    ];
    const port = chrome.runtime.connect({ name: "checks" });
    const ask = (order) =>
      new Promise((resolve) => {
        port.onMessage.addListener((reply) => ["done", "error", "saved"].includes(reply.type) && resolve(reply));
        port.postMessage({ v: 1, id, key: "1", ...order });
      });
    const replies = [];
    for (const order of [
      { type: "cancel" },
      { type: "resume" },
      { type: "rule", finding: "true" },
      { type: "deepen" },
      { type: "answer", answer: "Ada" },
      { type: "recheck", id: "e".repeat(12), of: id },
      { type: "restore", url: elsewhere },
      { type: "restore", url: location.href },
      { type: "check", id: "d".repeat(12), text: "The Orne dam opened in 1987." },
    ]) replies.push(await ask(order));
    return { stored: await Promise.all(stored), replies };
  }
};
