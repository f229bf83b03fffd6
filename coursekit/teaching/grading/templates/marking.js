const $ = (selector, within = document) => within.querySelector(selector);
const data = JSON.parse($("#data").textContent);

{% include "edits.js" %}


{% include "cards.js" %}


// The page: one section at a time, which is a part of a question, the files, or the students.

function partsOf(set) {
  return set.questions.flatMap(({ title, text, parts }, index) =>
    parts.map((about, place) => {
      const part = { ...about, set: set.name, number: index + 1, place, text, all: parts, Card: AnswerCard };
      part.subjects = set.handIns.map((handIn) => new Answer(part, handIn));
      part.key = `${set.name}/${part.number}/${part.name}`;
      part.label = `${data.sets.length > 1 ? `${set.name} · ` : ""}${part.number}. ${title} · ${part.name}`;
      return part;
    }),
  );
}

function casesFor(key, label, wanted) {
  const cases = data.cases.filter(wanted).map((each) => new Case(each));
  const rank = (each) => (each.doubt ? 0 : each.decisions.length ? 1 : 2);
  return cases.length ? [{ key, label, subjects: cases.sort((a, b) => rank(a) - rank(b)), Card: CaseCard }] : [];
}

const students = data.cases.filter((each) => !each.file).map((each) => each.student);
const sections = [
  ...casesFor("files", "Files: whose they are, and which count", (each) => each.file),
  ...data.sets.flatMap(partsOf),
  ...casesFor("students", "Students: lateness, extensions and excusals", (each) => !each.file),
];
const codes = new Set(sections.flatMap((each) => each.subjects.map((subject) => subject.code)));
const edits = new Edits(new Set([...codes].map((code) => code.split("-")[1])), new Set(data.merged));
let section, current;
let cards = [];
let lastSave = "";
let outdated = false;

// As Map.groupBy, which Safari lacked until 17.4.
function grouped(items, keyOf) {
  const groups = new Map(items.map((item) => [keyOf(item), []]));
  for (const item of items) groups.get(keyOf(item)).push(item);
  return groups;
}

function showSection(chosen, at) {
  section = chosen;
  $("#part").selectedIndex = sections.indexOf(section);
  for (const key of ["files", "students"]) $(`#on-${key}`).hidden = section.key !== key;
  for (const each of document.querySelectorAll(".for-answers")) each.hidden = section.Card !== AnswerCard;
  $("#worked").open = !section.byHand;
  const sought = $("#find").value.trim().toLowerCase();
  const wanted = {
    all: () => true,
    open: (subject) => subject.open,
    short: (subject) => subject.isShort,
    decided: (subject) => subject.isDecided,
  }[$("#show").value];
  const shown = section.subjects.filter((subject) => wanted(subject) && subject.words.toLowerCase().includes(sought));
  const sameWords = grouped(shown, (subject) => subject.content);
  const alike = grouped(shown, (subject) => subject.likeness);
  cards = [...alike.values()].map((subjects) => new section.Card(subjects, sameWords.get(subjects[0].content)));
  current = undefined;
  $("#answers").replaceChildren(...(cards.length ? cards.map((card) => card.node) : [element("p", "Nothing fits.")]));
  const first = cards.find((card) => card.subjects.some((subject) => subject.code === at)) ?? cards.find((card) => card.first.open) ?? cards[0];
  if (first) select(first);
  showProgress();
}

function select(card) {
  if (card === current) return;
  current?.node.classList.remove("current");
  card.node.classList.add("current");
  current = card;
  history.replaceState(null, "", `#${encodeURIComponent(section.key)}&${card.first.code}`);
  if (card instanceof AnswerCard) showGuide(card.first);
}

// Put this student's numbers beside their answer, unless they may have had others.
function showGuide({ guide, question, handIn }) {
  const { shown, working } = data.variants[question.variant];
  const pieces = { asks: guide.asks, model: guide.model, shown, working, text: section.text };
  for (const [name, place] of Object.entries(pieces)) $(`#${name}`).innerHTML = question.stale ? "" : data.html[place];
  if (guide.plot && !question.stale) $("#model").prepend(Object.assign(new Image(), { src: guide.plot, alt: "The model plot" }));
  $("#stale").hidden = !question.stale;
  $("#stated").hidden = !$("#text").innerHTML;
  $("#worked").hidden = !$("#working").textContent;
  $("#whose").textContent = `${handIn.student || "no ID"}${section.byHand ? ": a model answer, and their numbers" : ""}`;

  // Each keeps its number while the page is open, so that the fingers can learn it.
  const used = new Set(section.subjects.map((each) => each.decision.comment.trim()).filter(Boolean));
  section.comments = [...new Set([...(section.comments ?? []), ...used])].filter((each) => used.has(each));
  $("#comments").hidden = !used.size;
  $("#comments ol").replaceChildren(
    ...section.comments.slice(0, 30).map((comment) => {
      const item = element("li", "");
      item.append(element("button", comment, () => reuse(comment)));
      return item;
    }),
  );
}

function reuse(comment) {
  const box = $(".remark", current.node);
  box.value = `${box.value.trim()} ${comment}`.trim();
  current.changed(box);
}

function go(card) {
  if (!card) return;
  const box = $(".start", card.node);
  box.focus({ preventScroll: true });
  box.select?.();
  // A long answer is read from its top.
  card.node.scrollIntoView({ block: card.node.offsetHeight > $("#answers").clientHeight ? "start" : "nearest" });
}

function step(by) {
  if (!current.fault) go(cards[cards.indexOf(current) + by] ?? current);
}

// A list, from just after one of its items, and round again.
function after(list, item) {
  const place = list.indexOf(item) + 1;
  return [...list.slice(place), ...list.slice(0, place)];
}

function nextToDo() {
  const here = after(cards, current).find((card) => card.first.open);
  if (here) return go(here);
  const next = after(sections, section).find(countLeft);
  if (!next) return;
  $("#find").value = "";
  if ($("#show").value !== "open") $("#show").value = "all";
  turnTo(next);
}

function turnTo(chosen, at) {
  if (!chosen) return;
  showSection(chosen, at);
  go(current);
}

function countLeft(each) {
  each.left = each.subjects.filter((subject) => subject.open).length;
  const finished = each.Card === AnswerCard && !each.byHand ? "automatic" : "done";
  each.option.textContent = `${each.label} (${each.left ? `${each.left} to do` : finished})`;
  return each.left;
}

function decided() {
  lastSave = "";
  showProgress();
}

function showProgress() {
  countLeft(section);
  const left = sections.reduce((sum, each) => sum + each.left, 0);
  const lines = [left ? `To do: ${section.left} here, ${left} in all.` : "Nothing is left to do."];
  const then = `Put it in the folder that holds this page, and run: ${data.command}`;
  if (outdated) lines.push("The class has been graded again: reload this page.");
  if (edits.fragile) lines.push("This browser is not storing your marks. Save before you leave.");
  if (lastSave) lines.push(`Downloaded ${lastSave}. ${then}`);
  else if (edits.unsaved) lines.push(`Decisions not yet saved to a file: ${edits.unsaved}.`);
  else if (edits.byCode.size) lines.push(`Your saved file is not in the marks yet. ${then}`);
  $("#progress").textContent = lines.join(" ");
  $("#progress").classList.toggle("urgent", edits.fragile || outdated);
  $("#save").disabled = !edits.byCode.size;
}

function save() {
  if (edits.byCode.size) lastSave = edits.save();
  showProgress();
}

function pressed(event) {
  const { target, altKey, shiftKey } = event;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const command = event.ctrlKey || event.metaKey;
  const takesLetters = target.matches(":is(input:not([type=checkbox]), textarea, select):not(.start)");
  const inMark = target.matches(".start.given");
  const comment = section.comments?.[/^Digit([1-9])$/.exec(event.code)?.[1] - 1];
  if (event.isComposing) return;
  if (command && !altKey && key === "s") save();
  else if (key === "Enter" && target.matches("#find, #part, #show")) go(current);
  else if (key === "Enter" && (target.matches("article :is(input, select)") || (target.matches(".remark") && !shiftKey))) step(shiftKey ? -1 : 1);
  else if (!takesLetters && "[]".includes(key)) turnTo(sections[sections.indexOf(section) + (key === "]" ? 1 : -1)]);
  else if (inMark && altKey && !command && comment) reuse(comment);
  else if (takesLetters || command || altKey) return;
  else if (key === "n") nextToDo();
  else if (key === "k" && current) $(".doubt button", current.node)?.click();
  else if (!inMark) return;
  else if (key === "ArrowDown" || key === "ArrowUp") step(key === "ArrowDown" ? 1 : -1);
  else if (/^[a-j]$/.test(key)) current.tick(key);
  else return;
  event.preventDefault();
}

// Another page has made an edit, or has found it in decisions.csv and cleared it away.
function shared({ key, newValue }) {
  const edit = edits.fetch(key);
  if (!newValue && key && edits.byCode.has(key.slice(PREFIX.length))) outdated = true;
  else if (!edit) return;
  const card = edit && cards.find((each) => each.subjects.some((subject) => edits.find(subject.code) === edit));
  if (card?.subjects.length > 1) showSection(section, current?.first.code); // They may no longer be alike.
  else card?.fill();
  sections.forEach(countLeft);
  showProgress();
}

function start() {
  edits.followRenames(codes);
  $("#students").append(...students.map((name) => element("option", name)));
  for (const each of sections) {
    each.option = element("option", "");
    $("#part").append(each.option);
    countLeft(each);
  }
  $("#part").onchange = () => showSection(sections[$("#part").selectedIndex]);
  $("#show").onchange = $("#find").oninput = () => showSection(section);
  $("#save").onclick = save;
  addEventListener("keydown", pressed);
  addEventListener("storage", shared);
  addEventListener("beforeunload", (event) => edits.fragile && edits.unsaved && event.preventDefault());
  const [key, at] = location.hash.slice(1).split("&");
  const last = sections.find((each) => encodeURIComponent(each.key) === key);
  const firstPart = sections.find((each) => each.Card === AnswerCard);
  turnTo(last ?? sections.find((each) => each.left) ?? firstPart ?? sections[0], at);
}

if (sections.length) start();
else $("#answers").replaceChildren(element("p", "No file could be marked."));
