// Runs at build time, in a bare JavaScript engine. maths.py loads MathJax's parts after this.

var global = globalThis;
var MathJax = { loader: { require: () => {} }, startup: { ready: () => {} } };
var adaptor, page;

function start() {
  const { adaptors, handlers, a11y, input, output, mathjax } = MathJax._;
  adaptor = adaptors.liteAdaptor.liteAdaptor();
  const handler = new handlers.html.HTMLHandler.HTMLHandler(adaptor);
  mathjax.mathjax.handlers.register(a11y["assistive-mml"].AssistiveMmlHandler(handler));
  // JupyterLab's packages, less the two that would typeset a mistake instead of reporting it.
  const lenient = ["noerrors", "noundefined"];
  page = mathjax.mathjax.document("", {
    InputJax: new input.tex_ts.TeX({
      packages: input.tex.AllPackages.AllPackages.filter((name) => !lenient.includes(name)),
      formatError: (_, error) => { throw error; },
    }),
    OutputJax: new output.chtml_ts.CHTML({
      font: new output.chtml.fonts.tex_ts.TeXFont({ fontURL: "../../mathjax" }),
    }),
  });
}

function typeset(tex, display) {
  try {
    const formula = page.convert(tex, { display });
    if (display && /\\begin\{(align|gather)/.test(tex)) markRows(formula);
    return { html: adaptor.outerHTML(formula) };
  } catch (error) {
    return { error: error.message };
  }
}

// The rows of the outermost table are the lines of a derivation. A matrix's rows are not.
function markRows(formula) {
  const [table] = adaptor.tags(formula, "mjx-itable");
  for (const row of table ? adaptor.childNodes(table) : []) adaptor.addClass(row, "line");
}

function stylesheet() {
  return adaptor.textContent(page.outputJax.styleSheet(page));
}
