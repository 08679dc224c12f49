// The atlas's key, and its plans as files. plan.js draws the shapes.

const ATLAS = JSON.parse(document.getElementById("atlas").textContent);
const { drawShape, drawPlan, drawNames } = planDrawer(ATLAS);

function download(name, blob) {
  const url = URL.createObjectURL(blob);
  html("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60000);
}

// The plan as it stands, over its key and a caption, as a file of its own.
function figureFile(plan, view, caption) {
  const rows = caption.flatMap((paragraph) => paragraph.match(/\S.{0,109}(?=\s|$)|\S+/g));
  const [key, below] = drawKey(plan, view.width, view.height + 6);
  const [width, height] = [view.width, below + 14 * rows.length + 14];
  const figure = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT },
    svg("rect", { width, height, fill: "#fff" }),
    fill(plan.cloneNode(true), { width, height: view.height }, []),
    key,
    ...rows.map((row, n) => svg("text", { x: 8, y: below + 18 + 14 * n, "font-size": 11 }, row)));
  const text = new XMLSerializer().serializeToString(figure).replace(/[\0-\x08\v\f\x0e-\x1f]/g, " ");
  return new Blob([text], { type: "image/svg+xml" });
}

async function rasterised(file) {
  const image = html("img", { src: URL.createObjectURL(file) });
  await image.decode();
  const canvas = html("canvas", { width: 3 * image.width, height: 3 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((done) => canvas.toBlob(done));
}

// What the shapes mean: for each group of them, a sample of each under its name.
const KEY = (() => {
  const stroke = (style) => [style, [[3, -9], [27, -9]], "line"];
  const patch = (style, margin = 0) => [style, 15, -9, 22 - 2 * margin, 12 - 2 * margin, 0, margin, "rect"];
  const spot = (style) => [style, 15, -9, "", "dot"];
  return {
    path: { driven: stroke("driven"), start: spot("start"), end: spot("end") },
    marked: {
      reference: stroke("reference"),
      pinned: patch("pinned"), rival: patch("rival"), "tolerance (not through walls)": patch("ring", 6),
      gate: stroke("gate"), "keep-out, as scored": patch("keep_out", 6), "barred gate": stroke("barred_gate"),
      "✓ earned": spot("met"), "✗ lost": spot("missed"),
    },
    site: { "no-go zone": patch("no_go") },
    own: { "solid, by its sensors": ["sensed", [[9, -9], [12, -9], [15, -9], [18, -9]], "cells"] },
    believed: { "what it took": spot("binding"), "keep-out, as it believed": stroke("believed_zone") },
    step: { robot: spot("robot"), "a thing it believed in": spot("thing"), route: stroke("route"), view: patch("view") },
  };
})();
const drawSample = (shape) => drawPlan([shape], { left: 0, top: 0, scale: 1, width: 30, height: 18 }, "");

function drawLegend() {
  const { runs, unmarked } = ATLAS.export;
  const believed = unmarked || ATLAS.runs.some((run) => run.recorded);
  const entries = { ...KEY.path, ...(runs && KEY.marked), ...(unmarked && KEY.own), ...(believed && KEY.believed), ...(ATLAS.barred && KEY.site) };
  return Object.entries(entries).map(([name, shape]) => html("li", {}, drawSample(shape), name));
}

// The key to what is on this plan, three entries to a row, from `top` down.
function drawKey(plan, width, top) {
  const shown = Object.values(KEY).flatMap(Object.entries).filter(([, [style]]) => plan.querySelector(`.${style}`));
  const entries = shown.flatMap(([name, shape], n) => {
    const [x, y] = [8 + ((n % 3) * width) / 3, top + 20 * Math.floor(n / 3)];
    return [fill(drawSample(shape), { x, y, width: 30, height: 18 }, []), svg("text", { x: x + 35, y: y + 13, "font-size": 11 }, name)];
  });
  return [svg("g", { class: "key" }, ...entries), top + 20 * Math.ceil(shown.length / 3)];
}
