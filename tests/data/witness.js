// Lets a test follow a page from outside the browser: it highlights the article, and puts its marks in the title.

addEventListener("load", () => getSelection().selectAllChildren(document.querySelector("article")));
setInterval(() => {
  const marks = [...CSS.highlights].filter(([name]) => name !== "askance-span").map(([name, ranges]) => `${name.slice("askance-".length)}:${ranges.size}`);
  document.title = `marks ${marks.sort().join(" ")};`;
}, 100);
