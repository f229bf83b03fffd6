// The normal and χ² distributions, under scipy.special's names.

// Stirling's series, once Γ(x + 1) = x Γ(x) has made x large.
function gammaln(x) {
  if (x < 0) return Math.log(Math.PI / Math.abs(Math.sin(Math.PI * (x % 1)))) - gammaln(1 - x);
  if (x < 15) return gammaln(x + 1) - Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5) - 1 / (1680 * x ** 7);
  return (x - 0.5) * Math.log(x) - x + 0.5 * Math.log(2 * Math.PI) + series;
}

// The area to the right of a χ² statistic: the incomplete gamma function Q(df / 2, statistic / 2).
function chdtrc(df, statistic) {
  const [a, x] = [df / 2, statistic / 2];
  if (!(a >= 0 && x >= 0 && a + x > 0)) return NaN;
  if (x === Infinity || a === 0) return 0;
  const front = Math.exp(a * Math.log(x) - x - gammaln(a));
  const terms = Math.min(200 + Math.ceil(10 * Math.sqrt(a)), 1e4);
  let tail = 0;
  if (x < a + 1) { // The power series for the left side
    for (let n = terms; n > 0; n--) tail = (x / (a + n)) * (1 + tail);
    return 1 - (front * (1 + tail)) / a;
  }
  // Legendre's continued fraction
  for (let n = terms; n > 0; n--) tail = (n * (a - n)) / (x + 2 * n + 1 - a + tail);
  return front / (x + 1 - a + tail);
}

// The statistic with this area to its right, by bisection on its logarithm.
function chdtri(df, area) {
  if (!(df > 0 && area >= 0 && area <= 1)) return NaN;
  if (area === 0 || area === 1) return area ? 0 : Infinity;
  let [low, high] = [-700, 700];
  while (high - low > 1e-12) {
    const middle = (low + high) / 2;
    [low, high] = chdtrc(df, Math.exp(middle)) > area ? [middle, high] : [low, middle];
  }
  return Math.exp(low);
}

// z² is χ² on one degree of freedom.
const ndtr = (z) => (z > 0 ? 1 - ndtr(-z) : chdtrc(1, z * z) / 2);
const ndtri = (p) => (p > 0.5 ? -ndtri(1 - p) : -Math.sqrt(chdtri(1, 2 * p)));
