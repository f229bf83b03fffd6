// Explorers without a kernel. Each one's script calls showFilm, and its still then starts to move.

window.filmsShown = []; // promises, for the deck to wait on

function showFilm(film) {
  filmsShown.push(play(document.currentScript.closest(".explorer"), film.backdrops ? fromBitmaps(film) : film));
}

async function unpacked(packed) {
  if (typeof packed !== "string") return packed;
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function play(figure, film) {
  const [captions, wide, stacked] = await Promise.all([film.captions, film.wide, film.narrow].map(unpacked));
  const description = film.description ?? figure.querySelector("img").alt;
  const mayStack = () => Boolean(stacked) && !figure.closest(".slide") && matchMedia("screen").matches;
  const reel = () => (view.narrow ? stacked : wide);
  const frameAt = (positions) => positions.reduce((frame, at, track) => frame * film.tracks[track].stops.length + at, 0);
  const view = explorerView(figure, { ...film, description }, (drag) => {
    if (drag) view.positions = nearest(drag);
    show();
    figure.dispatchEvent(new Event("moved"));
  }, mayStack);

  function show() {
    const at = frameAt(view.positions), { parts, frames } = reel(), [scenery, marks, grips] = frames[at];
    view.show({
      scenery: parts[scenery],
      marks: marks.map((part) => parts[part]).join(""),
      grips,
      narrow: view.narrow,
      caption: captions[at],
    });
  }

  // Of the frames that differ only in the handle's own controls, the one that has it closest.
  function nearest({ handle, to }) {
    const { frames } = reel(), screen = figure.querySelector(".ck-screen");
    const choices = film.handles[handle].reduce(
      (some, track) => some.flatMap((positions) => film.tracks[track].stops.map((_, at) => positions.with(track, at))),
      [view.positions],
    );
    return least([view.positions, ...choices], (positions) => {
      const grip = frames[frameAt(positions)][2][handle];
      const along = to.map((share, axis) => (grip?.[4].includes("xy"[axis]) ? share : grip?.[axis]));
      return grip ? gapTo(grip, along, screen) : Infinity;
    });
  }

  figure.positions = () => view.positions;
  figure.move = (positions) => {
    view.positions = positions;
    show();
  };
  figure.captions = [...new Set(captions)];
  matchMedia("print").addEventListener("change", show);
  show();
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
