// Fit each slide to 1280×720. Type and pictures give a little, down to a floor that can still be
// read from the back. What does not fit then goes on to another slide.

// The size of the type in pixels, and the scale of the pictures.
const SIZES = [
  [36, 1.3], [34, 1.25], [32, 1.2], [32, 1.1], [30, 1.1], [30, 1],
  [28, 1], [26, 1], [26, 0.92], [24, 0.92], [24, 0.84],
];
const FLOOR = 20; // for a long equation or line of code

const SMALLEST_PICTURE = 220; // pixels high, under its code

// Returns a line on each slide that was too full.
function fitSlides(deck, isPrinting) {
  const overfull = [];
  for (let slide = deck.firstElementChild, n = 1; slide; slide = slide.nextElementSibling, n++) {
    const name = `slide ${n} (from cell ${slide.dataset.cell})`;
    const body = slide.querySelector(".body");
    if (!fit(slide, body) && !(breakUpWideBlocks(body) && fit(slide, body))) {
      const excess = Math.max(body.scrollHeight - body.clientHeight, 0);
      const fault = excess ? `is ${excess} pixels too tall` : "is too wide";
      const spills = excess && spill(slide, body);
      const fits = fit(slide, body);
      if (spills && !slide.matches(".continued")) overfull.push(`${name} ${fault}, so it continues on another slide.`);
      if (!fits) {
        overfull.push(`${name} ${spills ? "is too large" : fault}, so it scrolls, and is shrunk in the PDF.`);
        if (isPrinting) shrink(body);
        else body.classList.add("scrolls");
      }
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
    const fits = () => !isTooTall(body) && !isTooWide(body);
    const explorers = [...body.querySelectorAll(".ck-explorer")];
    explorers.forEach((figure) => { figure.querySelector("figcaption").style.minHeight = ""; });
    if (!fits() && type > 24) return false;
    explorers.forEach(makeRoomForCaptions);
    return fits();
  });
}

const isTooTall = (body) => body.scrollHeight > body.clientHeight;
const isTooWide = (body) => body.scrollWidth > body.clientWidth;

// Whether there were any.
function breakUpWideBlocks(body) {
  if (!isTooWide(body)) return false;
  const room = (box) => body.getBoundingClientRect().right - box.getBoundingClientRect().left;
  for (const formula of body.querySelectorAll(".maths")) {
    const drawn = formula.querySelector("mjx-math");
    if (drawn.getBoundingClientRect().width > room(drawn)) wrapEquation(formula);
  }
  body.querySelectorAll("table").forEach((table) => splitColumns(table, room(table)));
  return true;
}

function shrink(body) {
  for (const pre of body.querySelectorAll(".aligned")) {
    if (pre.scrollWidth > 1.6 * pre.clientWidth) pre.classList.remove("aligned"); // so that it wraps
  }
  const blocks = body.querySelectorAll(":scope > :not(h1, h2, h3:not(:only-child))");
  for (let zoom = 0.95; zoom > 0.05 && (isTooTall(body) || isTooWide(body)); zoom *= 0.95) {
    blocks.forEach((block) => { block.style.zoom = zoom; });
  }
}

// A long equation, line of code or section heading shrinks alone, not with the words around it.
function squeeze(box) {
  box.style.removeProperty("--squeeze");
  if (box.matches(".wrapped")) return;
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

// Move what does not fit to a new slide, which repeats the heading. False if nothing was moved.
function spill(slide, body) {
  const heading = body.querySelector(":scope > :is(h1, h2, h3):first-child");
  slide.style.setProperty("--type", "28px");
  const start = placeToBreak(body, [...body.children].filter((block) => block !== heading));
  if (!start) return false;
  const next = slide.cloneNode(true);
  next.className = "slide idea continued";
  next.querySelector(".kicker")?.remove();
  const rest = next.querySelector(".body");
  rest.replaceChildren(cutFrom(start, body));
  if (heading) {
    const again = document.createElement("h3");
    again.innerHTML = (heading.querySelector(":scope > span:not([class])") ?? heading).innerHTML;
    rest.prepend(again);
  }
  slide.after(next);
  return true;
}

// The first thing to go on the next slide. A block moves whole if it would fit there, and code
// stays with the start of its output.
function placeToBreak(body, blocks) {
  const { bottom } = body.getBoundingClientRect();
  const isCutOff = (part) => part.getBoundingClientRect().bottom > bottom;
  const at = blocks.findIndex(isCutOff);
  if (at < 0) return null;
  const block = blocks[at];
  const isOutput = block.matches(".output, .printout, .picture") && blocks[at - 1]?.matches(".code");
  const opener = isOutput ? blocks[at - 1] : block;
  const top = (part) => part.getBoundingClientRect().top;
  const isFirst = opener === blocks[0];
  if (!isFirst && top(block) + block.offsetHeight - top(opener) <= bottom - top(blocks[0])) return opener;
  const parts = partsOf(block);
  const within = parts.findIndex(isCutOff);
  if (within > 0) return parts[within];
  if (!isFirst) return opener;
  if (isOutput && block.matches(".picture") && bottom - top(block) >= SMALLEST_PICTURE) {
    block.style.setProperty("--room", `${Math.floor(bottom - top(block))}px`);
    return blocks[at + 1];
  }
  return isOutput ? block : blocks[at + 1];
}

// The items, rows or lines that a block can be broken between.
function partsOf(block) {
  if (block.matches("pre") && !block.querySelector(".code-line")) {
    const text = block.querySelector("code") ?? block;
    text.innerHTML = text.innerHTML.split("\n").map((line) => `<span class="code-line">${line}</span>`).join("");
  }
  const isContainer = block.matches("div, blockquote") && block.children.length > 0;
  if (isContainer) return [...block.children].flatMap(partsOf);
  const parts = block.querySelectorAll(":scope > li, :scope > tbody > tr, .code-line, .line");
  return parts.length > 0 ? [...parts] : [block];
}

// Take away everything from `start` on. A broken table repeats its head, and a list counts on.
function cutFrom(start, body) {
  while (start.parentElement !== body && start.matches(":first-child, thead + tbody")) start = start.parentElement;
  const [table, list] = ["table", "ol"].map((kind) => start.parentElement.closest(kind));
  if (table) repeatSpanningCells(table, start);
  const range = document.createRange();
  range.selectNodeContents(body);
  range.setStartBefore(start);
  const rest = range.extractContents();
  if (table?.tHead) rest.querySelector("table").prepend(table.tHead.cloneNode(true));
  if (list) rest.querySelector("ol").start = list.start + list.children.length;
  return rest;
}

function repeatSpanningCells(table, row) {
  const grid = cellsByPlace(table);
  row.replaceChildren(...[...new Set(grid[row.rowIndex])].map((cell) => {
    const rowSpan = grid.slice(row.rowIndex).filter((line) => line.includes(cell)).length;
    return Object.assign(cell.cloneNode(true), { rowSpan });
  }));
}
