// A hand-in is the set's own notebook, as if the answers had been typed into it and run.
// So the grader, a rerun and JupyterLab need know nothing of this page.

const MIME = "application/vnd.coursekit.answers+json";
const OPENS = /open_set\(\s*["']([^"'\n]+)["']/;
const STUDENT = /\bstudent\s*=\s*(?:(["'])(.*?)\1|(\d+))/;

const codeOf = (cell) => (cell?.cell_type === "code" ? [cell.source].flat().join("") : "");

function questionOf(cell) {
  return Number(codeOf(cell).match(/\bq(\d+)\s*\.\s*check\s*\(/)?.[1] ?? cell?.metadata?.coursekit?.question);
}

// What a record says of the question that its student saw.
function askedIn({ asked, parts }) {
  const options = parts.filter((part) => part.lettered).map((part) => [part.name, part.options]);
  const precision = parts.filter((part) => part.precision).map((part) => [part.name, part.precision]);
  return { ...asked, options: Object.fromEntries(options), precision: Object.fromEntries(precision) };
}

// Whether the figures are the same, as in exercises/saved/as_shown.py. New wording may move, add or drop some.
function sameFigures(before, now) {
  if (before.wording === now.wording) return before.figures === now.figures;
  const [few, many] = [before, now].map((each) => each.figures.split(" ").filter(Boolean)).sort((x, y) => x.length - y.length);
  return few.every((figure) => many.includes(figure) && many.splice(many.indexOf(figure), 1));
}

// Writes answers, each {number, asked, edition, saved, time}, into a notebook: `set.notebook`, or a student's
// own. Returns the questions that it `left` alone, because the student has worked on them there;
// and those where another device's answers differed, and were `kept` as newer or `replaced`.
function addAnswers(notebook, set, id, answers) {
  const cells = Array.isArray(notebook?.cells) ? notebook.cells : [];
  const opening = cells.find((cell) => codeOf(cell).match(OPENS)?.[1] === set.name);
  if (!opening) throw new Unreadable("That file is not this set's notebook.");
  const squeezed = (cell) => codeOf(cell).replace(/\s/g, "");
  const blanks = set.notebook.cells.filter(questionOf);
  const isOurs = (cell) => cell.metadata?.coursekit?.practice?.code === digest(codeOf(cell));
  const hasWork = (cell) => questionOf(cell) && !isOurs(cell) && !blanks.map(squeezed).includes(squeezed(cell));

  const typed = codeOf(opening).match(STUDENT);
  const theirs = normalId((typed?.[2] ?? typed?.[3] ?? "").replace(/\\(.)/g, "$1"));
  if (!typed || (theirs ? idKey(theirs) !== idKey(id) : cells.some(hasWork))) {
    throw new Unreadable(`That notebook has ${theirs ? `the ID ${theirs}` : "no ID"} in it, and these answers are for the numbers of ${id}.`);
  }
  const whose = { format: 1, set: set.name, student: theirs || id };
  if (!theirs) {
    const source = codeOf(opening).replace(STUDENT, () => `student=${JSON.stringify(id)}`);
    asIfRun(opening, source, whose, Date.now() / 1000, "To go on in this notebook, first run all its cells.");
  }

  const [left, kept, replaced] = [[], [], []];
  for (const { number, asked: { numbers, ...seen }, edition, saved, time } of answers) {
    const own = cells.filter((cell) => questionOf(cell) === number);
    if (own.some(hasWork)) {
      left.push(number);
      continue;
    }
    if (!own.length) { // The student has deleted it.
      own.push({ ...blanks.find((cell) => questionOf(cell) === number), id: `practice-${number}` });
      cells.push(own[0]);
    }
    for (const cell of own) {
      // A part may have been answered on another device.
      const before = cell.metadata?.coursekit?.practice;
      const earlier = before?.numbers === numbers ? before.answers : Object.create(null);
      const isOlder = before?.numbers === numbers && time < before.time;
      const [newer, older] = isOlder ? [earlier, saved] : [saved, earlier];
      const all = Object.fromEntries(Object.keys(saved).map((name) => [name, newer[name] ?? older[name] ?? null]));
      const isLost = (name) => (older[name] ?? null) !== null && JSON.stringify(older[name]) !== JSON.stringify(all[name]);
      if (cell === own[0] && Object.keys(all).some(isLost)) (isOlder ? kept : replaced).push(number);
      const when = isOlder ? before.time : time;
      const source = answerCode(number, all);
      asIfRun(cell, source, { ...whose, question: number, numbers, answers: all, seen }, when, "Recorded on the practice page.");
      const practice = { code: digest(source), numbers, answers: all, time: when };
      // An answer from the other device may be to another edition. Then neither is vouched for.
      const isMixed = Object.keys(all).some((name) => all[name] !== saved[name]) && cell.metadata?.coursekit?.edition !== edition;
      cell.metadata = { ...cell.metadata, coursekit: { question: number, edition: isMixed ? "" : edition, practice } };
    }
  }
  return { left, kept, replaced };
}

function asIfRun(cell, source, record, time, words) {
  const data = { "text/plain": words, [MIME]: record };
  const metadata = { coursekit: { time, code: digest(source) } };
  Object.assign(cell, { source, outputs: [{ output_type: "display_data", data, metadata }] });
}

function answerCode(number, answers) {
  const python = (value) => (Array.isArray(value) ? `[${value.map(python).join(", ")}]` : value === null ? "..." : JSON.stringify(value.text ?? value));
  const names = Object.keys(answers);
  const lines = names.map((name) => `${name} = ${python(answers[name])}`);
  return `${lines.join("\n")}\n\nq${number}.check(${names.map((name) => `${name}=${name}`).join(", ")})`;
}
