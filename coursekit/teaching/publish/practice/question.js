// One question on the page: its numbers, boxes, verdicts and hints, and the work saved for it.

const COMMAS = (0.5).toLocaleString().includes(",");
const SIGNS = { right: "✓", followed: "✓", wrong: "✗", unsure: "?", unreadable: "?", blank: "○", recorded: "✓" };

// The site's study.js, which knows the lessons. A page that was downloaded alone has none.
let study = null;

// Text goes in only as text.
function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name === "role" || name.startsWith("aria-")) made.setAttribute(name, value); // Firefox 115 has no such properties.
    else made[name] = value;
  }
  made.append(...children.flat().filter(Boolean));
  return made;
}

const button = (words, onclick, className = "") => element("button", { type: "button", className, onclick }, words);
const prose = (text) => text.split(/`([^`]+)`/).map((piece, at) => (at % 2 ? element("code", {}, piece) : piece));
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const totalOf = (items, field) => items.reduce((sum, item) => sum + item[field], 0);
const marksHere = (parts) => totalOf(parts.filter((part) => part.control !== "lines"), "marks");

function block(content) {
  if (typeof content === "string") {
    return content.includes("\n") ? element("pre", { className: "printout aligned", tabIndex: 0 }, content) : element("p", {}, prose(content));
  }
  const [head, ...rows] = content.map((cells, row) => element("tr", {}, cells.map((cell, column) =>
    element(cell && !(row && column) ? "th" : "td", {}, cell.replace(/^-(?=[\d.]+$)/, "−")))));
  const table = element("table", {}, element("thead", {}, head), element("tbody", {}, rows));
  return element("div", { className: "scroller", tabIndex: 0 }, table);
}

// What a student compares their writing with.
function guide({ model, scheme, marks }) {
  return element("div", { className: "callout notice guide" },
    element("p", {}, element("strong", {}, "A model answer."), " Compare yours with it, point by point."), model.map(block),
    element("p", {}, element("strong", {}, `Mark scheme, out of ${marks}`)),
    scheme.map(([point, worth]) => element("p", {}, `[${worth}] `, prose(point))));
}

// A phone must not respell a number, or turn its hyphen into a dash.
const AS_TYPED = { autocomplete: "off", autocapitalize: "off", autocorrect: false, spellcheck: false };

// A phone's keypad may have no minus, and has no e.
function numberBox(caption, name, text, oninput, keypad = true) {
  const input = element("input", { value: text ?? "", inputMode: keypad ? "decimal" : "text", "aria-label": name, maxLength: 60, oninput, ...AS_TYPED });
  if (!keypad) input.placeholder = "such as 3.1e-05";
  const sign = button("±", () => {
    input.value = /^\s*[-−]/.test(input.value) ? input.value.replace(/[-−]/, "") : `-${input.value.trim().replace(/^\+/, "")}`;
    input.focus();
    oninput();
  }, "sign");
  sign.setAttribute("aria-label", `Change the sign of ${name}`);
  sign.onmousedown = (event) => event.preventDefault();
  return element("div", { className: "box" }, element("label", {}, caption && element("span", {}, caption), input), sign);
}

class Question {
  // `shelf` keeps the student's work, and `changed` is told of each change to it.
  constructor(set, { number, seed, variants }, student, shelf, changed) {
    Object.assign(this, { set, number, seed, variants, shelf, changed });
    this.place = document.querySelector(`#q${number} .work`);
    this.key = `coursekit.practice/${seed}/${idKey(student)}`;
    this.edition = set.notebook.cells.find((cell) => questionOf(cell) === number).metadata.coursekit?.edition;
    this.ownVariant = variantOf(student, seed, set.variants);
    this.ownProblem = unpacked(variants, this.ownVariant);
    this.load();
  }

  // Work on fresh numbers is kept apart from the student's own, and is never handed in.
  load() {
    const { own, fresh, results } = this.shelf.get(this.key) ?? {};
    this.results = results ?? {};
    this.own = this.resumed(this.ownProblem, own);
    this.fresh = null;
    if (fresh && !this.set.closed) this.turnTo(fresh.variant, fresh);
    if (own && !results) { // Release 0.2 saved none.
      this.noteResult(this.ownVariant, this.ownProblem, this.own);
      this.shelf.set(this.key, { own, fresh, results: this.results });
    }
    if (this.isRevising) this.turnTo(this.otherVariant());
    this.show();
  }

  // Fresh numbers, of which only the result is kept.
  revise() {
    this.isRevising = true;
    this.load();
  }

  // For the front page: whether a variant is done, its worst share of right answers, and the mistakes made in it.
  noteResult(variant, problem, work) {
    const { entries, saved, faults } = answersIn(problem.parts, work.typed, COMMAS);
    const answered = Object.keys(saved).filter((name) => saved[name] !== null && !faults[name]).length;
    if (!answered || !(work.checked || this.set.closed)) return;
    const verdicts = this.set.closed ? [] : mark(problem.parts, entries, this.set.advice);
    const wrong = verdicts.filter(({ status }) => status === "wrong").length;
    const { worst = 1, mistakes = {}, isDone = false } = this.results[variant] ?? {};
    verdicts.forEach((verdict, at) => {
      const mistake = this.mistakeIn(problem.parts[at], verdict);
      if (mistake) mistakes[mistake.name] = mistake.title;
    });
    const isRight = answered === problem.parts.length && !wrong;
    this.results[variant] = { isDone: isDone || isRight, worst: Math.min(worst, 1 - wrong / answered), mistakes, time: work.time ?? 0 };
  }

  mistakeIn(part, verdict) {
    return verdict?.status === "wrong" && [...part.mistakes, ...this.set.slips].find(({ advice }) => advice === verdict.message);
  }

  turnTo(variant, work) {
    this.freshProblem = unpacked(this.variants, variant);
    this.fresh = { ...this.resumed(this.freshProblem, work), variant };
  }

  // The set may have been edited and published again since the work was saved.
  resumed(problem, work) {
    const asked = askedIn(problem);
    if (!work) return { typed: {}, asked, edition: this.edition, hints: 0 };
    for (const [name, options] of Object.entries(asked.options)) {
      const before = work.asked.options[name];
      const reworded = (chosen) => (options.includes(chosen) || before?.length !== options.length ? chosen : options[before.indexOf(chosen)]);
      if (work.typed[name]) work.typed[name] = work.typed[name].map(reworded);
    }
    const isCorrected = Boolean(work.edition) && work.edition !== this.edition;
    const stale = Object.keys(work.typed).length > 0 && (isCorrected || !sameFigures(work.asked, asked));
    // The hand-in must say what the student saw when they answered, not what is here now.
    const numbers = stale ? work.asked.numbers : asked.numbers;
    return { ...work, stale, checked: work.checked && !stale, asked: { ...work.asked, numbers, options: asked.options } };
  }

  get work() { return this.fresh ?? this.own; }
  get problem() { return this.fresh ? this.freshProblem : this.ownProblem; }

  // What counts towards a hand-in. `score` is null until the answers have been checked.
  get summary() {
    const { parts } = this.ownProblem;
    const { entries, saved, faults } = answersIn(parts, this.own.typed, COMMAS);
    const score = this.own.checked && !this.set.closed ? totalOf(mark(parts, entries, this.set.advice), "score") : null;
    const answered = Object.values(saved).filter((answer) => answer !== null).length;
    const { asked, edition, time, stale } = this.own;
    return { number: this.number, asked, edition, time, stale, saved, answered, score, unreadable: Object.keys(faults).length > 0, parts: parts.length, outOf: marksHere(parts) };
  }

  save() {
    this.noteResult(this.fresh?.variant ?? this.ownVariant, this.problem, this.work);
    const fresh = this.isRevising ? this.shelf.get(this.key)?.fresh : this.fresh;
    this.shelf.set(this.key, { own: this.own, fresh, results: this.results });
    this.changed();
  }

  show() {
    const { problem, work } = this;
    this.fields = problem.parts.map((part) => this.field(part));
    this.outcome = element("p", { className: "outcome", role: "status" });
    this.help = element("div", { "aria-live": "polite" });
    this.helpButton = button("", () => this.giveHelp());
    this.warning = element("p", { className: "callout mistake", hidden: !work.stale },
      "This question has changed since you typed these answers. Work them out again.");
    const actions = element("div", { className: "actions" },
      element("button", { className: "primary" }, this.set.closed ? "Record" : "Check"),
      !this.set.closed && [this.helpButton, button("Fresh numbers", () => this.refresh())]);
    const notice = this.fresh && element("div", { className: "callout your-turn fresh" },
      element("p", {}, element("strong", {}, "Fresh numbers."), " These are for practice. Your own answers are kept, and only those are handed in."),
      button("Back to my numbers", () => this.refresh(false)));
    const onsubmit = (event) => { event.preventDefault(); this.check(); };
    this.top = element("div", { className: "numbers", tabIndex: -1 }, notice, this.warning, problem.shown.map(block));
    this.place.replaceChildren(this.top, element("form", { onsubmit }, this.fields, actions, this.outcome), this.help);
    this.showVerdicts();
    this.showHelp();
  }

  field(part) {
    const typed = this.work.typed[part.name] ?? [];
    const oninput = () => {
      const inputs = field.querySelectorAll(".box input, textarea, :checked");
      this.work.typed[part.name] = [...inputs].map((input) => input.value);
      this.update({ checked: false, time: Date.now() / 1000 });
    };
    const options = () => part.options.map((value, at) => element("label", {},
      element("input", { type: part.several ? "checkbox" : "radio", name: part.name, value, checked: typed.includes(value), oninput }),
      element("span", {}, part.lettered && `(${LETTERS[at]}) `, prose(value))));
    const boxes = () => captions(part).map((caption, at) =>
      numberBox(caption, `${part.asks} ${caption}`.trim(), typed[at], oninput, !part.precision.includes("significant")));
    const lines = () => element("label", {}, "Put a space between numbers, and each row of a table on a new line.",
      element("textarea", { value: typed[0] ?? "", maxLength: 2000, oninput, ...AS_TYPED }));
    const writing = () => element("textarea", { value: typed[0] ?? "", maxLength: LONGEST_WRITING, rows: 5, dir: "auto", "aria-label": part.asks, oninput });
    const [className, inputs] = {
      options: [part.lettered ? "options" : "labels", options],
      boxes: part.shape ? ["boxes", boxes] : ["lines", lines],
      lines: ["lines writing", writing],
    }[part.control];
    const entry = element("div", { className }, inputs());
    if (part.shape?.length > 1) entry.style.setProperty("--columns", part.shape.at(-1));
    const worth = element("small", {}, [part.precision, part.several && "tick all that apply", counted(part.marks, "mark")].filter(Boolean).join(", "));
    const verdict = element("p", { className: "verdict", "aria-live": "polite" });
    const field = element("fieldset", { name: `part-${part.name}` }, element("legend", {}, prose(part.asks), " ", worth), entry, verdict);
    return field;
  }

  update(changes) {
    Object.assign(this.work, changes, { asked: askedIn(this.problem), edition: this.edition, stale: false });
    this.warning.hidden = true;
    this.save();
    this.showVerdicts();
    this.showHelp();
  }

  check() {
    this.update({ checked: true });
    this.outcome.scrollIntoView({ block: "nearest" });
  }

  showVerdicts() {
    const { parts } = this.problem;
    const { entries, saved, faults } = answersIn(parts, this.work.typed, COMMAS);
    const receipt = ({ name }) => (saved[name] === null
      ? { status: "blank", message: "Not answered yet." }
      : { status: "recorded", message: saved[name].text ? "Recorded, for a person to mark." : `Recorded: ${[saved[name]].flat(2).join("; ")}` });
    const verdicts = !this.work.checked ? [] : this.set.closed ? parts.map(receipt) : mark(parts, entries, this.set.advice);
    this.fields.forEach((field, at) => {
      const fault = this.work.checked && faults[parts[at].name];
      const { status, message } = fault ? { status: "unreadable", message: fault.message } : (verdicts[at] ?? {});
      const boxes = [...field.querySelectorAll(".box input")];
      boxes.forEach((box, index) => box.setAttribute("aria-invalid", fault?.box === index));
      const readings = (fault?.readings ?? []).map((reading) => button(reading, () => {
        boxes[fault.box].value = reading;
        boxes[fault.box].oninput();
        this.check();
      }));
      const mistake = !fault && this.mistakeIn(parts[at], verdicts[at]);
      const lesson = (mistake && study?.helpWith(mistake.name)) || [];
      field.dataset.status = status ?? "";
      field.lastChild.replaceChildren(...(status ? [element("strong", {}, SIGNS[status]), " ", ...prose(message), ...lesson, ...readings] : []));
      field.querySelector(".guide")?.remove();
      if (status === "recorded" && parts[at].model) field.lastChild.before(guide(parts[at]));
    });
    const outOf = marksHere(parts);
    const byHand = totalOf(parts, "marks") - outOf;
    const marked = this.work.checked && !this.set.closed;
    this.solved = marked && totalOf(verdicts, "score") === outOf && verdicts.every(({ status }) => status !== "blank");
    const atLeast = verdicts.some(({ status }) => status === "unsure") ? "At least " : "";
    const earned = outOf ? `${atLeast}${totalOf(verdicts, "score")} of ${counted(outOf, "mark")}.` : "";
    this.outcome.textContent = marked ? `${earned} ${byHand ? `A person gives ${counted(byHand, "mark")} for the writing.` : ""}`.trim() : "";
  }

  // As in the notebook, the working comes after the last hint, or with full marks.
  get offersWorking() { return this.solved || this.work.hints >= this.problem.hints.length; }

  giveHelp() {
    Object.assign(this.work, this.offersWorking ? { working: !this.work.working } : { hints: this.work.hints + 1 });
    this.save();
    this.showHelp();
    this.help.lastChild?.scrollIntoView({ block: "nearest" });
  }

  showHelp() {
    if (this.set.closed) return;
    const { hints, working } = this.problem;
    const isOpen = this.offersWorking && this.work.working;
    this.helpButton.textContent = isOpen ? "Hide the solution" : this.offersWorking ? "Worked solution" : this.work.hints ? "Another hint" : "Hint";
    const notes = hints.slice(0, this.work.hints).map((hint, at) =>
      element("p", { className: "callout predict" }, element("strong", {}, `Hint ${at + 1} of ${hints.length}.`), " ", prose(hint)));
    if (isOpen) notes.push(element("div", { className: "callout notice" }, element("p", {}, element("strong", {}, "Worked solution")), working.map(block)));
    // A screen reader would read it all out again.
    if (notes.length !== this.help.children.length) this.help.replaceChildren(...notes);
  }

  otherVariant() {
    const taken = [this.ownProblem, this.problem].map(({ asked }) => asked.figures + asked.wording);
    const start = Math.floor(Math.random() * this.set.variants);
    const others = Array.from({ length: this.set.variants }, (_, step) => (start + step) % this.set.variants).filter((v) => v !== this.ownVariant);
    const differs = (variant) => { const { asked } = unpacked(this.variants, variant); return !taken.includes(asked.figures + asked.wording); };
    return others.find(differs) ?? others[0];
  }

  refresh(fresh = true) {
    if (fresh) this.turnTo(this.otherVariant());
    else this.fresh = null;
    this.save();
    this.show();
    this.top.focus({ preventScroll: true });
    this.top.scrollIntoView({ block: "nearest" });
  }
}
