// Explorers without a kernel. Each one's script calls showFilm, and its still then starts to move.

const EASING = 140; // milliseconds that the marks take to come to a frame
const TOO_OLD = "This browser is too old to move the figure.";

window.filmsShown = []; // promises, for the deck to wait on

function showFilm(film) {
  const figure = document.currentScript.closest(".explorer");
  if (window.DecompressionStream) filmsShown.push(play(figure, film.backdrops ? fromBitmaps(film) : film));
  else figure.querySelector(".ck-controls").append(element("span", "ck-extras ck-hint", {}, TOO_OLD));
}

async function unpacked(packed) {
  if (typeof packed !== "string") return packed;
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// A shot is a position on each track. The controls, the caption and the picture's words always
// show one that was filmed. Only while a pointer is down do the marks lean towards its neighbours.
async function play(figure, film) {
  const tracks = film.tracks.map((track) => ({ ...track, glides: true }));
  const [captions, wide, stacked, listed] = await Promise.all([film.captions, film.wide, film.narrow, film.shots].map(unpacked));
  const shots = listed ?? everyShot(tracks);
  const frames = new Map(shots.map((shot, frame) => [String(shot), frame]));
  const reels = [wide, stacked].map((reel) => reel && reelOf(reel));
  const description = film.description ?? figure.querySelector("img").alt;
  const mayStack = () => Boolean(stacked) && !figure.closest(".slide") && matchMedia("screen").matches;
  const filmed = (positions) => shots[frames.get(String(positions))];
  const reel = () => reels[Number(wasNarrow)];
  const poseAt = (shot) => reel().pose(frames.get(String(shot)));
  let shot = filmed(tracks.map((track) => track.start)), wasNarrow, onScreen, easing;

  const view = explorerView(figure, { tracks, description }, ({ drag, track }) => {
    const before = shot;
    if (drag) dragTo(drag);
    else if (track !== undefined) moveAlong(track, view.positions[track]);
    else settle(filmed(view.positions) ?? shot);
    if (shot !== before) figure.dispatchEvent(new Event("moved"));
  }, mayStack);

  // The shots that differ only on these tracks. The others go to rest, if that gives more.
  function reachable(moving) {
    const through = (from) => shots.filter((other) => other.every((at, track) => at === from[track] || moving.includes(track)));
    const rested = shot.map((at, track) => least(tracks[track].rests ?? [at], (rest) => Math.abs(rest - at)));
    const [here, there] = [shot, rested].map(through);
    return here.length >= there.length ? here : there;
  }

  // Of those, the one just before and the one just after, on one track.
  function neighbours(choices, own, track) {
    const line = choices.filter((other) => other.every((at, each) => each === track || at === own[each]));
    const at = line.indexOf(own);
    return [line[at - 1], line[at + 1]].filter(Boolean);
  }

  function moveAlong(track, to) {
    const line = reachable([track]), gap = (other) => Math.abs(other[track] - to);
    if (Number.isInteger(to)) { // A key goes on to the next shot, however far that is.
      const ahead = line.filter((other) => Math.sign(other[track] - shot[track]) === Math.sign(to - shot[track]));
      return settle(least(ahead.length ? ahead : [shot], gap));
    }
    const own = least(line, gap);
    const steps = neighbours(line, own, track).map((other) => ({ other, x: other[track] - own[track], y: 0 }));
    lean(own, sharesOf({ x: to - own[track], y: 0 }, [steps]));
  }

  function dragTo({ handle, to }) {
    const { clientWidth, clientHeight } = figure.querySelector(".ck-screen");
    const gripAt = (other) => reel().grips(frames.get(String(other)))[handle];
    const pixels = ([x, y, , , ways], [toX, toY]) => ({
      x: ways.includes("x") ? (toX - x) * clientWidth : 0,
      y: ways.includes("y") ? (toY - y) * clientHeight : 0,
    });
    const choices = reachable(film.handles[handle]).filter(gripAt);
    const own = least(choices.includes(shot) ? [shot, ...choices] : choices, (other) => {
      const { x, y } = pixels(gripAt(other), to);
      return Math.hypot(x, y);
    });
    const steps = film.handles[handle].map((track) => neighbours(choices, own, track).map(
      (other) => ({ other, ...pixels(gripAt(own), gripAt(other)) })));
    lean(own, sharesOf(pixels(gripAt(own), to), steps));
  }

  function lean(own, steps) {
    select(own);
    const pose = poseAt(shot), pulls = steps.map(({ other, share }) => [poseAt(other), share]);
    show(pulled(pose, pulls.filter(([other]) => other.scenery === pose.scenery)));
  }

  function settle(own) {
    select(own);
    const pose = poseAt(shot), from = onScreen, began = performance.now();
    const mayEase = from?.scenery === pose.scenery && matchMedia("screen and (prefers-reduced-motion: no-preference)").matches;
    (function step() {
      const left = mayEase ? 1 - (performance.now() - began) / EASING : 0;
      if (left <= 0) return show(pose);
      show(pulled(pose, [[from, left ** 2]]));
      easing = requestAnimationFrame(step);
    })();
  }

  function select(own) {
    cancelAnimationFrame(easing);
    view.positions = shot = own;
    wasNarrow = view.narrow;
  }

  function show(pose) {
    onScreen = pose;
    view.show({ ...pose, marks: pose.marks.map(lineOf).join(""), narrow: wasNarrow, caption: captions[frames.get(String(shot))] });
  }

  figure.addEventListener("lostpointercapture", () => settle(shot));
  figure.positions = () => shot;
  figure.move = (positions) => settle(filmed(positions) ?? shot);
  // The deck makes room for the tallest. Those that differ only in their digits are as tall.
  figure.captions = [...new Map(captions.map((words) => [words.replace(/\d/g, "0"), words])).values()];
  if (shots.length < tracks.reduce((count, track) => count * track.stops.length, 1)) markRests(figure, tracks);
  matchMedia("print").addEventListener("change", () => settle(shot));
  settle(shot);
}

// film.py gives a path as its shape, and its changes since the last path of that shape.
function reelOf({ shapes, parts, frames }) {
  const latest = [];
  const whole = parts.map((part) => {
    if (typeof part === "string") return part;
    const [shape, ...changes] = part;
    for (let at = 2; at < changes.length; at++) changes[at] += changes[at - 2];
    latest[shape] = changes.map((change, at) => change + (latest[shape]?.[at] ?? 0));
    return { shape, tenths: latest[shape] };
  });
  const blanks = shapes?.map(markOf);
  const mark = (part) => (part.tenths ? { ...blanks[part.shape], places: part.tenths.map((n) => n / 10) } : markOf(part));
  return {
    grips: (frame) => frames[frame][2],
    pose(frame) {
      const [scenery, marks, grips] = frames[frame];
      return { scenery: whole[scenery], marks: marks.map((part) => mark(whole[part])), grips };
    },
  };
}

// A dot under a slider shows each place where it can stay while another control moves.
function markRests(figure, tracks) {
  figure.querySelectorAll(".ck-control").forEach((box, at) => {
    const { rests, stops } = tracks[at];
    if (rests.length === stops.length) return;
    const dots = rests.map((rest) => element("i", "", { style: `left: ${100 * rest / (stops.length - 1)}%` }));
    box.append(element("span", "ck-rests", {}, ...dots));
    box.title = "When you move another control, this one may go to its nearest dot.";
  });
}

// Release 0.2 filmed every combination, and did not list them.
function everyShot(tracks) {
  return tracks.reduce((shots, track) => shots.flatMap((shot) => track.stops.map((_, at) => [...shot, at])), [[]]);
}

// A site may keep lessons that release 0.1 published, whose frames are PNGs.
function fromBitmaps({ tracks, backdrops, frames }) {
  const image = (png) => `<image width="920" height="400" href="data:image/png;base64,${png}"/>`;
  const scenery = (png) => `<svg viewBox="0 0 920 400">${image(png)}<g class="ck-marks"></g></svg>`;
  const listed = Object.values(frames);
  return {
    tracks: tracks.map((track) => ({ ...track, kind: "slider" })),
    captions: listed.map((frame) => frame[2]),
    wide: {
      parts: [...backdrops.map(scenery), ...listed.map((frame) => image(frame[1]))],
      frames: listed.map((frame, at) => [frame[0], [backdrops.length + at], []]),
    },
  };
}
