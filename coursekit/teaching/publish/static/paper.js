// A wide equation or table is broken up to fit the page. What cannot be broken is shrunk.

document.documentElement.style.setProperty("--running-title", JSON.stringify(document.title));
// The command numbers these pages itself, since they are also bound into a book.
if (location.search.includes("unnumbered")) document.documentElement.style.setProperty("--page-number", '""');

const SMALLEST = 0.8; // Down to this scale, shrinking reads better than breaking.

function fitToPaper() {
  const main = document.querySelector("main");
  main.querySelectorAll("details").forEach((fold) => { fold.open = true; });
  const room = (box) => main.getBoundingClientRect().right - box.getBoundingClientRect().left;
  const scale = (box) => room(box) / Math.max(box.getBoundingClientRect().width, box.scrollWidth);
  for (const formula of main.querySelectorAll(".maths")) {
    if (scale(formula.querySelector("mjx-math")) < SMALLEST) wrapEquation(formula);
  }
  for (const table of main.querySelectorAll("table")) {
    if (scale(table) < SMALLEST) splitColumns(table, room(table));
  }
  for (const pre of main.querySelectorAll("pre.aligned")) {
    pre.style.whiteSpace = "pre"; // Wrapping garbles its columns.
    if (scale(pre) < SMALLEST ** 2) pre.style.whiteSpace = "";
  }
  for (const wide of main.querySelectorAll("mjx-math, table, pre.aligned")) {
    if (scale(wide) < 0.999) wide.style.zoom = 0.98 * scale(wide);
  }
}

addEventListener("beforeprint", () => {
  document.querySelectorAll("details").forEach((fold) => { fold.open = true; });
});
matchMedia("print").addEventListener("change", ({ matches }) => matches && fitToPaper());
