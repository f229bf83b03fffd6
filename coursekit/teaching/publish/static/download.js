// On a page that is opened from disk, a browser ignores `download` and shows the file. It does run
// scripts from disk, so each file has a twin that calls saveFile.

function saveFile(name, base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

if (location.protocol === "file:") {
  const twins = new URL("downloads/", document.currentScript.src);
  addEventListener("click", (event) => {
    const link = event.target.closest("a[download][data-to][href]");
    if (!link) return;
    event.preventDefault();
    const src = new URL(`${link.getAttribute("href").replace(/^(\.\.\/)+/, "")}.js`, twins);
    document.head.append(Object.assign(document.createElement("script"), { src }));
  });
}
