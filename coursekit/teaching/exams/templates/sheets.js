// Deal each paper's blocks out onto sheets. A browser cannot number each paper's pages from 1,
// start it on a fresh sheet, or share what is left of a page among the spaces for working.

const MOST_GROWTH = 1.5; // The space for working may gain so many times its least height.

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function measured(node, section) {
  const room = node.querySelector(".room");
  const wide = [...node.querySelectorAll("table, pre, mjx-math")]
    .map((each) => [each, (0.98 * node.clientWidth) / Math.max(each.offsetWidth, each.scrollWidth)])
    .filter(([, scale]) => scale < 0.97);
  const height = node.getBoundingClientRect().height;
  return { node, section, room, wide, height, least: room?.getBoundingClientRect().height ?? 0 };
}

const total = (blocks, of = "height") => blocks.reduce((sum, block) => sum + block[of], 0);

// A question starts a page unless all of it fits on this one. If it needs several, they are
// filled evenly, which gives each part its share of the room.
function pagesOf(sections, depth) {
  const pages = [[]];
  let isClosed = false;
  for (const blocks of sections) {
    const { dataset } = blocks[0].section;
    const flows = "flows" in dataset;
    const needed = total(flows ? blocks.slice(0, 2) : blocks);
    if (pages.at(-1).length && (isClosed || total(pages.at(-1)) + needed > depth)) pages.push([]);
    const share = total(blocks) / Math.ceil(total(blocks) / depth);
    for (const block of blocks) {
      const page = pages.at(-1);
      const isFull = total(blocks) > depth && block.room && total(page) >= share;
      if (page.length && (isFull || total(page) + block.height > depth)) {
        const leads = page.length > 1 && page.at(-1).node.matches(".leads");
        const fits = page.at(-1).height + block.height <= depth;
        pages.push(leads && fits ? [page.pop()] : []);
      }
      pages.at(-1).push(block);
    }
    isClosed = "alone" in dataset;
  }
  return pages;
}

function fill(main, blocks, depth) {
  const growth = Math.min(MOST_GROWTH, (depth - total(blocks)) / total(blocks, "least"));
  for (const { node, section, room, wide, height, least } of blocks) {
    node.classList.add(...section.classList);
    if (room && growth > 0) room.style.minHeight = `${Math.floor(least * (1 + growth))}px`;
    for (const [each, scale] of wide) each.style.zoom = scale;
    if (height > depth) node.style.zoom = depth / height;
    const scale = Math.min(depth / height, ...wide.map(([, each]) => each));
    if (scale < 0.7) overfull.push(`${section.dataset.name} has something too large for the page, so it is printed small.`);
    main.append(node);
  }
}

function sheetsOf(article, pages, depth) {
  const { code, title, who, spare } = article.dataset;
  const count = pages.length + (pages.length % 2); // So that the next starts on a fresh sheet.
  return Array.from({ length: count }, (_, index) => {
    const [blocks, next] = [pages[index], pages[index + 1]?.[0]];
    const main = element("main", "");
    if (blocks) fill(main, blocks, depth);
    else main.append(element("p", "spare", spare));
    const link = Object.assign(element("a", "code", code), { href: `#${code}` });
    const name = blocks?.at(-1).section.dataset.name;
    const goesOn = next && next.section === blocks.at(-1).section;
    return Object.assign(
      element(
        "div",
        `sheet ${article.className}`,
        element("header", "", element("span", "", title), element("bdi", "", who), link),
        main,
        element(
          "footer",
          "",
          element("span", "", `Page ${index + 1} of ${count}`),
          element("b", "", goesOn ? `${name} continues on the next page` : next ? "Turn over" : ""),
        ),
      ),
      index ? {} : { id: code },
    );
  });
}

var overfull = [];
var laidOut = (async () => {
  const images = [...document.querySelectorAll("img[data-picture]")];
  for (const image of images) image.src = PICTURES[image.dataset.picture];
  await new Promise((resolve) => addEventListener("load", resolve));
  for (const image of images.filter((each) => !each.naturalWidth)) {
    overfull.push(`${image.closest("section").dataset.name} has a picture that a browser cannot show. Use PNG, JPEG or SVG.`);
  }
  const probe = document.body.appendChild(element("div", "sheet", element("main", "")));
  const depth = probe.firstChild.getBoundingClientRect().height; // Fonts load once laid out.
  probe.remove();
  await document.fonts.ready;
  // Everything is measured before anything moves, so that the browser lays out only twice.
  const articles = [...document.querySelectorAll("article")].map((article) => [
    article,
    [...article.children].map((section) => [...section.children].map((node) => measured(node, section))),
  ]);
  for (const [article, sections] of articles) {
    article.replaceWith(...sheetsOf(article, pagesOf(sections, depth), depth));
  }
})();
