// Slides and paper cannot scroll, so what is too wide for them is broken up.

// Let an equation run on over several lines. It breaks after a comma if it can, or else before a sign.
function wrapEquation(formula) {
  if (formula.classList.contains("wrapped")) return;
  formula.classList.add("wrapped");
  const group = (parent, className) => parent.appendChild(Object.assign(document.createElement("span"), { className }));
  const isSign = (atom) => atom.matches("mjx-mo[space]") && atom.querySelector(".mjx-c2B, .mjx-c2212, .mjx-c3D");
  for (const row of formula.querySelectorAll("mjx-math, .line > mjx-mtd")) {
    const atoms = [...row.children].flatMap(ungrouped).filter((atom) => !atom.matches("mjx-tstrut"));
    let clause, term, previous;
    for (const atom of atoms) {
      const isSpace = atom.matches("mjx-mspace") || (atom.matches("mjx-mstyle") && atom.querySelector(":scope > mjx-mspace:only-child"));
      const startsClause = !clause || (!isSpace && previous?.querySelector(":scope > .mjx-c2C"));
      if (startsClause) clause = group(row, "clause");
      if (startsClause || (isSign(atom) && !(previous && isSign(previous)))) term = group(clause, "term");
      term.append(atom);
      if (!isSpace) previous = atom;
    }
  }
}

// A sum inside \left( … \right) is one group, unless it is opened up.
const ungrouped = (atom) => (atom.matches("mjx-mrow") ? [...atom.children].flatMap(ungrouped) : [atom]);

// Move the columns that do not fit to a table below. Each part keeps the names of the rows.
function splitColumns(table, width) {
  if (table.getBoundingClientRect().width <= width || table.tBodies.length === 0) return;
  const grid = cellsByPlace(table);
  const first = grid[table.tBodies[0].rows[0]?.rowIndex] ?? [];
  const names = Math.max(1, first.findIndex((cell) => cell.matches("td")));
  const count = Math.max(...grid.map((row) => row.length));
  if (count < names + 2) return;
  const part = (from, to) => withColumns(table, grid, (at) => at < names || (at >= from && at < to));
  for (let from = names, to; from < count; from = to) {
    for (to = count; ; to--) {
      table.before(part(from, to));
      if (to === from + 1 || table.previousSibling.getBoundingClientRect().width <= width) break;
      table.previousSibling.remove();
    }
  }
  table.remove();
}

// A cell that spans several rows or columns is at each of its places.
function cellsByPlace(table) {
  const grid = [...table.rows].map(() => []);
  [...table.rows].forEach((row, top) => {
    let left = 0;
    for (const cell of row.cells) {
      while (grid[top][left]) left++;
      for (const line of grid.slice(top, top + cell.rowSpan)) {
        for (let at = left; at < left + cell.colSpan; at++) line[at] = cell;
      }
    }
  });
  return grid;
}

function withColumns(table, grid, isWanted) {
  const copy = table.cloneNode(true);
  [...table.rows].forEach((row, top) => {
    const copies = [...copy.rows[top].cells];
    [...row.cells].forEach((cell, at) => {
      const span = grid[top].filter((each, column) => each === cell && isWanted(column)).length;
      if (span) copies[at].colSpan = span;
      else copies[at].remove();
    });
  });
  return copy;
}
