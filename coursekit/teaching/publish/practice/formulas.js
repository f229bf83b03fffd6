// Works out a formula that formulas.py recorded, on a student's answers.

const NOWHERE = Symbol("Their earlier answer leads nowhere: the log of a negative number, say.");
const UNKNOWN = Symbol("Only the key can tell where their earlier answer leads.");

const OPERATIONS = {
  add: (x, y) => x + y,
  subtract: (x, y) => x - y,
  multiply: (x, y) => x * y,
  divide: (x, y) => x / y,
  power: Math.pow,
  less: (x, y) => x < y,
  less_equal: (x, y) => x <= y,
  greater: (x, y) => x > y,
  greater_equal: (x, y) => x >= y,
  equal: (x, y) => x === y,
  not_equal: (x, y) => x !== y,
  exp: Math.exp,
  expm1: Math.expm1,
  log: Math.log,
  log10: Math.log10,
  log2: Math.log2,
  log1p: Math.log1p,
  sqrt: Math.sqrt,
  absolute: Math.abs,
  rint: (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x)),
  maximum: Math.max,
  minimum: Math.min,
  expit: (x) => 1 / (1 + Math.exp(-x)),
  logit: (p) => Math.log(p / (1 - p)),
  xlogy: (x, y) => (x === 0 ? 0 : x * Math.log(y)),
  finite: (x) => { if (Number.isFinite(x)) return x; throw NOWHERE; },
  gammaln, ndtr, ndtri, chdtrc, chdtri,
};

function valueOf(formula, answers) {
  if (!Array.isArray(formula)) return Number(formula);
  const [name, ...inputs] = formula;
  if (name === "of") {
    if (answers[inputs[0]] === UNKNOWN) throw UNKNOWN;
    return answers[inputs[0]][inputs[1]];
  }
  if (name === "if") return valueOf(inputs[valueOf(inputs[0], answers) === 0 ? 2 : 1], answers);
  const values = inputs.map((input) => valueOf(input, answers));
  return name === "list" ? values : Number(OPERATIONS[name](...values));
}
