// A picture with its boxes. The captions stand below it, where they hide nothing.

const BOX_LOOKS = {
  candidate: { stroke: "#f0e442" },
  anchor: { stroke: "#56b4e9", "stroke-dasharray": "8 4" },
  sighting: { stroke: "#e69f00", "stroke-dasharray": "2 4" },
  way: { stroke: "#ffffff", "stroke-dasharray": "12 4 2 4" },
};
const NUMBER_PX = 22;

// Beside the box and in the picture, over as little else as can be. None if the box fills it.
function numberPlace([left, top, right, bottom], [width, height], taken) {
  const side = NUMBER_PX;
  const corners = [
    [left, top - side], [left, bottom], [left - side, top], [right, top],
    [right - side, top - side], [right - side, bottom], [left - side, bottom - side], [right, bottom - side],
  ];
  const covered = (place) => taken.filter((other) => overlaps(place, other)).length;
  return corners
    .map(([x, y]) => [x, y, x + side, y + side])
    .filter(([x, y, u, v]) => x >= 0 && y >= 0 && u <= width && v <= height)
    .sort((a, b) => covered(a) - covered(b))[0];
}

function drawPicture(picture, heading) {
  const [width, height] = picture.size;
  const taken = picture.boxes.map(({ box }) => box);
  const frames = [];
  const numbers = [];
  const captions = picture.boxes.map(({ role, text, box }, n) => {
    const [left, top, right, bottom] = box;
    const outline = { x: left, y: top, width: right - left, height: bottom - top, fill: "none" };
    frames.push(svg("rect", { ...outline, stroke: "#000", "stroke-width": 3.5 }));
    frames.push(svg("rect", { ...outline, ...BOX_LOOKS[role], "stroke-width": 2, class: role },
      svg("title", {}, `${role}: ${text}`)));
    if (picture.boxes.length === 1) return text;
    const place = numberPlace(box, picture.size, taken);
    if (place) {
      taken.push(place);
      const at = { x: place[0] + NUMBER_PX / 2, y: place[3] - 5, "text-anchor": "middle" };
      numbers.push(svg("text", { ...at, fill: BOX_LOOKS[role].stroke }, `${n + 1}`));
    }
    return `${n + 1}\u00a0${text}`;
  });
  const image = picture.url ? [svg("image", { href: picture.url, width, height })] : [];
  const attributes = { viewBox: `0 0 ${width} ${height}`, "font-size": NUMBER_PX - 4, class: "picture" };
  const zoom = button(svg("svg", attributes, ...image, ...frames, ...numbers), () => {
    zoom.setAttribute("aria-expanded", node.classList.toggle("large"));
    node.scrollIntoView({ block: "nearest" });
  });
  fill(zoom, { "aria-label": `Enlarge: ${heading}`, "aria-expanded": false }, []);
  const node = html("div", { class: "shot" }, zoom,
    html("small", {}, [heading, captions.join(", ")].filter(Boolean).join(": ")));
  return node;
}
