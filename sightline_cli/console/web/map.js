// The map: the place below, and above it the robot, its route and whatever is being marked.

import look from "./look.js";
import { byId } from "./parts.js";

const { drawPlan, drawNames } = planDrawer(look);
const MARGIN_M = 0.5, LEAST_SPAN_M = 6, MOST_NAMES = 40, DRAG_PX = 6, KEY_PX = 20, REACH_PX = 22, WHEEL_PX = 400;
const SCALES = [2, 400]; // pixels to the metre

const box = byId("plan");
const [below, above] = [svg("svg"), svg("svg")];
const shown = { place: null, sketch: null, status: null, things: [], chosen: null, marks: [], closed: false };
let moved = null; // the user's own view, once they have zoomed or dragged
let view, belowKey, onPick = () => {};

export const whenPicked = (listener) => (onPick = listener);

export function show(changes) {
  Object.assign(shown, changes);
  draw();
}

function fitted(width, height) {
  const { place, sketch, status } = shown;
  const points = [
    ...(place?.floor.flat() ?? []), ...(sketch?.floor.flat() ?? []),
    ...(place?.names.flatMap((name) => [name.position, ...name.outline]) ?? []),
    status?.pose ?? [0, 0],
  ];
  const [[left, right], [bottom, top]] = [0, 1].map((axis) => [
    Math.floor(2 * points.reduce((least, point) => Math.min(least, point[axis]), Infinity)) / 2,
    Math.ceil(2 * points.reduce((most, point) => Math.max(most, point[axis]), -Infinity)) / 2,
  ]);
  const span = (metres) => Math.max(metres + MARGIN_M, LEAST_SPAN_M);
  const scale = Math.min(width / span(right - left), height / span(top - bottom));
  return { x: (left + right) / 2, y: (bottom + top) / 2, scale };
}

function label(style, [x, y], words) {
  const text = words.length > 28 ? `${words.slice(0, 27)}…` : words;
  return [style, x, y, text, text.length * look.font_px * 0.58 + 10, "label"];
}

function drawBelow() {
  const { place, sketch, things } = shown;
  const { floor = [], solid = [], rooms = [], names = [] } = place ?? {};
  const lifted = ([x, y]) => [x, y + 16 / view.scale];
  const plan = drawPlan([
    ["floor", sketch?.floor ?? [], "area"], ["solid", sketch?.solid ?? [], "area"],
    ["floor", floor, "area"], ["solid", solid, "area"], // the place knows better, where it knows
    ...names.filter((name) => name.outline.length).map((name) => [name.no_go ? "barred" : "room", [name.outline], "area"]),
    ["known", things.map((thing) => thing.position), "cells"],
    ...rooms.map((room) => label("room_tag", room.label_at, room.name.toUpperCase())),
    ...names.filter((name) => !name.outline.length).map((name) => ["start", ...name.position, "", "dot"]),
    ...names.map((name) => label("name_tag", name.outline.length ? name.position : lifted(name.position),
      name.no_go ? `No go: ${name.name}` : name.name)),
  ], view, "The floor plan");
  const isInView = ({ position: [x, y] }) =>
    x > view.left && y < view.top && x < view.left + view.width / view.scale && y > view.top - view.height / view.scale;
  const most = Math.min(MOST_NAMES, (view.width * view.height) / 9000);
  const largest = things.filter(isInView).sort((a, b) => b.size - a.size).slice(0, most);
  drawNames(plan, largest.map((thing) => [thing.noun, ...thing.position]), view);
  below.replaceChildren(plan);
}

function drawAbove() {
  const { sketch, status, chosen, marks, closed } = shown;
  const { pose, route = [], target, keep_outs = [] } = status ?? {};
  const options = status?.running?.question?.options ?? [];
  const ahead = pose && [pose[0] + (17 * Math.cos(pose[2])) / view.scale, pose[1] + (17 * Math.sin(pose[2])) / view.scale];
  above.replaceChildren(drawPlan([
    ...keep_outs.map((zone) => ["keep_out", [zone], "area"]),
    ["driven", sketch?.path ?? [], "line"], ["route", route, "line"],
    target && ["binding", target[0], target[1], "", "dot"],
    ...options.map(({ position }, n) => position && ["option", position[0], position[1], `${n + 1}`, "dot"]),
    chosen && ["chosen", chosen[0], chosen[1], "", "dot"],
    closed && marks.length > 2 && ["draft", [marks], "area"],
    pose && ["heading", [pose, ahead], "line"], pose && ["robot", pose[0], pose[1], "", "dot"],
    ...marks.map((mark) => ["corner", ...mark, "", "dot"]),
  ].filter(Boolean), view, "The robot"));
}

function draw() {
  const [width, height] = [box.clientWidth, box.clientHeight];
  if (!width || !height) return;
  const { x, y, scale } = moved ?? fitted(width, height);
  view = { x, y, scale, width, height, left: x - width / 2 / scale, top: y + height / 2 / scale };
  const key = [shown.place, shown.sketch, shown.things, JSON.stringify(view)];
  if (!belowKey || key.some((part, n) => part !== belowKey[n])) drawBelow();
  belowKey = key;
  drawAbove();
  box.classList.toggle("moved", moved !== null);
}

const within = (scale) => Math.min(Math.max(scale, SCALES[0]), SCALES[1]);

function move(right, down, zoom = 1) {
  moved = { x: view.x + right / view.scale, y: view.y - down / view.scale, scale: within(view.scale * zoom) };
  draw();
}

function pick(u, v) {
  const cm = (metres) => Math.round(100 * metres) / 100;
  onPick([cm(view.left + u / view.scale), cm(view.top - v / view.scale)], REACH_PX / view.scale);
}

// What is under the cursor, or between the fingers, stays there.
function zoomAt(clientX, clientY, zoom) {
  const { left, top, width, height } = box.getBoundingClientRect();
  const share = 1 - view.scale / within(view.scale * zoom);
  move(share * (clientX - left - width / 2), share * (clientY - top - height / 2), zoom);
}

const pointers = new Map();
let isTap = false;
box.addEventListener("pointerdown", ({ pointerId, clientX: x, clientY: y }) => {
  pointers.set(pointerId, { x, y });
  isTap = pointers.size === 1;
  box.setPointerCapture(pointerId);
});
box.addEventListener("pointermove", ({ pointerId, pointerType, clientX: x, clientY: y }) => {
  const last = pointers.get(pointerId);
  if (!last || (isTap && Math.hypot(x - last.x, y - last.y) < DRAG_PX)) return;
  const other = [...pointers.values()].find((one) => one !== last);
  const from = (at) => Math.max(Math.hypot(at.x - other.x, at.y - other.y), 1);
  if (other) zoomAt(other.x, other.y, from({ x, y }) / from(last));
  else if (moved || pointerType === "mouse") move(last.x - x, last.y - y); // or else a finger scrolls
  pointers.set(pointerId, { x, y });
  isTap = false;
});
box.addEventListener("pointerup", ({ pointerId, clientX, clientY }) => {
  const { left, top } = box.getBoundingClientRect();
  if (pointers.delete(pointerId) && isTap) pick(clientX - left, clientY - top);
});
box.addEventListener("pointercancel", ({ pointerId }) => pointers.delete(pointerId));
box.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && getComputedStyle(box).touchAction !== "none") return; // the page scrolls
  event.preventDefault();
  zoomAt(event.clientX, event.clientY, Math.exp(-event.deltaY / WHEEL_PX));
}, { passive: false });
box.addEventListener("keydown", (event) => {
  const act = {
    ArrowLeft: () => move(-KEY_PX, 0), ArrowRight: () => move(KEY_PX, 0),
    ArrowUp: () => move(0, -KEY_PX), ArrowDown: () => move(0, KEY_PX),
    "+": () => move(0, 0, 1.5), "-": () => move(0, 0, 1 / 1.5),
    Enter: () => pick(view.width / 2, view.height / 2),
  }[event.key];
  if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act();
});
byId("zoom-in").addEventListener("click", () => move(0, 0, 1.5));
byId("zoom-out").addEventListener("click", () => move(0, 0, 1 / 1.5));
byId("zoom-fit").addEventListener("click", () => {
  moved = null;
  draw();
});
box.append(below, above);
new ResizeObserver(draw).observe(box);
