// The page as a whole: whose work it shows, where that is kept, and handing it in.

const byId = (id) => document.getElementById(id);
const named = (numbers) => `question${numbers.length > 1 ? "s" : ""} ${listing(numbers)}`;

// A browser may refuse to store anything. The page then says so, and works until it is closed.
function shelfIn(storage) {
  const tried = (action) => {
    try {
      return action(window[storage]);
    } catch {
      byId("unsaved").hidden = false;
      return null;
    }
  };
  return {
    get: (key) => tried((store) => JSON.parse(store.getItem(key))),
    set: (key, value) => tried((store) => store.setItem(key, JSON.stringify(value))),
    remove: (key) => tried((store) => store.removeItem(key)),
  };
}

async function readSet() {
  const bytes = Uint8Array.from(atob(byId("set").textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function startPage(set) {
  // The ID lasts only as long as the tab, so that the next student at a computer is asked for theirs.
  const [shelf, tab, WHO] = [shelfIn("localStorage"), shelfIn("sessionStorage"), "coursekit.student"];
  let [student, questions, downloaded] = [null, [], null];
  const downloadKey = () => `coursekit.downloaded/${set.name}/${idKey(student)}`;
  const answeredQuestions = () => questions.map((question) => question.summary).filter((each) => each.answered);
  const digestOfAnswers = () => digest(JSON.stringify(answeredQuestions().map(({ number, saved }) => [number, saved])));
  const needsDownload = () => Boolean(student) && answeredQuestions().length > 0 && downloaded !== digestOfAnswers();

  // `id` is "" for practice without one, and null until the student has said.
  function turnTo(id) {
    student = id;
    tab.set(WHO, id);
    downloaded = id ? shelf.get(downloadKey()) : null;
    document.body.dataset.student = id === null ? "unknown" : id ? "named" : "unnamed";
    byId("shown-id").textContent = id;
    byId("id").value = byId("sent").textContent = "";
    for (const place of document.querySelectorAll(".work")) place.replaceChildren();
    questions = id === null ? [] : set.questions.map((each) => new Question(set, each, id, shelf, showProgress));
    showProgress();
  }

  function showProgress() {
    const all = questions.map((question) => question.summary);
    for (const tally of document.querySelectorAll("[data-tally]")) {
      const own = all.find(({ number }) => number === Number(tally.dataset.tally));
      tally.textContent = !own?.answered ? "" : own.score !== null && own.outOf ? `${own.score}/${own.outOf}` : own.answered === own.parts ? "answered" : "begun";
    }
    const those = (test, words) => { const found = all.filter(test); return found.length ? words(named(found.map((each) => each.number))) : ""; };
    byId("progress").textContent = [
      `You have answered ${totalOf(all, "answered")} of the ${counted(totalOf(all, "parts"), "part")} on this page.`,
      set.closed ? "" : `Your checked answers earn ${totalOf(all, "score")} of the ${counted(totalOf(all, "outOf"), "mark")} that this page can give.`,
      totalOf(all, "outOf") < set.outOf ? `The whole set is out of ${set.outOf}.` : "",
      those((each) => !set.closed && each.answered && each.score === null, (which) => `You have not checked ${which} since you last typed there.`),
    ].join(" ");
    byId("undownloaded").hidden = !needsDownload();
    byId("amiss").textContent = [
      those((each) => each.unreadable, (which) => `An answer in ${which} is unfinished or cannot be read. It would be handed in as you typed it, and may earn nothing.`),
      those((each) => each.stale, (which) => `Work out ${which} again: there has been a change since you answered.`),
    ].join(" ").trim();
  }

  function download(notebook) {
    const answers = answeredQuestions();
    const { left, kept, replaced } = addAnswers(notebook, set, student, answers);
    const name = `${set.name}-${student.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40)}.ipynb`;
    const file = new Blob([`${JSON.stringify(notebook, null, 1)}\n`], { type: "application/octet-stream" });
    element("a", { href: URL.createObjectURL(file), download: name }).click();
    downloaded = digestOfAnswers();
    shelf.set(downloadKey(), downloaded);
    showProgress();
    const added = answers.map((each) => each.number).filter((number) => ![...left, ...kept].includes(number));
    byId("sent").textContent = `${name} has ${added.length ? `your answers to ${named(added)}` : "no answers"} from this page. `
      + (left.length ? `You have worked on ${named(left)} in the notebook, and that work is left as it was. ` : "")
      + (kept.length ? `The file had newer answers to ${named(kept)}, and those are kept. ` : "")
      + (replaced.length ? `The file's older answers to ${named(replaced)} are replaced. ` : "")
      + "Look for it among your downloads, and hand it in as your lecturer asks.";
  }

  byId("who").onsubmit = (event) => {
    event.preventDefault();
    const id = normalId(byId("id").value);
    if (!id) return;
    turnTo(id);
    byId("whose").focus();
  };
  byId("no-id").onclick = () => { turnTo(""); byId("whose").focus(); };
  for (const change of document.querySelectorAll(".change-id")) change.onclick = () => { turnTo(null); byId("id").focus(); };
  byId("download").onclick = () => download(structuredClone(set.notebook));
  byId("merge").onclick = () => byId("begun").click();
  byId("begun").onchange = async ({ target }) => {
    try {
      download(JSON.parse(await target.files[0].text()));
    } catch (fault) {
      byId("sent").textContent = `${fault instanceof Unreadable ? fault.message : "That file cannot be read as a notebook."} Nothing was added.`;
    }
    target.value = "";
  };
  byId("forget").onclick = () => {
    const loss = needsDownload() ? "You have not downloaded the latest, so they would be lost." : "A file that you have downloaded keeps them.";
    if (!confirm(`Remove your answers to this set from this browser? ${loss}`)) return;
    for (const question of questions) shelf.remove(question.key);
    shelf.remove(downloadKey());
    turnTo(null);
    byId("id").focus();
  };
  addEventListener("beforeunload", (event) => {
    const isUnsaved = !byId("unsaved").hidden;
    if (isUnsaved && needsDownload()) event.preventDefault();
  });
  // The same set may be open in another tab.
  addEventListener("storage", ({ key }) => {
    questions.find((question) => question.key === key)?.load();
    showProgress();
  });
  addEventListener("pageshow", ({ persisted }) => persisted && !isRevising && turnTo(tab.get(WHO)));
  const revised = Number(new URLSearchParams(location.search).get("revise"));
  const isRevising = study && !set.closed && set.questions.some(({ number }) => number === revised);
  if (isRevising) startRevision(revised);
  else turnTo(tab.get(WHO));

  function startRevision(number) {
    turnTo(tab.get(WHO) ?? "");
    const question = questions.find((each) => each.number === number);
    document.body.classList.add("revising");
    byId(`q${number}`).classList.add("revised");
    byId("kind").textContent = "Mixed revision";
    byId("revise").onclick = () => study.revise(idKey(student), question.seed);
    question.revise();
  }
}

// What printed tables would give, for the questions that ask for a p-value.
function startTables(place) {
  const figures = (x) => (Math.abs(x) < 1e-4 ? x.toExponential(3) : x.toPrecision(5)).replace(/^-/, "−");
  const row = (names, result) => {
    const output = element("output");
    const oninput = () => {
      const typed = boxes.map((box) => box.querySelector("input").value);
      try {
        const values = typed.map((text) => numberIn(text, true));
        const words = result(...values);
        output.replaceChildren(...(words.includes("NaN") ? ["That is out of range."] : prose(words)));
      } catch {
        const isTyping = typed.some((text) => /^[-−+.,\s]*$|[e/^-]$/i.test(text));
        output.replaceChildren(isTyping ? "" : "Give plain numbers, such as 0.05 for 5%.");
      }
    };
    const boxes = names.map((name) => numberBox(name, name, "", oninput));
    return element("div", {}, element("div", { className: "boxes" }, boxes), output);
  };
  place.append(
    row(["z"], (z) => `Normal area to the left, Φ(z): ${figures(ndtr(z))}. To the right, \`norm.sf\`: ${figures(ndtr(-z))}.`),
    row(["χ² statistic", "df"], (x, df) => `Area to the right, \`chi2.sf\`: ${figures(chdtrc(df, x))}.`),
    row(["Area to the right", "df"], (area, df) => `Critical value of χ²: ${figures(chdtri(df, area))}. Of z: ${figures(-ndtri(area))}.`),
  );
}

addEventListener("DOMContentLoaded", async () => {
  if (isTooOld) return;
  if (typeof Study !== "undefined" && typeof OUTLINE !== "undefined") study = Study;
  document.querySelectorAll(".tables").forEach(startTables);
  for (const line of document.querySelectorAll(".need")) line.append(...(study?.needOf(line.dataset.seed) ?? []));
  startPage(await readSet());
});
