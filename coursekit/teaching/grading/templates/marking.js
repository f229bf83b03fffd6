{% include "edits.js" %}


// The view. What a student or a marker typed is only ever set as text; markup is the key's.

const $ = (selector, within = document) => within.querySelector(selector);
const data = JSON.parse($("#data").textContent);
const DOUBTS = {
  "changed since marking": "This hand-in is not the one that was marked. The earlier decision:",
  "marked twice": "This has two different decisions. Choose one, or type your own.",
};
const ROUTINE = ["awaits marking", ...Object.keys(DOUBTS)];

class Answer {
  constructor(part, handIn) {
    this.part = part;
    this.handIn = handIn;
    this.question = handIn.questions[part.number - 1];
    Object.assign(this, { decisions: [], status: null }, this.question.answers[part.place]);
    this.code = `${handIn.owner}-${this.print}`;
    this.decisions = this.decisions.map(([mark, comment]) => ({ mark: `${mark ?? ""}`, comment }));
  }

  get inDoubt() {
    return this.status in DOUBTS && !edits.find(this.code);
  }

  get decision() {
    const filed = this.status in DOUBTS ? undefined : this.decisions[0];
    return edits.find(this.code) ?? filed ?? { mark: "", comment: "" };
  }

  get open() {
    const unmarked = this.automatic === null || this.question.unrun;
    return this.inDoubt || (unmarked && this.decision.mark === "");
  }

  get score() {
    return this.decision.mark === "" ? this.automatic : Number(this.decision.mark);
  }

  decide(mark, comment) {
    const { set, number, name, outOf } = this.part;
    const { student, file } = this.handIn;
    const about = { set, question: number, part: name, out_of: outOf, student, file, code: this.code };
    edits.make(about, mark, comment, this.decisions.map((each) => ({ name: "", ...each })));
    lastSave = "";
    showStanding();
  }
}

const parts = data.sets.flatMap((set) =>
  set.questions.flatMap(({ title, text, parts }, index) =>
    parts.map((about, place) => {
      const part = { ...about, set: set.name, number: index + 1, place, title, text, all: parts };
      part.answers = set.handIns.map((handIn) => new Answer(part, handIn));
      part.key = `${set.name}/${part.number}/${part.name}`;
      return part;
    }),
  ),
);
const owners = data.sets.flatMap((set) => set.handIns.map((handIn) => handIn.owner.split("-")[1]));
const edits = new Edits(new Set(owners), new Set(data.merged));
const cards = new Map(); // The answers on show, each with its element.
let part, current;
let lastSave = "";
let outdated = false;

function element(tag, text, onclick) {
  return Object.assign(document.createElement(tag), { textContent: text, onclick });
}

// Set an element's text, and hide it if there is none.
function say(target, text) {
  target.textContent = text ?? "";
  target.hidden = !text;
}

function showPart(chosen, at) {
  part = chosen;
  $("#part").selectedIndex = parts.indexOf(part);
  $("#worked").open = !part.byHand;
  const sought = $("#find").value.trim().toLowerCase();
  const found = ({ handIn, text }) => `${handIn.person} ${handIn.student} ${handIn.file} ${text}`.toLowerCase().includes(sought);
  const wanted = {
    all: () => true,
    open: (answer) => answer.open,
    short: (answer) => !answer.open && answer.score < part.outOf,
    decided: (answer) => answer.decision.mark || answer.decision.comment,
  }[$("#show").value];
  cards.clear();
  current = undefined;
  for (const answer of part.answers.filter(wanted).filter(found)) cards.set(answer, card(answer));
  $("#answers").replaceChildren(...(cards.size ? cards.values() : [element("p", "No answer fits.")]));
  const shown = [...cards.keys()];
  const first = shown.find((each) => each.code === at) ?? shown.find((each) => each.open) ?? shown[0];
  if (first) select(first);
  showStanding();
}

function card(answer) {
  const { handIn, question } = answer;
  const made = $("#card").content.firstElementChild.cloneNode(true);
  Object.assign($(".student", made), { textContent: handIn.person || handIn.student || "No ID", href: handIn.page });
  say($(".file", made), handIn.file);
  say($(".flags", made), handIn.flags.filter((flag) => !ROUTINE.includes(flag)).join("; "));
  say($(".answer", made), answer.text);
  if (answer.plot) $(".plot", made).src = answer.plot;
  else $(".plot", made).remove();
  say($(".said", made), answer.said.replace("answered yet", "answered"));
  say($(".also .work", made), question.aside);
  $(".also", made).hidden = !question.aside;
  const others = part.all.flatMap(({ name, byHand }, place) =>
    byHand || place === part.place ? [] : [`${name} = ${question.answers[place].text || "(blank)"}`],
  );
  say($(".others", made), others.length && `Their other answers: ${others.join("; ")}`);
  $(".out-of", made).textContent = part.outOf;
  $(".given", made).placeholder = answer.automatic ?? "";
  made.addEventListener("focusin", () => select(answer));
  made.addEventListener("click", () => getSelection().isCollapsed && !made.contains(document.activeElement) && go(answer));
  made.addEventListener("input", () => typed(answer));
  fill(answer, made);
  return made;
}

function fill(answer, made = cards.get(answer)) {
  $(".given", made).value = answer.decision.mark;
  $(".remark", made).value = answer.decision.comment;
  $(".fault", made).textContent = "";
  colour(answer, made);
}

function colour(answer, made) {
  made.classList.toggle("open", answer.open);
  made.classList.toggle("decided", !answer.open && answer.decision.mark !== "");
  const doubt = $(".doubt", made);
  say(doubt, answer.inDoubt && DOUBTS[answer.status]);
  if (!answer.inDoubt) return;
  const offer = (words, label, mark, comment) => {
    const line = element("p", `${words} `);
    const button = element("button", label, () => {
      answer.decide(mark, comment);
      fill(answer);
      go(answer);
    });
    line.append(button);
    doubt.append(line);
  };
  answer.decisions.forEach(({ mark, comment }, place) => {
    const words = `${mark || "No mark"}${comment && `: “${comment}”`}`;
    if (Number(mark) <= part.outOf) offer(words, place ? "Keep" : "Keep (K)", mark, comment);
  });
  if (answer.automatic !== null) offer("", `Use the automatic mark, ${answer.automatic}`, "", "");
}

function typed(answer) {
  const made = cards.get(answer);
  const mark = $(".given", made).value.normalize("NFKC").trim().replace(",", ".");
  const valid = mark === "" || (/^(\d+\.?\d{0,6}|\.\d{1,6})$/.test(mark) && Number(mark) <= part.outOf);
  $(".fault", made).textContent = valid ? "" : `Not kept: a mark is a number from 0 to ${part.outOf}.`;
  const [kept, comment] = [valid && mark ? `${Number(mark)}` : "", $(".remark", made).value];
  if (kept !== answer.decision.mark || comment !== answer.decision.comment) answer.decide(kept, comment);
  colour(answer, made);
}

// Put this student's numbers beside their answer.
function select(answer) {
  if (answer === current) return;
  cards.get(current)?.classList.remove("current");
  cards.get((current = answer)).classList.add("current");
  history.replaceState(null, "", `#${encodeURIComponent(part.key)}&${answer.code}`);
  const variant = data.variants[answer.question.variant];
  const { asks, scheme, model, plot } = variant.parts[part.place];
  const pieces = { asks, scheme, model, shown: variant.shown, working: variant.working, text: part.text };
  for (const [name, place] of Object.entries(pieces)) $(`#${name}`).innerHTML = data.html[place] ?? "";
  if (plot) $("#model").prepend(Object.assign(new Image(), { src: plot, alt: "The model plot" }));
  $("#whose").textContent = `${answer.handIn.student || "no ID"}${part.byHand ? ": a model answer, and their numbers" : ""}`;

  // Each keeps its number while the page is open, so that the fingers can learn it.
  const used = new Set(part.answers.map((each) => each.decision.comment.trim()).filter(Boolean));
  part.comments = [...new Set([...(part.comments ?? []), ...used])].filter((each) => used.has(each));
  $("#comments").hidden = !used.size;
  $("#comments ol").replaceChildren(
    ...part.comments.slice(0, 30).map((comment) => {
      const item = element("li", "");
      item.append(element("button", comment, () => reuse(comment)));
      return item;
    }),
  );
}

function reuse(comment) {
  const box = $(".remark", cards.get(current));
  box.value = `${box.value.trim()} ${comment}`.trim();
  typed(current);
}

function go(answer) {
  const made = cards.get(answer);
  if (!made) return;
  $(".given", made).focus({ preventScroll: true });
  $(".given", made).select();
  // A long answer is read from its top.
  made.scrollIntoView({ block: made.offsetHeight > $("#answers").clientHeight ? "start" : "center" });
}

function step(by) {
  if ($(".fault", cards.get(current)).textContent) return;
  const shown = [...cards.keys()];
  go(shown[shown.indexOf(current) + by] ?? current);
}

function nextToMark() {
  const shown = [...cards.keys()];
  const after = shown.indexOf(current) + 1;
  const here = [...shown.slice(after), ...shown.slice(0, after)].find((answer) => answer.open);
  if (here) return go(here);
  const place = parts.indexOf(part) + 1;
  const next = [...parts.slice(place), ...parts.slice(0, place)].find(toMark);
  if (!next) return;
  $("#find").value = "";
  if ($("#show").value !== "open") $("#show").value = "all";
  turnTo(next);
}

function turnTo(chosen, at) {
  if (!chosen) return;
  showPart(chosen, at);
  go(current);
}

function toMark(each) {
  each.left = each.answers.filter((answer) => answer.open).length;
  const set = data.sets.length > 1 ? `${each.set} · ` : "";
  const state = each.left ? `${each.left} to mark` : each.byHand ? "done" : "automatic";
  each.option.textContent = `${set}${each.number}. ${each.title} · ${each.name} (${state})`;
  return each.left;
}

function showStanding() {
  toMark(part);
  const left = parts.reduce((sum, each) => sum + each.left, 0);
  const lines = [left ? `To mark: ${part.left} here, ${left} in all.` : "Nothing is left to mark."];
  const then = "Put it in the folder that holds this page, and run coursekit grade again.";
  if (outdated) lines.push("The class has been graded again: reload this page.");
  if (edits.fragile) lines.push("This browser is not storing your marks. Save before you leave.");
  if (lastSave) lines.push(`Downloaded ${lastSave}. ${then}`);
  else if (edits.unsaved) lines.push(`Decisions not yet saved to a file: ${edits.unsaved}.`);
  else if (edits.byCode.size) lines.push(`Your saved file is not in the marks yet. ${then}`);
  $("#standing").textContent = lines.join(" ");
  $("#standing").classList.toggle("urgent", edits.fragile || outdated);
  $("#save").disabled = !edits.byCode.size;
}

function save() {
  if (edits.byCode.size) lastSave = edits.save();
  showStanding();
}

function pressed(event) {
  const { key, target, altKey, shiftKey } = event;
  const command = event.ctrlKey || event.metaKey;
  const inMark = target.matches(".given");
  const digit = /^Digit([1-9])$/.exec(event.code)?.[1];
  if (event.isComposing) return;
  if (command && !altKey && key.toLowerCase() === "s") save();
  else if (key === "Enter" && target.matches("#find, #part, #show")) go(current);
  else if (key === "Enter" && (inMark || (target.matches(".remark") && !shiftKey))) step(shiftKey ? -1 : 1);
  else if (inMark && "[]".includes(key)) turnTo(parts[parts.indexOf(part) + (key === "]" ? 1 : -1)]);
  else if (inMark && altKey && !command && part.comments[digit - 1]) reuse(part.comments[digit - 1]);
  else if (!inMark || command || altKey) return;
  else if (key === "ArrowDown" || key === "ArrowUp") step(key === "ArrowDown" ? 1 : -1);
  else if (key.toLowerCase() === "n") nextToMark();
  else if (key.toLowerCase() === "k") $(".doubt button", cards.get(current))?.click();
  else return;
  event.preventDefault();
}

// Another page has made an edit, or has found it in decisions.csv and cleared it away.
function shared({ key, newValue }) {
  const edit = edits.fetch(key);
  if (!newValue && key && edits.byCode.has(key.slice(PREFIX.length))) outdated = true;
  else if (!edit) return;
  for (const answer of cards.keys()) if (edit && edits.find(answer.code) === edit) fill(answer);
  for (const each of parts) if (each.key === `${edit?.set}/${edit?.question}/${edit?.part}`) toMark(each);
  showStanding();
}

function start() {
  edits.followRenames(new Set(parts.flatMap((each) => each.answers.map((answer) => answer.code))));
  for (const each of parts) {
    $("#part").append((each.option = element("option", "")));
    toMark(each);
  }
  $("#part").onchange = () => showPart(parts[$("#part").selectedIndex]);
  $("#show").onchange = $("#find").oninput = () => showPart(part);
  $("#save").onclick = save;
  addEventListener("keydown", pressed);
  addEventListener("storage", shared);
  addEventListener("beforeunload", (event) => edits.fragile && edits.unsaved && event.preventDefault());
  const [key, at] = location.hash.slice(1).split("&");
  const last = parts.find((each) => encodeURIComponent(each.key) === key);
  turnTo(last ?? parts.find((each) => each.left) ?? parts[0], at);
}

if (parts.length) start();
else $("#answers").replaceChildren(element("p", "No file could be marked."));
