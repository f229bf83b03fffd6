// Only the browser knows where the site has been put, so it fills in the commands' addresses.

const wheel = document.getElementById("wheel");
const uploaded = document.getElementById("uploaded");
const onDisk = location.protocol === "file:";

// With nothing left in it that a shell would act on, even between double quotes.
function address(relative) {
  const { origin, pathname } = new URL(relative, location.href);
  const path = pathname.replace(/[$!`]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
  return (onDisk ? `file://${location.host}` : origin) + path;
}

function fillIn() {
  const name = wheel.getAttribute("href");
  for (const span of document.querySelectorAll("[data-wheel]")) {
    span.textContent = uploaded.checked && span.closest("#cell") ? name : address(name);
  }
  for (const span of document.querySelectorAll("[data-site]")) span.textContent = address(".");
}

// A hosted notebook cannot reach the reader's own computer.
uploaded.checked = onDisk || ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
uploaded.closest("p").hidden = onDisk;
uploaded.addEventListener("change", fillIn);
fillIn();

for (const block of document.querySelectorAll("pre.code")) {
  const button = Object.assign(document.createElement("button"), { className: "copy", textContent: "Copy" });
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(block.textContent);
    button.textContent = "Copied";
  });
  button.addEventListener("blur", () => (button.textContent = "Copy"));
  if (navigator.clipboard) block.after(button); // There is none on a page that came by plain http.
}
