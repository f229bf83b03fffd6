// From a student's ID to their variant, as in exercises/draw.py.

function normalId(typed) {
  // Python's casefold. It differs from this round trip only for a dotless i, and for Cherokee.
  const folded = (letter) =>
    letter === "ı" ? letter
    : /\p{Script=Cherokee}/u.test(letter) ? letter.toUpperCase()
    : letter.toLowerCase().toUpperCase().toLowerCase();
  const text = [...typed.normalize("NFKC")].map(folded).join("");
  return text.split(/[\p{White_Space}\x1c-\x1f]/u).filter(Boolean).join(" ");
}

// Leading zeros make no other student.
const idKey = (student) => normalId(student).replace(/^0+/, "");

function variantOf(student, seed, variants) {
  return Number(BigInt(`0x${sha256(`${seed}/${idKey(student)}`)}`) % BigInt(variants));
}

const digest = (text) => sha256(text.trim()).slice(0, 8);

// FIPS 180-4. A browser offers its own only to pages on https, and a department's may not be.
function sha256(text) {
  const utf8 = encodeURIComponent(text.replace(/\p{Surrogate}/gu, "?")).match(/%..|./g) ?? [];
  const bytes = utf8.map((each) => (each[1] ? parseInt(each.slice(1), 16) : each.charCodeAt(0)));
  const words = new Int32Array(16 * Math.ceil((bytes.length + 9) / 64));
  [...bytes, 0x80].forEach((byte, at) => (words[at >> 2] |= byte << (24 - 8 * (at % 4))));
  words[words.length - 1] = 8 * bytes.length;

  const turned = (word, ...turns) => turns.reduce((x, n) => x ^ (word >>> n) ^ (word << (32 - n)), 0);
  let hash = rootsOfPrimes(Math.sqrt).slice(0, 8);
  for (let start = 0; start < words.length; start += 16) {
    const w = [...words.slice(start, start + 16)];
    let [a, b, c, d, e, f, g, h] = hash;
    for (let t = 0; t < 64; t++) {
      w[t] ??= (w[t - 16] + (turned(w[t - 15], 7, 18) ^ (w[t - 15] >>> 3))
        + w[t - 7] + (turned(w[t - 2], 17, 19) ^ (w[t - 2] >>> 10))) | 0;
      const one = h + turned(e, 6, 11, 25) + ((e & f) ^ (~e & g)) + ROUND_CONSTANTS[t] + w[t];
      const two = turned(a, 2, 13, 22) + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [(one + two) | 0, a, b, c, (d + one) | 0, e, f, g];
    }
    hash = [a, b, c, d, e, f, g, h].map((word, at) => (word + hash[at]) | 0);
  }
  return hash.map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}

// The first 32 bits after the point, for each of the first 64 primes.
function rootsOfPrimes(root) {
  const primes = [];
  for (let n = 2; primes.length < 64; n++) if (primes.every((prime) => n % prime)) primes.push(n);
  return primes.map((prime) => ((root(prime) % 1) * 2 ** 32) | 0);
}

const ROUND_CONSTANTS = rootsOfPrimes(Math.cbrt);
