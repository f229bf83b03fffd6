// Between an explorer's frames. A pose is a frame's `marks` and `grips`. Only their places are
// eased: every word and number is that of one real frame.

const PLACES = / (?:d|x|y|transform)="[^"]*"/g;
const NUMBER = /-?\d+(?:\.\d+)?(?:e[-+]?\d+)?/g;

// One line of SVG, as the `places` in its tag, the `shape` of that tag without them, and the `rest`.
function markOf(line) {
  const end = line.indexOf(">") + 1, places = [];
  const takeOut = (number) => {
    places.push(Number(number));
    return "\0";
  };
  const shape = line.slice(0, end).replace(PLACES, (attribute) => attribute.replace(NUMBER, takeOut));
  return { shape, places, rest: line.slice(end) };
}

function lineOf({ shape, places, rest }) {
  let at = 0;
  return shape.replaceAll("\0", () => places[at++]) + rest;
}

// The pose, moved by a share of the way towards each of the `pulls`, given as [pose, share].
function pulled(pose, pulls) {
  const pairs = pulls.map(([other, share]) => [partners(pose.marks, other.marks), other.grips, share]);
  const marks = pose.marks.map((mark, at) => {
    const ends = pairs.map(([others, , share]) => [others[at].places, share]);
    return { ...mark, places: mixed(mark.places, ends) };
  });
  const grips = pose.grips.map((grip, at) => {
    const ends = pairs.map(([, others, share]) => [others[at] ?? grip, share]);
    return grip && [...mixed(grip.slice(0, 2), ends), ...grip.slice(2)];
  });
  return { ...pose, marks, grips };
}

function mixed(numbers, ends) {
  return numbers.map((own, at) => ends.reduce((sum, [end, share]) => sum + share * (end[at] - own), own));
}

// Marks of one shape pair off in order. If their count differs, which is which is not known, and
// each is its own partner, so it stays still.
function partners(marks, others) {
  const [own, theirs] = [marks, others].map(byShape);
  return marks.map((mark) => {
    const mine = own.get(mark.shape), alike = theirs.get(mark.shape);
    return alike?.length === mine.length ? alike[mine.indexOf(mark)] : mark;
  });
}

function byShape(marks) {
  const groups = new Map(marks.map((mark) => [mark.shape, []]));
  marks.forEach((mark) => groups.get(mark.shape).push(mark));
  return groups;
}

// How to make up a `gap` from steps. Each of the `choices` lists steps, as {x, y}, of which one may be
// taken, in whole or in part. It gives each with its `share`, found by least squares, one at a time.
function sharesOf(gap, choices) {
  const taken = choices.map(() => ({ x: 0, y: 0, share: 0 }));
  for (let round = 0; round < 50; round++) {
    choices.forEach((steps, at) => {
      const others = taken.filter((_, other) => other !== at);
      const [x, y] = ["x", "y"].map((way) => others.reduce((left, step) => left - step.share * step[way], gap[way]));
      const shared = steps.map((step) => {
        const share = (x * step.x + y * step.y) / (step.x ** 2 + step.y ** 2);
        return { ...step, share: Math.min(Math.max(share || 0, 0), 1) };
      });
      taken[at] = least([taken[at], ...shared], (step) => Math.hypot(x - step.share * step.x, y - step.share * step.y));
    });
  }
  return taken.filter((step) => step.share > 0);
}

