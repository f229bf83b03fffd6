// Run once, by the style sheet's load event, because ipywidgets cannot set ARIA attributes.
const explorer = this.closest(".ck-explorer");
const describe = () => {
  // A live region must outlast its text, so it is the caption's container.
  explorer.querySelector(".ck-caption")?.setAttribute("aria-live", "polite");
  explorer.querySelectorAll("img").forEach((picture) => (picture.alt = this.dataset.alt));
  explorer.querySelectorAll("[role=slider]").forEach((handle) => {
    handle.ariaLabel = handle.closest(".widget-slider").querySelector("label").textContent;
  });
};
describe();
new MutationObserver(describe).observe(explorer, { childList: true, subtree: true });
