// Compares answers with the key's, step for step as exercises/marking.py and parts.py do.
// An answer is a flat list of numbers, or null. A label or an option is its position.

const FOLLOWED = "Right method: this follows from your earlier answer, so it counts.";
const UNSURE = "That is not the key's answer. If it follows from your earlier answers, it will "
  + "still earn its marks when it is graded. This page cannot tell whether it does.";

// `advice` is the wording of the slips that are looked for in every answer.
function mark(parts, answers, advice) {
  const right = Object.fromEntries(parts.map((part) => [part.name, part.right.map(Number)]));
  const own = { ...right };
  const slips = [];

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
    const wanted = right[part.name];
    const following = part.follows ? leadsTo(part.follows) : wanted;
    own[part.name] = value ?? (following === NOWHERE ? wanted : following);
    if (!value) return ["blank", "Not answered yet."];
    if (agrees(part, value, wanted) || agrees(part, value, part.also?.map(Number))) return ["right", "Right."];
    // Zeros typed into every blank would often follow from one another.
    const zeros = isNumber(part) && value.every((x) => x === 0);
    const padding = zeros && slips.some((slip) => slip.zeros);
    if (agrees(part, value, following) && !padding) {
      return slips.length ? ["followed", FOLLOWED] : ["right", "Right."];
    }
    if (following === UNKNOWN && !padding) {
      slips.push({ zeros: false });
      return ["unsure", UNSURE];
    }
    slips.push({ zeros });
    const found = (part.mistakes ?? []).filter((mistake) => {
      const slip = leadsTo(mistake);
      return betrays(part, value, slip) && !betrays(part, wanted, slip);
    });
    if (found.length && !padding) return ["wrong", found.length === 1 ? found[0].advice : advice.several];
    return ["wrong", isNumber(part) ? fault(part, value, wanted, advice) : (part.whys?.[value[0]] ?? "That is not it.")];
  }

  return parts.map((part) => {
    const [status, message] = judge(part, answers[part.name]);
    return { status, message, score: ["right", "followed"].includes(status) ? part.marks : 0 };
  });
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

function betrays(part, value, slip) {
  const lastDigit = (x) => 10 ** (Math.ceil(Math.log10(Math.abs(x)) - 1e-9) - part.digits);
  return agrees(part, value, slip) && (!part.digits || slip.every((x, at) => Math.abs(value[at] - x) <= lastDigit(x)));
}

function fault(part, value, wanted, advice) {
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
  if (!(isList && close.some(Boolean))) return "That is not it.";
  const off = captions(part).filter((_, at) => !close[at]);
  return `Partly right. Look again at the box${off.length > 1 ? "es" : ""} marked ${listing(off)}.`;
}
