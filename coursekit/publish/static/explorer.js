// Explorers without a kernel. Each one's script calls showFilm with its frames.

function showFilm({ tracks, backdrops, frames }) {
  const figure = document.currentScript.closest(".explorer");
  const sliders = [...figure.querySelectorAll("input")];
  const backdrop = figure.querySelector(".screen img");
  const overlay = Object.assign(new Image(), { alt: "" });
  const caption = figure.querySelector("figcaption");
  const png = (data) => `data:image/png;base64,${data}`;

  function show() {
    const [scene, marks, words] = frames[sliders.map((slider) => slider.value).join()];
    if (backdrop.src !== png(backdrops[scene])) backdrop.src = png(backdrops[scene]);
    overlay.src = png(marks);
    backdrop.after(overlay);
    caption.innerHTML = words;
  }

  function label(slider, at) {
    slider.ariaValueText = tracks[at].stops[slider.value];
    slider.previousElementSibling.textContent = slider.ariaValueText;
  }

  figure.move = (positions) => {
    sliders.forEach((slider, at) => { slider.value = positions[at]; });
    sliders.forEach(label);
    show();
  };
  figure.positions = () => sliders.map((slider) => slider.value);
  figure.captions = [...new Set(Object.values(frames).map((frame) => frame[2]))];

  figure.addEventListener("input", () => figure.move(figure.positions()));
  figure.querySelector(".tracks button").addEventListener("click", () => {
    figure.move(tracks.map((track) => track.start));
    figure.dispatchEvent(new Event("input", { bubbles: true }));
  });
  sliders.forEach(label);
  sliders.forEach((slider) => { slider.disabled = false; });
}
