// Paper cannot scroll, so a wide equation or table is shrunk to the width of the page.

document.documentElement.style.setProperty("--running-title", JSON.stringify(document.title));

function shrinkToPage() {
  const edge = document.querySelector("main").getBoundingClientRect().right;
  for (const wide of document.querySelectorAll("main :is(.display mjx-math, table)")) {
    const { left, right } = wide.getBoundingClientRect();
    if (right > edge) wide.style.zoom = (0.98 * (edge - left)) / (right - left);
  }
}

addEventListener("beforeprint", () => {
  document.querySelectorAll("details").forEach((fold) => { fold.open = true; });
});
matchMedia("print").addEventListener("change", ({ matches }) => matches && shrinkToPage());
