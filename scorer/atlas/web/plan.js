// Turns the shapes of shapes.py into SVG, for the atlas and for the console.
// Text only ever enters a page as a text node.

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

// `look` has the `styles`, `font_px` and `label_px` of shapes.py.
function planDrawer(look) {
  function lettering(x, y, text, ink) {
    const place = { x, y: y + look.font_px * 0.35, "text-anchor": "middle" };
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
    area: (at, scale, style, rings) => svg("path", {
      d: rings.map((ring) => `M${ring.map((point) => at(...point)).join("L")}Z`).join(""),
      "fill-rule": "evenodd",
    }),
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
      const plate = svg("rect", centred(u, v, width, look.label_px, 3));
      return svg("g", {}, plate, lettering(u, v, text, style.ink));
    },
  };

  function drawShape(shape, view) {
    const [name, ...fields] = shape;
    const kind = fields.pop();
    const style = look.styles[name];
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
      "font-size": look.font_px,
      "stroke-linecap": "round",
      "stroke-linejoin": "round",
    };
    return svg("svg", attributes, ...shapes.map((shape) => drawShape(shape, view)));
  }

  // Each name beside its point, if there is room. `plan` is not yet laid out, so widths are guessed.
  function drawNames(plan, names, view) {
    const taken = [...plan.querySelectorAll(".label rect")].map((plate) => {
      const [x, y, width, height] = ["x", "y", "width", "height"].map((name) => +plate.getAttribute(name));
      return [x, y, x + width, y + height];
    });
    for (const [text, x, y] of names) {
      const [u, v] = [(x - view.left) * view.scale, (view.top - y) * view.scale];
      const [long, high] = [text.length * look.font_px * 0.58, look.font_px + 2];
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

  return { drawShape, drawPlan, drawNames };
}
