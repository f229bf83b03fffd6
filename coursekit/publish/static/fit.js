// Fit each slide to 1280×720. Type and pictures give a little, down to a floor that can still be
// read from the back. What does not fit then goes on to another slide.

// The size of the type in pixels, and the scale of the pictures.
const SIZES = [
  [36, 1.3], [34, 1.25], [32, 1.2], [32, 1.1], [30, 1.1], [30, 1],
  [28, 1], [26, 1], [26, 0.92], [24, 0.92], [24, 0.84],
];
const FLOOR = 20; // for a long equation or line of code

// Returns a line on each slide that was too full.
function fitSlides(deck) {
  const overfull = [];
  for (let slide = deck.firstElementChild, n = 1; slide; slide = slide.nextElementSibling, n++) {
    const name = `slide ${n} (from cell ${slide.dataset.cell})`;
    const body = slide.querySelector(".body");
    if (!fit(slide, body)) {
      const excess = Math.max(body.scrollHeight - body.clientHeight, 0);
      const fault = excess ? `is ${excess} pixels too tall` : "is too wide";
      const outcome = excess && spill(slide, body) ? "continues on another slide" : "scrolls";
      overfull.push(`${name} ${fault}, so it ${outcome}.`);
      body.classList.toggle("scrolls", !fit(slide, body));
    }
    spread(body);
    slide.querySelector(".count")?.replaceChildren(n);
  }
  return overfull;
}

function fit(slide, body) {
  return SIZES.some(([type, picture]) => {
    slide.style.setProperty("--type", `${type}px`);
    slide.style.setProperty("--picture", picture);
    body.querySelectorAll(".display, pre, h2").forEach(squeeze);
    const fits = () => !isTooTall(body) && body.scrollWidth <= body.clientWidth;
    const explorers = [...body.querySelectorAll(".explorer")];
    explorers.forEach((figure) => { figure.querySelector("figcaption").style.minHeight = ""; });
    if (!fits() && type > 24) return false;
    explorers.forEach(makeRoomForCaptions);
    return fits();
  });
}

const isTooTall = (body) => body.scrollHeight > body.clientHeight;

// A long equation, line of code or section heading shrinks alone, not with the words around it.
function squeeze(box) {
  box.style.removeProperty("--squeeze");
  const width = box.offsetWidth;
  box.style.width = "max-content";
  const room = width / box.offsetWidth;
  box.style.width = "";
  const floor = FLOOR / parseFloat(getComputedStyle(box).fontSize);
  if (room < 1) box.style.setProperty("--squeeze", Math.min(1, Math.max(room - 0.01, floor)));
}

// Share out some of the room that is left, so that a short slide does not huddle at the top.
function spread(body) {
  const blocks = [...body.querySelectorAll(":scope > :not(h1, h2, h3)")];
  if (blocks.length === 0) return;
  const slack = body.getBoundingClientRect().bottom - blocks.at(-1).getBoundingClientRect().bottom;
  const air = Math.max(0, Math.min(slack / (blocks.length + 2), 26));
  const above = Math.max(0, Math.min((slack - air * blocks.length) / 4, 70));
  body.style.setProperty("--air", `${air}px`);
  blocks[0].style.marginTop = `${above}px`;
}

// The tallest caption must fit, not just the first.
function makeRoomForCaptions(figure) {
  const caption = figure.querySelector("figcaption");
  const first = caption.innerHTML;
  caption.innerHTML = figure.captions.map((words) => `<div>${words}</div>`).join("");
  const tallest = Math.max(...[...caption.children].map((each) => each.offsetHeight));
  caption.innerHTML = first;
  caption.style.minHeight = `${tallest}px`;
}

// Move blocks from the end to a new slide, which repeats the heading. False if there is only one.
function spill(slide, body) {
  const heading = body.querySelector(":scope > :is(h1, h2, h3):first-child");
  const blocks = [...body.children].filter((block) => block !== heading);
  if (blocks.length < 2) return false;
  const next = slide.cloneNode(true);
  next.className = "slide idea continued";
  next.querySelector(".kicker")?.remove();
  const rest = next.querySelector(".body");
  rest.replaceChildren();
  slide.style.setProperty("--type", "28px");
  while (blocks.length > 1 && isTooTall(body)) rest.prepend(blocks.pop());
  if (heading) {
    const again = document.createElement("h3");
    again.innerHTML = (heading.querySelector(":scope > span:not([class])") ?? heading).innerHTML;
    rest.prepend(again);
  }
  slide.after(next);
  return true;
}
