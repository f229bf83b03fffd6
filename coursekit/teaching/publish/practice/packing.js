// One variant, out of the columns that packing.py made.

function unpacked(column, variant) {
  if ("same" in column) return column.same;
  if (column.each) return column.each[variant];
  if (column.text) return column.text.map((piece) => unpacked(piece, variant)).join("");
  if (column.kinds) {
    const kind = column.kinds[variant];
    const before = column.kinds.slice(0, variant).filter((other) => other === kind).length;
    return unpacked(column.parts[kind], before);
  }
  const values = column.parts.map((part) => unpacked(part, variant));
  return column.keys ? Object.fromEntries(column.keys.map((key, at) => [key, values[at]])) : values;
}
