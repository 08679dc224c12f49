// Turns the shapes of shapes.py into SVG. Text only ever enters the page as a text node.

const ATLAS = JSON.parse(document.getElementById("atlas").textContent);
const FONT = "Helvetica, Arial, 'DejaVu Sans', sans-serif";

const overlaps = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function button(text, action) {
  const node = html("button", { type: "button" }, text);
  node.addEventListener("click", action);
  return node;
}

function lettering(x, y, text, ink) {
  const place = { x, y: y + ATLAS.font_px * 0.35, "text-anchor": "middle" };
  return svg("text", { ...place, fill: ink, stroke: "none", "fill-opacity": 1 }, text);
}

const centred = (x, y, width, height, rx) =>
  ({ x: x - width / 2, y: y - height / 2, width, height, rx });

const DRAW = {
  rect(at, scale, style, x, y, length, width, yaw, margin) {
    const [u, v] = at(x, y);
    const grown = (side) => Math.max((side + 2 * margin) * scale, 3);
    const transform = `rotate(${(-yaw * 180) / Math.PI} ${u} ${v})`;
    return svg("rect", { ...centred(u, v, grown(length), grown(width), margin * scale), transform });
  },
  line: (at, scale, style, points) =>
    svg("polyline", { points: points.map((point) => at(...point)).join(" ") }),
  cells: (at, scale, style, points) =>
    svg("path", { d: points.map((point) => `M${at(...point)}h0`).join(""), "stroke-linecap": "square" }),
  dot(at, scale, style, x, y, text) {
    const [u, v] = at(x, y);
    const side = 2 * style.radius;
    const plate = svg("rect", centred(u, v, side, side, style.square ? 1 : style.radius));
    return svg("g", {}, plate, lettering(u, v, text, style.ink));
  },
  label(at, scale, style, x, y, text, width) {
    const [u, v] = at(x, y);
    const plate = svg("rect", centred(u, v, width, ATLAS.label_px, 3));
    return svg("g", {}, plate, lettering(u, v, text, style.ink));
  },
};

function drawShape(shape, view) {
  const [name, ...fields] = shape;
  const kind = fields.pop();
  const style = ATLAS.styles[name];
  const at = (x, y) => [(x - view.left) * view.scale, (view.top - y) * view.scale];
  return fill(DRAW[kind](at, view.scale, style, ...fields), {
    class: `${kind} ${name}`,
    fill: style.fill,
    "fill-opacity": style.opacity,
    stroke: style.stroke,
    "stroke-width": style.width,
    "stroke-dasharray": style.dash.join(" ") || "none",
  }, []);
}

function drawPlan(shapes, view, description) {
  const attributes = {
    viewBox: `0 0 ${view.width} ${view.height}`,
    role: "img",
    "aria-label": description,
    "font-family": FONT,
    "font-size": ATLAS.font_px,
    "stroke-linecap": "round",
    "stroke-linejoin": "round",
  };
  return svg("svg", attributes, ...shapes.map((shape) => drawShape(shape, view)));
}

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

// Each name beside its point, if there is room. `plan` is not yet laid out, so widths are guessed.
function drawNames(plan, names, view) {
  const taken = [...plan.querySelectorAll(".label rect")].map((plate) => {
    const [x, y, width, height] = ["x", "y", "width", "height"].map((name) => +plate.getAttribute(name));
    return [x, y, x + width, y + height];
  });
  for (const [text, x, y] of names) {
    const [u, v] = [(x - view.left) * view.scale, (view.top - y) * view.scale];
    const [long, high] = [text.length * ATLAS.font_px * 0.58, ATLAS.font_px + 2];
    const place = [0, -1, 1, -2, 2]
      .flatMap((row) => [[u + 9, v + (row - 0.5) * high], [u - 9 - long, v + (row - 0.5) * high]])
      .map(([left, top]) => [left, top, left + long, top + high])
      .find((box) => box[0] > 0 && box[2] < view.width && !taken.some((other) => overlaps(box, other)));
    const tip = svg("circle", { cx: u, cy: v, r: 7, fill: "transparent" }, svg("title", {}, text));
    plan.append(tip);
    if (!place) continue;
    taken.push(place);
    const side = place[0] > u ? { x: place[0] } : { x: place[2], "text-anchor": "end" };
    plan.append(svg("text", {
      ...side, y: place[3] - 3, class: "name", fill: "#7a4a00", stroke: "#fff", "stroke-width": 3, "paint-order": "stroke",
    }, text));
  }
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
