// From what a student types or picks to an answer.

const LETTERS = "abcdefgh";

class Unreadable extends Error {
  constructor(message, readings = []) {
    super(message);
    this.readings = readings; // What they might have meant, as text that cannot be mistaken.
  }
}

const LONGEST_WRITING = 20000;
const isNumber = (part) => part.control === "boxes";

function listing(items) {
  return items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : items.join("");
}

// One for each of a part's boxes. A table's go row by row.
function captions({ shape, labels, columns }) {
  const ordinal = (n) => n + ((n < 4 || n > 20) && ["st", "nd", "rd"][(n % 10) - 1] || "th");
  const named = (names, size, unnamed) => Array.from({ length: size }, (_, at) => (names?.length === size ? names[at] : unnamed(at + 1)));
  if (!shape?.length) return [""];
  if (shape.length === 1) return named(labels, shape[0], ordinal);
  const across = named(columns, shape.slice(1).reduce((x, y) => x * y), (n) => `column ${n}`);
  return named(labels, shape[0], (n) => `row ${n}`).flatMap((row) => across.map((column) => `${row}, ${column}`));
}

// A number as people write one, to the eight figures that a record keeps.
// `commas` says whether this student's locale writes a half as 0,5.
function numberIn(typed, commas) {
  const text = typed
    .replace(/[⁺⁻]?[⁰¹²³⁴-⁹]+/, "^$&")
    .replace(/[¼-¾⅐-⅞]/, " $&")
    .normalize("NFKC")
    .replace(/[−‐-―]/g, "-")
    .replace(/[٠-٩۰-۹]/g, (digit) => digit.charCodeAt(0) % 16)
    .replace(/[٫·](?!\s*10\^)/, ".")
    .replace(/\p{Cf}/gu, "")
    .trim()
    .toLowerCase()
    .replace(/^([-+]) /, "$1")
    .replace(/\s*[x×*·]\s*10\^/, "e");
  if (/^[-+]?(inf|infinity|∞)$/.test(text)) return text[0] === "-" ? -Infinity : Infinity;
  const [top, bottom = 1, ...more] = text.split(/[/⁄]/).map((each) => decimalIn(each.trim()));
  if (!commas && /^[-+]?[1-9]\d{0,2},\d{3}$/.test(text)) {
    throw new Unreadable(`${text} could mean two things. Which is it?`, [text.replace(",", "."), text.replace(",", "")]);
  }
  if (Number.isFinite(top / bottom) && !more.length) return Number((top / bottom).toPrecision(8));
  const advice = text.endsWith("%") ? "Leave out the % sign, and give the form that is asked for." : "Give one number, such as −0.25 or 3.1e-05.";
  throw new Unreadable(`“${typed.trim().slice(0, 40)}” is not a number. ${advice}`);
}

function decimalIn(text) {
  const grouped = /^[-+]?[1-9]\d{0,2}(( \d{3})+([.,]\d*)?|(,\d{3})+\.\d*|(,\d{3}){2,})$/.test(text);
  const plain = (grouped ? text.replace(text.includes(" ") ? / /g : /,/g, "") : text).replace(",", ".");
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/.test(plain) ? Number(plain) : NaN;
}

// A part's answer: as `entries` to mark, and as it is `saved` in a record. Null if it is blank.
function answerIn(part, typed = [], commas = false) {
  if (part.control === "lines") {
    const text = typed[0]?.trim().replace(/\p{Surrogate}/gu, "?");
    return text ? { entries: [], saved: { text } } : null;
  }
  if (part.control === "options") {
    const entries = part.options.flatMap((option, at) => (typed.includes(option) ? [at] : []));
    const names = entries.map((at) => (part.lettered ? LETTERS[at] : part.options[at]));
    return entries.length ? { entries, saved: part.several ? names : names[0] } : null;
  }
  const boxes = captions(part).map((_, at) => typed[at]?.trim() ?? "");
  if (!boxes.some(Boolean)) return null;
  if (!part.shape) return anyShape(boxes[0], commas);
  const entries = boxes.map((text, box) => {
    try {
      return text ? numberIn(text, commas) : null;
    } catch (fault) {
      throw Object.assign(fault, { box });
    }
  });
  if (entries.includes(null)) throw Object.assign(new Unreadable("Some of it is still blank."), { box: entries.indexOf(null) });
  return { entries, saved: shaped(entries.map(asSaved), part.shape) };
}

// For a closed set's part whose length is for the student to work out.
function anyShape(text, commas) {
  const lines = text.split("\n").map((line) => line.split(/,?[;\s]+/).filter(Boolean)).filter((line) => line.length);
  const rows = lines.map((line) => line.map((each) => {
    try {
      return asSaved(numberIn(each, commas));
    } catch (fault) {
      throw fault.readings.length ? new Unreadable(`Write ${each} as ${fault.readings.join(" or as ")}.`) : fault;
    }
  }));
  if (rows.some((row) => row.length !== rows[0].length)) throw new Unreadable("Its rows are not all of one length.");
  return { saved: rows.length > 1 ? rows : rows[0] };
}

const asSaved = (x) => (Number.isFinite(x) ? x : x > 0 ? "inf" : "-inf");

function shaped(entries, [size, ...rest]) {
  if (size === undefined) return entries[0];
  const each = entries.length / size;
  return Array.from({ length: size }, (_, at) => shaped(entries.slice(at * each, (at + 1) * each), rest));
}

// What cannot be read is saved as a notebook would save it, so that the grader can put it to a person.
function asTyped(part, typed, commas) {
  if (!part.shape) return typed[0].trim();
  const boxes = captions(part).map((_, at) => {
    try {
      return asSaved(numberIn(typed[at] ?? "", commas));
    } catch {
      return typed[at]?.trim().replace(/\p{Surrogate}/gu, "?") || null;
    }
  });
  return shaped(boxes, part.shape);
}

// All that was typed for a question: the answers by name, and why any cannot be read.
function answersIn(parts, typed, commas) {
  const [entries, saved, faults] = [{}, {}, Object.create(null)];
  for (const part of parts) {
    let answer = null;
    try {
      answer = answerIn(part, typed[part.name], commas);
    } catch (fault) {
      if (!(fault instanceof Unreadable)) throw fault;
      faults[part.name] = fault;
      answer = { saved: asTyped(part, typed[part.name], commas) };
    }
    entries[part.name] = answer?.entries ?? null;
    saved[part.name] = answer?.saved ?? null;
  }
  return { entries, saved, faults };
}
