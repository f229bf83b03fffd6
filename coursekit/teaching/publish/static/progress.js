// The front page's account of one student's work on the practice pages.

(() => {
  const { element, link } = Study;
  const byId = (id) => document.getElementById(id);
  const WHO = "coursekit.student"; // as in practice/page.js: it lasts only as long as the tab
  const MOST_MISTAKES = 5;
  // From disk, Firefox gives each file its own storage, so this page would find no work done.
  if (location.protocol === "file:" && navigator.userAgent.includes("Firefox/")) {
    byId("who").hidden = byId("standing").hidden = byId("change-id").hidden = true;
    byId("progress").hidden = byId("apart").hidden = !OUTLINE.sets.length;
    byId("revise").hidden = !Study.toRevise("").length;
    byId("revise").onclick = () => Study.revise("");
    return;
  }
  const opened = new Set();
  const student = () => JSON.parse(sessionStorage.getItem(WHO));
  const tally = (questions) => `${questions.filter((each) => each.isDone).length} of ${questions.length}`;

  function workOn(set, all) {
    const questions = all.filter((question) => question.set === set);
    const left = questions.filter((question) => !question.isDone);
    const time = Math.max(0, ...questions.flatMap(({ results }) => results.map((result) => result.time)));
    const isBegun = questions.some(({ results }) => results.length);
    const nextCore = left.find((question) => question.isCore);
    return { set, time, isBegun, nextCore, nextFurther: left.find((question) => !question.isCore), isFinished: isBegun && !nextCore };
  }

  // The first unfinished set, counting on from the one that was last worked in.
  function nextStep(sets) {
    const last = sets.findIndex(({ time }) => time === Math.max(...sets.map((each) => each.time)));
    const inTurn = [...sets.slice(last), ...sets.slice(0, last)];
    const toQuestion = ({ set, number }) => [link(`${set.href}#q${number}`, `question ${number} of ${set.title}`), "."];
    const work = inTurn.find(({ nextCore }) => nextCore);
    const further = inTurn.find(({ nextFurther }) => nextFurther);
    if (!work) return further ? ["Go further, with ", toQuestion(further.nextFurther)] : ["Every question here is done. Keep it fresh with mixed revision."];
    if (work.isBegun) return ["Go on with ", toQuestion(work.nextCore)];
    const lesson = OUTLINE.lessons[work.set.lesson];
    const isRead = sets.some(({ set, isBegun }) => isBegun && set.lesson === work.set.lesson);
    if (!lesson || isRead) return ["Begin ", link(work.set.href, work.set.title), "."];
    return ["Read the core of ", link(lesson.href, lesson.title), ", and then do ", link(work.set.href, "its practice"), "."];
  }

  function repeated(all) {
    const found = new Map();
    for (const [name, title] of all.flatMap(({ results }) => results.flatMap(({ mistakes }) => Object.entries(mistakes)))) {
      found.set(name, { name, title, count: 1 + (found.get(name)?.count ?? 0) });
    }
    const often = [...found.values()].filter(({ count }) => count > 1).sort((a, b) => b.count - a.count);
    return often.slice(0, MOST_MISTAKES).map(({ name, title, count }) => element("li", {}, `${title}, ${count} times.`, Study.helpWith(name)));
  }

  function showOnCards(all, sets) {
    for (const line of document.querySelectorAll("[data-progress]")) {
      const own = ({ set }) => set.lesson === line.dataset.progress;
      const [core, further] = [true, false].map((isCore) => all.filter((each) => own(each) && each.isCore === isCore));
      const isFinished = core.every((each) => each.isDone);
      line.hidden = !sets.some((work) => own(work) && work.isBegun);
      line.classList.toggle("finished", isFinished);
      line.textContent = [isFinished ? "✓ Core practice finished" : `Core: ${tally(core)}`, further.length && `Further: ${tally(further)}`].filter(Boolean).join(" · ");
    }
  }

  // Answers that release 0.2 saved have no results. Only a set's page can mark them, so it is opened out of sight.
  function markEarlierAnswers(all) {
    for (const { set } of all.filter((question) => question.isUnmarked)) {
      if (!opened.has(set)) document.body.append(element("iframe", { src: set.href, hidden: true, onload: show }));
      opened.add(set);
    }
  }

  function show() {
    const id = student();
    const all = id === null ? [] : Study.questionsOf(idKey(id));
    const sets = OUTLINE.sets.map((set) => workOn(set, all));
    byId("progress").hidden = !sets.length;
    byId("who").hidden = id !== null;
    byId("standing").hidden = byId("change-id").hidden = id === null;
    byId("revise").hidden = !Study.toRevise(idKey(id ?? "")).length;
    showOnCards(all, sets);
    if (id === null) return;
    const finished = sets.filter((work) => work.isFinished).length;
    byId("finished").textContent = `Practice pages finished in this browser, with ${id ? `the ID ${id}` : "no ID"}: ${finished} of ${sets.length}.`;
    byId("next").replaceChildren(element("span", {}, nextStep(sets)));
    byId("repeated").replaceChildren(...repeated(all));
    byId("repeats").hidden = !byId("repeated").children.length;
    markEarlierAnswers(all);
  }

  function turnTo(id) {
    if (id === null) sessionStorage.removeItem(WHO);
    else sessionStorage.setItem(WHO, JSON.stringify(id));
    opened.clear();
    byId("id").value = "";
    show();
    byId(id === null ? "id" : "finished").focus();
  }

  byId("who").onsubmit = (event) => {
    event.preventDefault();
    turnTo(normalId(byId("id").value));
  };
  byId("change-id").onclick = () => turnTo(null);
  byId("revise").onclick = () => Study.revise(idKey(student() ?? ""));
  addEventListener("storage", show);
  addEventListener("pageshow", show);
})();
