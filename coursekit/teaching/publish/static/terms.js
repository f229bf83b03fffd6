// Links a lesson's first use of each term to the glossary.

(() => {
  // These have an everyday sense too, so they are linked only where the lesson sets them in bold or italics.
  const EVERYDAY = ["event", "factor", "information", "precision", "score"];
  const NOT_PROSE = "a, code, pre, summary, h1, h2, h3, h4, table, .maths, .explorer, .output";
  const unlinked = new Map(OUTLINE.glossary.map((entry) => [entry.term.toLowerCase(), entry]));
  if (!unlinked.size) return;
  const longestFirst = [...unlinked.keys()].sort((a, b) => b.length - a.length);
  const escaped = longestFirst.map((term) => term.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  const anyTerm = new RegExp(`(?<![\\p{L}-])(${escaped.join("|")})s?(?![\\p{L}-])`, "giu");

  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode;
    if (!text.parentElement.closest("p, li") || text.parentElement.closest(NOT_PROSE)) continue;
    const isSetApart = (found) => text.parentElement.matches("strong, em") && found[0] === text.data;
    const isNew = (found) => unlinked.has(found[1].toLowerCase()) && (!EVERYDAY.includes(found[1].toLowerCase()) || isSetApart(found));
    const found = [...text.data.matchAll(anyTerm)].find(isNew);
    if (!found) continue;
    const { href, meaning } = unlinked.get(found[1].toLowerCase());
    unlinked.delete(found[1].toLowerCase());
    const words = text.splitText(found.index);
    words.splitText(found[0].length);
    words.replaceWith(Object.assign(Study.link(href, found[0]), { className: "term", title: meaning }));
  }
})();
