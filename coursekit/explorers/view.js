// An explorer in a page: its picture, handles, controls and caption. The widget and the published
// pages share this, and differ only in where their pictures come from.

// Pixels. Below 662, the wide picture's labels would be under 11. In a window that is wider than it
// is tall they may go down to 9, since a stack of panels would push the controls out of sight.
const narrowerThan = () => (matchMedia("(orientation: landscape)").matches ? 540 : 662);

function element(tag, className, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), className && { className });
  for (const [name, value] of Object.entries(properties)) {
    if (name === "role" || name.startsWith("aria-")) made.setAttribute(name, value); // Firefox 115 has no such properties.
    else made[name] = value;
  }
  made.append(...children);
  return made;
}

// Fills `root`, and calls `onChange({ drag, track })` whenever it needs another picture. `track` is
// the number of the control that was moved, if one was. A drag has the number of a `handle`, and
// the place that it was taken `to`, in shares of the picture's size.
function explorerView(root, { description, tracks }, onChange, mayStack = () => true) {
  const ids = `ck${Math.random().toString(36).slice(2)}-`; // A page may hold the same picture twice.
  const inputs = tracks.map((track) => control(track));
  const reset = element("button", "ck-reset", { type: "button" }, "Reset");
  const hint = element("span", "ck-hint", { "aria-hidden": "true", hidden: true });
  const controls = element("div", "ck-controls", {}, ...inputs.map((input) => input.box));
  controls.append(element("div", "ck-extras", {}, hint, reset));
  const picture = element("div", "ck-picture", { role: "img", "aria-label": description });
  const screen = element("div", "ck-screen", {}, picture);
  const caption = element(root.matches("figure") ? "figcaption" : "div", "ck-caption", { "aria-live": "polite" });
  const handles = draggable(screen, (drag) => onChange({ drag }));
  let sceneryShown, captionShown, width = root.clientWidth;

  const view = {
    get positions() { return inputs.map((input) => input.read()); },
    set positions(positions) { inputs.forEach((input, at) => input.write(positions[at])); },
    get narrow() { return width > 0 && width < narrowerThan() && mayStack(); },
    show({ scenery, marks, grips, narrow, caption: words }) {
      const own = (markup) => markup.replaceAll("ck-id-", ids);
      if (scenery !== sceneryShown) {
        picture.innerHTML = own(sceneryShown = scenery);
        picture.firstElementChild.setAttribute("aria-hidden", "true"); // The description stands in for its loose words.
      }
      picture.querySelector(".ck-marks").innerHTML = own(marks);
      if (words !== captionShown) caption.innerHTML = captionShown = words;
      root.classList.toggle("ck-narrow", narrow);
      handles.place(grips);
      const advice = ["", "Drag the ring"][grips.filter(Boolean).length] ?? "Drag the rings";
      if (advice !== hint.textContent) Object.assign(hint, { textContent: advice, hidden: !advice });
    },
  };

  root.classList.add("ck-explorer");
  root.replaceChildren(screen, controls, caption);
  inputs.forEach((input, track) => input.box.addEventListener("input", () => onChange({ track })));
  reset.addEventListener("click", () => {
    view.positions = tracks.map((track) => track.start);
    onChange({});
  });
  // The frame's delay keeps the new layout out of the observer's own round of measuring.
  new ResizeObserver(() => requestAnimationFrame(() => {
    width = root.clientWidth || width; // kept, since to ask for it in a move would lay out the page
    if (view.narrow !== root.matches(".ck-narrow")) onChange({});
  })).observe(root);
  return view;
}

// Controls. Each kind gives its `parts`, a way to `read` and `write` its position, and its `words`.

function control(track) {
  const { parts, read, write, words } = { slider, buttons, menu, ticks }[track.kind](track);
  const reading = element("b", "ck-reading", { "aria-hidden": "true" });
  const group = parts.some((part) => part.matches("button, label")) ? { role: "group", "aria-label": track.label } : {};
  const box = element("div", `ck-control ck-${track.kind}`, group, element("span", "ck-label", {}, track.label), reading, ...parts);
  const update = (position) => {
    write(position);
    reading.textContent = words(position);
  };
  box.addEventListener("input", () => update(read()));
  update(track.start);
  return { box, read, write: update };
}

function slider({ label, stops, scale, glides }) {
  const max = scale ? scale.last : stops.length - 1;
  const input = element("input", "", { type: "range", max, role: "slider", "aria-label": label, disabled: max === 0 });
  const number = (at) => (scale.low + at * scale.step).toFixed(scale.decimals).replace(/^-(?=[0.]*$)/, "");
  const words = (at) => (scale ? number(at).replace("-", "−") : stops[Math.round(at)]);
  let position;
  function write(at) {
    position = at;
    input.setAttribute("aria-valuetext", words(at));
    if (input.step !== "any") input.value = at;
  }
  function letGo() {
    if (input.step !== "any") return;
    Object.assign(input, { step: 1, value: position });
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
  if (glides) { // The thumb stays under a pointer, between the stops. Keys go from stop to stop.
    input.addEventListener("pointerdown", (event) => { if (event.button === 0) input.step = "any"; });
    for (const kind of ["pointerup", "pointercancel", "blur"]) addEventListener(kind, letGo);
  }
  return { parts: [input], read: () => Number(input.value), write, words };
}

function buttons({ stops }) {
  const parts = stops.map((words) => element("button", "", { type: "button" }, words));
  const write = (at) => parts.forEach((button, own) => button.setAttribute("aria-pressed", own === at));
  parts.forEach((button, at) => button.addEventListener("click", () => {
    write(at);
    button.dispatchEvent(new Event("input", { bubbles: true }));
  }));
  const read = () => parts.findIndex((button) => button.matches("[aria-pressed=true]"));
  return { parts, read, write, words: (at) => stops[at] };
}

function menu({ label, stops }) {
  const select = element("select", "", { "aria-label": label }, ...stops.map((words) => new Option(words)));
  const write = (at) => { select.selectedIndex = at; };
  return { parts: [select], read: () => select.selectedIndex, write, words: (at) => stops[at] };
}

// A film may lack some patterns. Then the box that was clicked has its way, and others give.
function ticks({ boxes, patterns }) {
  const inputs = boxes.map(() => element("input", "", { type: "checkbox" }));
  let clicked = 0;
  inputs.forEach((input, at) => {
    input.disabled = patterns?.every((pattern) => pattern[at] === patterns[0][at]) ?? false;
    input.addEventListener("input", () => { clicked = at; });
  });
  const isTicked = (position, at) => (patterns?.[position] ?? position)[at] === "1";
  function read() {
    if (!patterns) return inputs.map((input) => Number(input.checked)).join("");
    const weight = (at) => (at === clicked ? inputs.length : 1);
    return least(patterns.keys(), (position) => inputs.reduce(
      (sum, input, at) => sum + weight(at) * (input.checked !== isTicked(position, at)), 0));
  }
  return {
    parts: inputs.map((input, at) => element("label", "", {}, input, boxes[at])),
    read,
    write: (position) => inputs.forEach((input, at) => { input.checked = isTicked(position, at); }),
    words: (position) => boxes.filter((_, at) => isTicked(position, at)).join(", ") || "none",
  };
}

// The first of the items with the lowest cost.
function least(items, cost) {
  return [...items].map((item) => [item, cost(item)]).reduce((best, next) => (next[1] < best[1] ? next : best))[0];
}

// Handles. Only they take a touch, so a finger anywhere else still scrolls the page.

function draggable(screen, onDrag) {
  const handles = [];
  let grips = [], held;

  function pointer({ clientX, clientY }) {
    const { left, top, width, height } = screen.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
  }

  screen.addEventListener("pointerdown", (event) => {
    if (!event.target.closest(".ck-handle") || event.button !== 0 || held) return;
    const [x, y] = pointer(event);
    // Handles may overlap, so it is the nearest that is taken, and not the uppermost.
    const handle = least(grips.keys(), (at) => (grips[at] ? gapTo(grips[at], [x, y], screen) : Infinity));
    held = { handle, id: event.pointerId, slip: [grips[handle][0] - x, grips[handle][1] - y] };
    screen.setPointerCapture(event.pointerId);
    screen.classList.add("ck-dragging");
    event.preventDefault();
  });
  screen.addEventListener("pointermove", (event) => {
    if (event.pointerId !== held?.id) return;
    onDrag({ handle: held.handle, to: pointer(event).map((share, axis) => share + held.slip[axis]) });
  });
  screen.addEventListener("lostpointercapture", (event) => {
    if (event.target !== screen) return;
    held = undefined;
    screen.classList.remove("ck-dragging");
  });

  function place(latest) {
    grips = latest;
    while (handles.length < grips.length) handles.push(screen.appendChild(element("div", "ck-handle", {}, element("i"))));
    handles.forEach((handle, at) => {
      handle.hidden = !grips[at];
      if (handle.hidden) return;
      const [left, top, width, height] = grips[at].slice(0, 4).map((share) => `${100 * share}%`);
      Object.assign(handle.style, { left, top, width, height });
      handle.dataset.ways = grips[at][4];
      handle.classList.toggle("ck-line", grips[at][2] + grips[at][3] > 0);
    });
  }
  return { place };
}

// In pixels, from a place in the picture to a point or a line.
function gapTo([x, y, width, height], [toX, toY], screen) {
  const beyond = (gap, length) => Math.max(Math.abs(gap) - length / 2, 0);
  return Math.hypot(beyond(toX - x, width) * screen.clientWidth, beyond(toY - y, height) * screen.clientHeight);
}

