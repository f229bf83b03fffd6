// Searches the lessons and the glossary with lunr, which builds its index as the page opens.

(() => {
  const { element, link } = Study;
  const box = document.getElementById("query");
  const [MOST_RESULTS, BEFORE, AFTER] = [30, 60, 160];
  const terms = OUTLINE.glossary.map(({ term, meaning, href }) => ({ heading: term, text: meaning, href, place: "Glossary" }));
  const entries = [...terms, ...PASSAGES];

  lunr.tokenizer.separator = /[^\p{L}\p{N}_]+/u;
  const index = lunr(function () {
    this.pipeline.remove(lunr.trimmer); // It takes a Greek letter for punctuation.
    this.searchPipeline.before(lunr.stemmer, lunr.stopWordFilter);
    this.metadataWhitelist = ["position"];
    this.field("heading", { boost: 4 });
    this.field("text");
    entries.forEach((entry, id) => this.add({ ...entry, id }, { boost: id < terms.length ? 2 : 1 }));
  });

  // Entries with all the words. A word that is nowhere may be unfinished, or misspelt.
  function find(typed) {
    const words = lunr.tokenizer(typed).filter(lunr.stopWordFilter).map(String);
    const presence = lunr.Query.presence.REQUIRED;
    const ways = [{}, { usePipeline: false, wildcard: lunr.Query.wildcard.TRAILING }, { editDistance: 1 }];
    const search = (clauses) => index.query((query) => clauses.forEach(([word, way]) => query.term(word, { ...way, presence })));
    const clauses = words.map((word) => [word, ways.find((way) => search([[word, way]]).length) ?? {}]);
    return words.length ? search(clauses) : [];
  }

  function excerpt(text, matchData) {
    const places = Object.values(matchData.metadata).flatMap((fields) => fields.text?.position ?? []).sort((a, b) => a[0] - b[0]);
    const first = places[0]?.[0] ?? 0;
    let at = first > BEFORE ? text.indexOf(" ", first - BEFORE) + 1 : 0;
    const end = text.indexOf(" ", first + AFTER) + 1 || text.length;
    const pieces = [at > 0 && "… "];
    for (const [start, length] of places) {
      if (start < at || start >= end) continue;
      pieces.push(text.slice(at, start), element("mark", {}, text.slice(start, start + length)));
      at = start + length;
    }
    return [pieces, text.slice(at, end), end < text.length && "…"];
  }

  function show() {
    const found = find(box.value);
    const items = found.slice(0, MOST_RESULTS).map(({ ref, matchData }) => {
      const { heading, text, href, place } = entries[ref];
      return element("li", {}, link(href, heading), element("small", {}, place), element("p", {}, excerpt(text, matchData)));
    });
    document.getElementById("results").replaceChildren(...items);
    const count = found.length > MOST_RESULTS ? `The best ${MOST_RESULTS} of ${found.length} places.` : `${found.length} place${found.length > 1 ? "s" : ""}.`;
    document.getElementById("count").textContent = !box.value.trim() ? "" : found.length ? count : "Nothing has all of those words.";
    history.replaceState(null, "", `?${new URLSearchParams({ q: box.value })}`);
  }

  box.value = new URLSearchParams(location.search).get("q") ?? "";
  box.oninput = show;
  box.form.onsubmit = (event) => {
    event.preventDefault();
    box.blur(); // which puts a phone's keyboard away
  };
  show();
})();
