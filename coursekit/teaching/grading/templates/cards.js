// What there is to decide, and the card on which each is decided.
// What a student or a marker typed is only ever set as text; markup is the key's.

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const CHANGED = "This hand-in is not the one that was marked. The earlier decision:";
const TWICE = "This has two different decisions. Choose one, or make your own.";
const CONFLICTS = { "changed since marking": CHANGED, "marked twice": TWICE };

function element(tag, text, onclick) {
  return Object.assign(document.createElement(tag), { textContent: text, onclick });
}

function fromTemplate(id) {
  return $(`#${id}`).content.firstElementChild.cloneNode(true);
}

// Set an element's text, and hide it if there is none.
function say(target, text) {
  target.textContent = text ?? "";
  target.hidden = !text;
}

// A mark as it is kept, or null if that is not one.
function markIn(box, outOf) {
  const text = box.value.normalize("NFKC").trim().replace(",", ".");
  if (!text) return "";
  return /^(\d+\.?\d{0,6}|\.\d{1,6})$/.test(text) && Number(text) <= outOf ? `${Number(text)}` : null;
}

// An answer, a file or a student. It has a code, the decisions on file, and `about` for its edits.
class Subject {
  get inConflict() {
    return Boolean(this.conflict) && !edits.find(this.code);
  }

  get decision() {
    return decisionIn(edits.find(this.code) ?? (this.conflict ? {} : (this.decisions[0] ?? {})));
  }

  get isDecided() {
    return Object.values(this.decision).some(Boolean);
  }

  decide(decision) {
    const seen = this.decisions.map((each) => ({ name: "", ...each }));
    edits.make(this.about, decisionIn(decision), seen);
  }
}

class Answer extends Subject {
  constructor(part, handIn) {
    super();
    const question = handIn.questions[part.number - 1];
    Object.assign(this, { part, handIn, question, decisions: [] }, question.answers[part.place]);
    this.code = `${handIn.identity}-${this.digest}`;
    this.conflict = CONFLICTS[this.status];
    this.guide = data.variants[question.variant].parts[part.place];
    this.name = handIn.person || handIn.student || "No ID";
    this.words = `${handIn.person} ${handIn.student} ${handIn.file} ${this.text}`;
    const { student, file } = handIn;
    this.about = { set: part.set, question: part.number, part: part.name, out_of: part.outOf, student, file, code: this.code };
  }

  get open() {
    return !this.elsewhere && (this.inConflict || (this.automatic === null && this.decision.mark === ""));
  }

  get isShort() {
    const { mark } = this.decision;
    return !this.open && (mark === "" ? this.automatic : Number(mark)) < this.part.outOf;
  }

  // The same for answers that read alike. Only those that need a person are put together, since a
  // change to an automatic mark is usually for one student.
  get content() {
    const { text, plot, held, question, handIn } = this;
    const isOwnCase = this.inConflict || this.elsewhere || question.stale || handIn.flags.length;
    if (this.automatic !== null || isOwnCase) return this;
    return JSON.stringify([text.trim().replace(/\s+/g, " "), plot, held, question.also, this.decision]);
  }

  // The same for those that share a card. Unless the marker says otherwise, that takes the same
  // right answer too: the words that are right for one student's numbers are wrong for another's.
  get likeness() {
    const { content, grouping } = this;
    if (content === this || grouping === "apart") return this;
    const isBlank = !this.text && !this.plot && !this.question.also;
    return isBlank || grouping === "together" ? content : JSON.stringify([content, this.guide, this.otherAnswers]);
  }

  // Those of the question's other answers that are not right. They may explain this one.
  get otherAnswers() {
    return this.part.all.flatMap(({ name, byHand, outOf }, place) => {
      const { text, automatic } = this.question.answers[place];
      const matters = !byHand && place !== this.part.place && automatic !== outOf;
      return matters ? [`${name} = ${text || "(blank)"}`] : [];
    });
  }
}

class Case extends Subject {
  constructor({ rulings, about, ...rest }) {
    super();
    Object.assign(this, rest, { decisions: rulings, summary: about });
    this.conflict = rulings.length > 1 && TWICE;
    this.words = `${this.student} ${this.file} ${about}`;
    this.content = this.likeness = this;
    this.about = { set: "", question: "", part: "", out_of: "", student: this.student, file: this.file, code: this.code };
  }

  get open() {
    const { ruling, mark, days_late } = this.decision;
    const lacksMark = this.needs_mark && ruling === "count" && mark === "";
    return Boolean(this.doubt) && (lacksMark || !edits.find(this.code) || !(ruling || days_late));
  }
}

// One card decides for all its subjects, which are alike.
class Card {
  constructor(template, subjects) {
    this.subjects = subjects;
    this.first = subjects[0];
    this.node = fromTemplate(template);
    this.node.addEventListener("focusin", () => select(this));
    this.node.addEventListener("click", () => getSelection().isCollapsed && !this.node.contains(document.activeElement) && go(this));
    this.node.addEventListener("input", (event) => this.changed(event.target));
    // A mark that is refused must leave the one that was there before the typing began.
    this.node.addEventListener("focusin", () => this.fault || (this.markBefore = this.first.decision));
  }

  get fault() {
    return $(".fault", this.node).textContent;
  }

  refuse(why) {
    $(".fault", this.node).textContent = why;
  }

  // The typed mark, or the earlier one with its ticks if that is no mark.
  typedMark(outOf) {
    const mark = markIn($(".given", this.node), outOf);
    const earlier = this.markBefore ?? this.first.decision;
    const stands = earlier.mark === "" ? "" : ` The mark is still ${earlier.mark}.`;
    this.refuse(mark === null ? `Not kept: a mark is a number from 0 to ${outOf}.${stands}` : "");
    return mark === null ? { mark: earlier.mark, ticked: earlier.ticked } : { mark, ticked: "" };
  }

  decide(decision) {
    const isSame = JSON.stringify(decisionIn(decision)) === JSON.stringify(this.first.decision);
    if (!isSame || this.first.inConflict) for (const subject of this.subjects) subject.decide(decision);
    this.colour();
    decided();
  }

  choose(decision) {
    this.decide(decision);
    this.fill();
    this.markBefore = this.first.decision;
    go(this);
  }

  colour() {
    const { open, isDecided, inConflict, conflict, decisions, held, doubt } = this.first;
    this.node.classList.toggle("open", open);
    this.node.classList.toggle("decided", !open && isDecided);
    const box = $(".doubt", this.node);
    say(box, inConflict ? conflict : held || doubt);
    if (!inConflict) return;
    for (const [place, decision] of decisions.entries()) {
      const { comment, ticked, ...rest } = decision;
      const words = Object.values(rest).filter(Boolean).join(", ") || "No mark";
      const fits = Number(decision.mark) <= (this.first.part?.outOf ?? Infinity);
      if (fits) this.offer(`${words}${comment && `: “${comment}”`}`, place ? "Keep" : "Keep (K)", decision);
    }
    if (Number.isFinite(this.first.automatic)) this.offer("", `Use the automatic mark, ${this.first.automatic}`, {});
  }

  offer(words, label, decision) {
    const line = element("p", `${words} `);
    line.append(element("button", label, () => this.choose(decision)));
    $(".doubt", this.node).append(line);
  }
}

class AnswerCard extends Card {
  constructor(answers, sameWords) {
    super("answer-card", answers);
    const { node, first: answer } = this;
    const { handIn, question, part } = answer;
    Object.assign($(".student", node), { textContent: answer.name, href: handIn.page });
    say($(".file", node), answers.length > 1 ? "" : handIn.file);
    this.showOthersAlike(sameWords);
    say($(".flags", node), handIn.flags.join("; "));
    say($(".answer", node), answer.text);
    if (answer.plot) $(".plot", node).src = answer.plot;
    else $(".plot", node).remove();
    say($(".said", node), answer.said.replace("Not answered yet", "No answer was recorded"));
    say($(".also .work", node), question.also);
    $(".also", node).hidden = !question.also;
    const others = answer.otherAnswers;
    say($(".others", node), others.length && `Their other answers, where not right: ${others.join("; ")}`);
    this.points = question.stale ? [] : (answer.guide.scheme ?? []).slice(0, LETTERS.length);
    $(".scheme", node).append(...this.points.map((point, place) => this.pointRow(point, place)));
    $(".out-of", node).textContent = part.outOf;
    $(".given", node).placeholder = answer.automatic ?? "";
    this.fill();
  }

  showOthersAlike(sameWords) {
    const together = this.subjects.slice(1);
    const apart = sameWords.filter((answer) => !this.subjects.includes(answer));
    this.offerGrouping(".together", together, "more with the same answer, marked together", "apart", this.subjects);
    this.offerGrouping(".same-words", apart, "more with the same words, though perhaps other numbers", "together", sameWords);
  }

  offerGrouping(selector, others, words, grouping, answers) {
    const line = $(selector, this.node);
    const names = others.slice(0, 5).map((answer) => answer.name);
    line.hidden = !others.length;
    $("span", line).textContent = `${others.length} ${words}: ${names.join("; ")}${others.length > 5 ? "; …" : ""}`;
    $("button", line).onclick = (event) => {
      event.stopPropagation();
      for (const answer of answers) answer.grouping = grouping;
      turnTo(this.first.part, this.first.code);
    };
  }

  pointRow([words, marks], place) {
    const row = fromTemplate("point");
    $("input", row).value = LETTERS[place];
    $("kbd", row).textContent = LETTERS[place].toUpperCase();
    $(".words", row).innerHTML = data.html[words];
    $(".worth", row).textContent = marks;
    return row;
  }

  fill() {
    const { mark, comment } = this.first.decision;
    $(".given", this.node).value = mark;
    $(".remark", this.node).value = comment;
    this.refuse("");
    this.colour();
  }

  colour() {
    super.colour();
    for (const box of this.node.querySelectorAll(".scheme input")) box.checked = this.first.decision.ticked.includes(box.value);
  }

  changed(target) {
    const { decision, part } = this.first;
    if (target.matches(".scheme input")) this.tick(target.value);
    else if (target.matches(".given")) this.decide({ ...decision, ...this.typedMark(part.outOf) });
    else this.decide({ ...decision, comment: $(".remark", this.node).value });
  }

  // With the last tick gone the answer is unmarked again, since a 0 should be typed on purpose.
  tick(letter) {
    const { decision, part } = this.first;
    if (LETTERS.indexOf(letter) >= this.points.length) return;
    const letters = [...LETTERS].filter((each) => decision.ticked.includes(each) !== (each === letter));
    const earned = letters.reduce((sum, each) => sum + (this.points[LETTERS.indexOf(each)]?.[1] ?? 0), 0);
    const mark = letters.length ? `${Math.max(0, Math.min(Number(earned.toFixed(6)), part.outOf))}` : "";
    this.choose({ ...decision, mark, ticked: letters.join("") });
  }
}

class CaseCard extends Card {
  constructor(cases) {
    super(cases[0].file ? "file-card" : "student-card", cases);
    const { file, student, summary } = this.first;
    $(".student", this.node).textContent = file || student;
    $(".about", this.node).textContent = summary;
    if (file) $(".out-of", this.node).textContent = data.outOf || "?";
    if (file && !this.first.needs_mark) $(".given", this.node).placeholder = "auto";
    this.boxes = [...this.node.querySelectorAll("[data-field]")];
    this.fill();
  }

  fill() {
    const [day, time = "23:59"] = this.first.decision.extended_to.split("T");
    const decision = { ...this.first.decision, day, time };
    decision.student ||= this.first.student;
    for (const box of this.boxes) {
      if (box.type === "checkbox") box.checked = decision.ruling === box.value;
      else box.value = decision[box.dataset.field];
    }
    this.refuse("");
    this.colour();
  }

  changed(target) {
    // To name a student or give a mark is to count the file.
    if (target.matches(".whose, .given") && target.value) $("select", this.node).value = "count";
    const typed = {};
    for (const box of this.boxes) typed[box.dataset.field] = box.type === "checkbox" && !box.checked ? "" : box.value;
    this.refuse("");
    const decision = this.first.file ? this.onFile(typed) : this.onStudent(typed);
    if (decision) this.decide(decision);
  }

  onFile(typed) {
    if (typed.ruling !== "count") return { ruling: typed.ruling, comment: typed.comment };
    const mark = this.typedMark(data.outOf || Infinity);
    const student = studentMeant(typed.student.trim());
    if (student) return { ...typed, ...mark, student };
    this.refuse(`Not kept yet: ${students.length ? "choose a student from the list" : "give the student's ID"}.`);
  }

  onStudent(typed) {
    const days_late = typed.days_late.trim();
    if (!/^\d{0,4}$/.test(days_late)) this.refuse("Not kept: days late is a whole number.");
    else if (!/^([2-9]\d{3}-.*)?$/.test(typed.day)) this.refuse("Not kept: the year needs four figures.");
    else return { ...this.first.decision, ...typed, days_late, extended_to: typed.day && `${typed.day}T${typed.time || "23:59"}` };
  }
}

// By their entry in the list, or by the ID that ends it. With no roster, any ID will do.
function studentMeant(text) {
  if (!students.length) return text;
  const sought = text.toLowerCase();
  return students.find((each) => each.toLowerCase() === sought || each.toLowerCase().endsWith(`(${sought})`));
}
