// Start the deck. With ?print-pdf in the address, the slides are laid out as pages instead.

const isPrinting = location.search.includes("print-pdf");
const isInSpeakersWindow = window !== parent && location.search.includes("receiver");

window.laidOut = new Promise((resolve) => addEventListener("load", resolve)).then(async () => {
  const deck = document.querySelector(".deck");
  await Promise.all(filmsShown);
  deck.getBoundingClientRect(); // Fonts start to load only once they are laid out.
  await document.fonts.ready;
  window.overfull = fitSlides(deck.querySelector(".slides"), isPrinting);
  deck.classList.add("fitted");
  if (isPrinting) return;

  deck.querySelectorAll(".slide > .body").forEach(numberSteps);
  deck.classList.add("reveal");
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 4,
    center: false,
    display: "flex",
    hash: true,
    hashOneBasedIndex: !isInSpeakersWindow, // which counts from 0 when it opens its own copies
    controls: false,
    transition: "none",
    scrollActivationWidth: null,
    plugins: [RevealNotes],
  });
  deck.addEventListener("keydown", leaveSliders);
  shareSliders([...deck.querySelectorAll(".explorer")]);
});

// A key press is needed for each marked block, each answer, and each line of a derivation after
// its first. Whatever follows one of those waits for it.
function numberSteps(body) {
  let step = 0;
  const first = body.querySelector(":scope > :not(h1, h2, h3)");
  const isContinued = body.parentElement.classList.contains("continued");
  const parts = ":scope > *, .answer, .line, .coursekit > *, .answer > *";
  for (const part of body.querySelectorAll(parts)) {
    const pauses = part.matches("[data-pause]") && !(isContinued && part === first);
    if (pauses || part.matches(".answer, .line + .line")) step++;
    if (step === 0) continue;
    part.classList.add("fragment");
    part.dataset.fragmentIndex = step;
  }
}

// Arrow keys belong to a focused slider or menu, and the space bar to a tick box. The rest of a
// clicker's keys still turn the page.
function leaveSliders(event) {
  if (!event.target.matches(".explorer :is(input, select)")) return;
  const turn = { PageDown: Reveal.next, PageUp: Reveal.prev, Escape: () => {} };
  Object.assign(turn, event.target.type === "checkbox" ? { ArrowRight: Reveal.next, ArrowLeft: Reveal.prev } : { " ": Reveal.next });
  if (event.key.startsWith("Arrow")) event.stopPropagation();
  if (!(event.key in turn)) return;
  event.preventDefault();
  event.stopPropagation();
  event.target.blur();
  turn[event.key]();
}

// A slider that is moved on the projector moves in the speaker's window, and the other way round.
function shareSliders(explorers) {
  const others = new Set(isInSpeakersWindow && parent.opener ? [parent.opener] : []);
  const tell = (other, explorer) => other.postMessage({ explorer, positions: explorers[explorer].positions() }, "*");
  explorers.forEach((figure, explorer) => {
    figure.addEventListener("moved", () => others.forEach((other) => tell(other, explorer)));
  });
  addEventListener("message", ({ data, source }) => {
    explorers[data?.explorer]?.move(data.positions);
    if (data?.joins !== true) return;
    others.add(source);
    explorers.forEach((_, explorer) => tell(source, explorer));
  });
  others.forEach((projector) => projector.postMessage({ joins: true }, "*"));
}
