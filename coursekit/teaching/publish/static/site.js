// Comforts for reading a lesson on a screen. The page is whole without them.

for (const table of document.querySelectorAll("main table:not(.ck-working)")) {
  const scroller = Object.assign(document.createElement("div"), { className: "scroller" });
  table.replaceWith(scroller);
  scroller.append(table);
}

// A formula cannot break across lines. One that is wider than the screen gets a line to itself.
// A wide equation shrinks a little, or else runs on, as on paper. Whatever must still scroll says
// so, and can do so from the keyboard.
const MOST_SQUEEZE = 0.75;

function allowForWidth(box) {
  box.style.removeProperty("--squeeze");
  const room = () => box.clientWidth / box.scrollWidth - 0.02;
  if (box.matches(".display") && box.scrollWidth > box.clientWidth) {
    const squeeze = Math.max(room(), MOST_SQUEEZE);
    if (room() < MOST_SQUEEZE) wrapEquation(box); // from paper.js
    box.style.setProperty("--squeeze", squeeze);
  }
  if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  else box.removeAttribute("tabindex");
}

function allowForWidths() {
  // A formula that was too wide for its line may fit a wider one.
  for (const formula of document.querySelectorAll("main .too-wide")) formula.classList.remove("display", "too-wide");
  for (const formula of document.querySelectorAll("main .maths:not(.display)")) {
    const line = formula.closest("p, li, td, main");
    if (formula.offsetWidth > line.clientWidth - 32 && !line.matches("td")) formula.classList.add("display", "too-wide");
  }
  document.querySelectorAll("main :is(pre, .display, .scroller, figcaption)").forEach(allowForWidth);
}

let width;
addEventListener("load", () => document.fonts.ready.then(allowForWidths));
addEventListener("toggle", allowForWidths, true);
addEventListener("resize", () => {
  if (width !== innerWidth) allowForWidths(); // A phone's height changes as it scrolls.
  width = innerWidth;
});

// Beside the text, the outline stands open, and follows the reader.
const outline = document.querySelector(".outline details");
if (outline) {
  outline.open = matchMedia("(min-width: 1060px)").matches;
  const links = [...outline.querySelectorAll("a")];
  const heading = (link) => document.getElementById(link.getAttribute("href").slice(1));
  addEventListener("scroll", () => {
    const reached = links.filter((link) => heading(link).getBoundingClientRect().top < 160).at(-1);
    for (const link of links) link.setAttribute("aria-current", link === reached ? "location" : "false");
  }, { passive: true });
}
