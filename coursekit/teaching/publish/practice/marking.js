// Compares answers with the key's, step for step as exercises/marking.py and exercises/parts/ do.
// An answer is a flat list of numbers, or null. A label or an option is its position.

const UNSURE = "That is not the key's answer. If it follows from your earlier answers, it will "
  + "still earn its marks when it is graded. This page cannot tell whether it does.";

// `advice` is the wording of the slips that are looked for in every answer.
function mark(parts, answers, advice) {
  const right = Object.fromEntries(parts.map((part) => [part.name, part.right?.map(Number)]));
  const own = { ...right };
  const impossible = Object.create(null); // For each part that rests on an impossible answer: which that is, and why.
  let [hasSlipped, hasWrongZero] = [false, false];

  function leadsTo({ formula, uses, value }) {
    if (uses) {
      const exact = (name) => own[name] !== UNKNOWN && own[name].every((x, at) => isClose(x, right[name][at], 1e-7, 0));
      return uses.every(exact) ? value.map(Number) : UNKNOWN;
    }
    try {
      return valueOf(formula, own);
    } catch (end) {
      if (end === NOWHERE || end === UNKNOWN) return end;
      throw end;
    }
  }

  function judge(part, value) {
    if (part.control === "lines") return value ? ["recorded", "Recorded, for a person to mark."] : ["blank", "Not answered yet."];
    const wanted = right[part.name];
    const carried = part.follows ? leadsTo(part.follows) : wanted;
    own[part.name] = value ?? (carried === NOWHERE ? wanted : carried);
    const source = part.inputs.map((name) => impossible[name]).find(Boolean);
    impossible[part.name] = source;
    if (!value) return ["blank", "Not answered yet."];
    if (agrees(part, value, wanted) || agrees(part, value, part.also?.map(Number))) {
      impossible[part.name] = null;
      return ["right", "Right."];
    }
    const why = impossibility(part, value);
    if (why) impossible[part.name] = [part.name, why];
    // Zeros typed into every blank would often follow from one another.
    if (hasWrongZero && isZero(part, value)) return ["wrong", fault(part, value, wanted, advice)];
    if (carried === UNKNOWN) return ["unsure", UNSURE];
    if (!agrees(part, value, carried)) return ["wrong", diagnosis(part, value, wanted)];
    if (source) return ["wrong", filledIn(advice.notFollowed, ...source)];
    if (why) return ["wrong", filledIn(advice.impossible, why)];
    return hasSlipped ? ["followed", advice.followed] : ["right", "Right."];
  }

  function diagnosis(part, value, wanted) {
    const found = part.mistakes.filter((mistake) => {
      const slip = leadsTo(mistake);
      return matchesSlip(part, value, slip) && !matchesSlip(part, wanted, slip);
    });
    if (found.length > 1) return advice.several;
    return found[0]?.advice ?? fault(part, value, wanted, advice);
  }

  return parts.map((part) => {
    const value = answers[part.name];
    const [status, message] = judge(part, value);
    hasSlipped ||= ["wrong", "unsure"].includes(status);
    hasWrongZero ||= status === "wrong" && isZero(part, value);
    return { status, message, score: ["right", "followed"].includes(status) ? part.marks : 0 };
  });
}

const isZero = (part, value) => isNumber(part) && value.every((x) => x === 0);
const filledIn = (text, ...values) => text.replace(/\{\}/g, () => values.shift());

function impossibility(part, value) {
  const [low, high] = part.between?.map(Number) ?? [];
  const slack = part.digits ? 0 : part.within || (part.places ? 2 * 10 ** -part.places : 0);
  if (value.some((x) => x < low - slack)) return `cannot be below ${low}`;
  return value.some((x) => x > high + slack) ? `cannot be above ${high}` : "";
}

function isClose(x, target, relative, absolute) {
  return x === target || (Number.isFinite(target) && Math.abs(x - target) <= absolute + relative * Math.abs(target));
}

function closeEntries(part, value, target, slack) {
  const [relative, absolute] = part.digits
    ? [6 * 10 ** -part.digits, 0]
    : [1e-7, part.within || (part.places ? 2 * 10 ** -part.places : 1e-6)];
  return value.map((x, at) => isClose(x, target[at], slack * relative, slack * absolute));
}

function agrees(part, value, target, slack = 1) {
  return value.length === target?.length && closeEntries(part, value, target, slack).every(Boolean);
}

function matchesSlip(part, value, slip) {
  const lastDigit = (x) => 10 ** (Math.ceil(Math.log10(Math.abs(x)) - 1e-9) - part.digits);
  return agrees(part, value, slip) && (!part.digits || slip.every((x, at) => Math.abs(value[at] - x) <= lastDigit(x)));
}

function fault(part, value, wanted, advice) {
  if (!isNumber(part)) return value.map((at) => part.whys?.[at]).find(Boolean) ?? part.otherwise ?? "That is not it.";
  const isList = part.shape.length === 1;
  const sorted = (values) => [...values].sort((x, y) => x - y);
  if (agrees(part, value.map((x) => -x), wanted)) return advice.sign;
  if (isList && agrees(part, sorted(value), sorted(wanted))) return advice.order;
  const shares = part.places && wanted.every((x) => x >= 0 && x <= 1);
  if (shares && value.some((x) => x > 1) && agrees(part, value.map((x) => x / 100), wanted)) return advice.percentage;
  if (part.digits && !value.some(Boolean)) return `It is not 0. Give ${part.digits} significant figures, as in \`3.1e-05\`.`;
  for (let places = 1; places < part.places; places++) {
    const isRounded = (x, at) => isClose(wanted[at], x, 0, 0.500001 * 10 ** -places) && x === Number(x.toFixed(places));
    if (value.some(Boolean) && value.every(isRounded)) return advice.rounded;
  }
  if (part.places && agrees(part, value, wanted, 3)) return advice.rounded;
  const close = closeEntries(part, value, wanted, 1);
  const why = impossibility(part, value);
  if (!(isList && close.some(Boolean))) return why ? `That is not it. It ${why}.` : "That is not it.";
  const off = captions(part).filter((_, at) => !close[at]);
  return `Partly right. Look again at the box${off.length > 1 ? "es" : ""} marked ${listing(off)}.`;
}
