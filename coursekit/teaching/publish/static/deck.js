// Start the deck. With ?print-pdf in the address, the slides are laid out as pages instead.

const isPrinting = location.search.includes("print-pdf");
const isInSpeakersWindow = window !== parent && location.search.includes("receiver");
const ownAddress = () => location.href.split(/[?#]/)[0];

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
  const explorers = [...deck.querySelectorAll(".ck-explorer")];
  if (isInSpeakersWindow) followProjector(explorers);
  else leadSpeakersWindow(explorers);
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

// Arrow keys belong to a focused slider, menu or row of buttons, and the space bar to a tick box.
// The rest of a clicker's keys still turn the page.
function leaveSliders(event) {
  if (!event.target.matches(".explorer :is(input, select, .ck-buttons button)")) return;
  const turn = { PageDown: Reveal.next, PageUp: Reveal.prev, Escape: () => {} };
  if (event.target.type === "checkbox") Object.assign(turn, { ArrowRight: Reveal.next, ArrowLeft: Reveal.prev });
  else turn[" "] = Reveal.next;
  if (event.key.startsWith("Arrow") || event.key === "Enter") event.stopPropagation();
  if (event.key.startsWith("Arrow") && event.target.matches("button")) pressNeighbour(event);
  if (!(event.key in turn)) return;
  event.preventDefault();
  event.stopPropagation();
  event.target.blur();
  turn[event.key]();
}

function pressNeighbour({ target, key }) {
  const buttons = [...target.parentElement.querySelectorAll("button")];
  const pressed = buttons.findIndex((button) => button.matches("[aria-pressed=true]"));
  const neighbour = buttons[pressed + (key === "ArrowRight" || key === "ArrowDown" ? 1 : -1)];
  neighbour?.focus();
  neighbour?.click();
}

// The speaker's window holds two copies of the deck, and outlives the projector's page. So each
// copy calls the projector every second, and starts again when another page answers.
function followProjector(explorers) {
  const settings = new URLSearchParams(location.search);
  let joined;
  const call = () => parent.opener?.postMessage({ calls: true, joined }, "*");
  addEventListener("message", ({ data, source }) => {
    if (source !== parent.opener || !data?.page) return;
    const isSameDeck = data.address === ownAddress();
    if (isSameDeck && (joined ?? data.page) === data.page) {
      joined = data.page;
      return;
    }
    settings.set("page", data.page); // Otherwise a reloaded deck's address would be the same.
    location.replace(`${data.address}?${settings}#/${data.slide}`);
  });
  shareSliders(explorers, () => [parent.opener], () => joined);
  setInterval(call, 1000);
  call();
}

function leadSpeakersWindow(explorers) {
  const page = Math.random().toString(36).slice(2);
  const copies = new Set();
  const tell = shareSliders(explorers, () => copies, () => page);
  addEventListener("message", ({ data, source }) => {
    if (!data?.calls || data.joined === page) return;
    source.postMessage({ page, address: ownAddress(), slide: Reveal.getIndices().h }, "*");
    copies.add(source);
    explorers.forEach((_, explorer) => tell(source, explorer));
    Reveal.dispatchEvent({ type: "overviewhidden" }); // on which the notes plug-in sends its place
  });
}

// A slider that is moved on the projector moves in the speaker's window, and the other way round.
function shareSliders(explorers, others, projectorsPage) {
  function tell(other, explorer) {
    other?.postMessage({ on: projectorsPage(), explorer, positions: explorers[explorer].positions() }, "*");
  }
  explorers.forEach((figure, explorer) => {
    figure.addEventListener("moved", () => others().forEach((other) => tell(other, explorer)));
  });
  addEventListener("message", ({ data }) => {
    if (!data?.positions || data.on !== projectorsPage()) return;
    explorers[data.explorer].move(data.positions);
  });
  return tell;
}
