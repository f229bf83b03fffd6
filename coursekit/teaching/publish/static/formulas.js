// Measures each formula, so that the stylesheet can shrink a wide one to its column.

window.laidOut = new Promise((loaded) => addEventListener("load", loaded)).then(async () => {
  await document.fonts.ready;
  const formulas = [...document.querySelectorAll(".sheet .maths")];
  document.body.classList.add("measuring");
  const widths = formulas.map((each) => each.offsetWidth / parseFloat(getComputedStyle(each).fontSize));
  document.body.classList.remove("measuring");
  formulas.forEach((each, at) => each.style.setProperty("--ems", widths[at]));
  for (const each of formulas) if (each.scrollWidth > each.clientWidth + 1) each.tabIndex = 0;
});

document.getElementById("print").onclick = (event) => {
  event.preventDefault();
  print();
};
