// The widget. One request is with the kernel at a time, so a fast drag skips frames and queues none.

const PATIENCE = 3000; // milliseconds, after which a request is taken to be lost
const SILENCE = 1000; // milliseconds without an answer, after which the student is told
const NO_ANSWER = "Python has not answered. If a cell is running, wait for it. If the kernel was "
  + "restarted, run the notebook again from the top.";

function render({ model, el }) {
  const root = el.appendChild(element("div", "ck-live"));
  let askedAt = -Infinity, waiting = null, alarm;

  const view = explorerView(root, model.get("about"), ({ drag }) => {
    waiting = { drag };
    if (performance.now() - askedAt > PATIENCE) ask();
  });

  const notice = element("p", "ck-notice", { role: "alert" }, NO_ANSWER);

  function ask() {
    const request = { ...waiting, positions: view.positions, narrow: view.narrow };
    askedAt = performance.now();
    waiting = null;
    alarm ??= setTimeout(() => root.querySelector(".ck-screen").append(notice), SILENCE);
    model.send(request);
  }

  function show() {
    const shown = model.get("shown");
    askedAt = -Infinity;
    clearTimeout(alarm);
    alarm = undefined;
    notice.remove();
    if (!waiting || waiting.drag) view.positions = shown.positions;
    if (waiting) ask();
    view.show({ ...shown, scenery: model.get("scenery") });
  }

  // Jupyter would take these keys to move between cells. Notebook 7 does so on their way down.
  function keepKeys(event) {
    const isOurs = root.contains(event.target) && event.target.matches("[type=range], select");
    if (isOurs && /^(Arrow|Home|End)/.test(event.key)) event.stopPropagation();
  }

  addEventListener("keydown", keepKeys, true);
  model.on("change:shown", show);
  show();
  return () => {
    model.off("change:shown", show);
    removeEventListener("keydown", keepKeys, true);
  };
}

export default { render };
