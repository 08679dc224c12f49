// For whoever looks after the robot: names, no-go zones, corrections and past runs.

import { badge, ending, giveErrand } from "./errands.js";
import { call, request } from "./link.js";
import * as map from "./map.js";
import { action, ago, attempt, byId, card, labelled, paint, plain, quiet, sentence, some, toast, write } from "./parts.js";
import { change } from "./things.js";

// Each has its title, what to mark, what to type, and an example of that.
const TOOLS = {
  name_spot: ["Name a spot", "Tap the spot on the map.", "Its name", "the charging dock"],
  name_room: ["Name a room", "Tap inside the room on the map.", "Its name", "Anna's office"],
  bar: ["No-go zone", "Tap two opposite corners on the map, or every corner in turn.", "What it is called", "the stairs"],
  add_thing: ["Add a thing", "Tap where it is on the map.", "What it is", "first aid kit"],
  set_room_kind: ["Correct a room", "Tap inside the room on the map.", "What kind of room it is", "kitchen"],
};

let tool = "name_spot", marks = [], runsKey = "", nextRun = null, opener = null;

const isOpen = () => document.body.dataset.tab === "manage";

export function mark(point) {
  marks = tool === "bar" ? [...marks, point] : [point];
  drawTool();
}

function corners() {
  if (marks.length !== 2) return marks;
  const [[left, top], [right, bottom]] = marks;
  return [[left, top], [right, top], [right, bottom], [left, bottom]];
}

const isMarked = () => marks.length >= (tool === "bar" ? 2 : 1);

// A mark changes the size of nothing, or the map would move between one corner and the next.
function drawTool() {
  const [, help, label, example] = TOOLS[tool];
  write(byId("tool-help"), help);
  write(byId("tool-marked"), isMarked() ? "It is marked on the map." : "Nothing is marked yet.");
  write(byId("tool-label"), label);
  byId("tool-name").placeholder = example;
  byId("tool-here").hidden = tool === "bar";
  byId("tool-clear").disabled = !marks.length;
  map.show({ marks: isOpen() ? corners().map(([x, y]) => [x, y]) : [], closed: tool === "bar" });
}

function clearMarks() {
  marks = [];
  drawTool();
}

async function save(event) {
  event.preventDefault();
  if (!isMarked()) return toast(TOOLS[tool][1]);
  const [x, y, yaw] = marks[0];
  const where = tool === "bar" ? { corners: corners() } : { at: [x, y], ...(tool === "name_spot" && { yaw }) };
  if (!(await attempt(() => change({ change: tool, name: byId("tool-name").value, ...where })))) return;
  byId("tool-name").value = "";
  clearMarks();
}

// Lifting a zone lets the robot drive there, so it takes a second tap.
function lifter(name) {
  const node = action("Lift", () => {
    if (node.textContent !== "Lift") return change({ change: "unbar", name });
    node.textContent = "Really lift?";
  });
  node.addEventListener("blur", () => (node.textContent = "Lift"));
  return node;
}

export function showNames({ trouble, names, corrections }) {
  const listed = (title, rows) => rows.length && card(title, html("ul", { class: "list" },
    ...rows.map(([words, control]) => html("li", {}, html("p", {}, words), control))));
  const forgetter = (name) => labelled(action("Forget", () => change({ change: "forget_name", name })), `Forget ${name}`);
  const undoer = ({ thing, told }) => labelled(action("Undo", () => change({ change: "undo", thing })), `Undo: ${told}`);
  paint(byId("names"), [trouble, names, corrections], () => some(
    trouble && card("The place", quiet(sentence(trouble))),
    listed("No-go zones", names.filter((one) => one.no_go).map(({ name }) => [name, lifter(name)])),
    listed("Names", names.filter((one) => !one.no_go).map(({ name }) => [name, forgetter(name)])),
    listed("Corrections", corrections.map((one) => [one.told, undoer(one)])),
  ));
}

export function followRobot(status) {
  paint(byId("problems"), status.problems.length && status.problems, () =>
    card("Why the robot cannot drive", status.problems.map((one) => html("p", {}, sentence(one)))));
  const key = `${status.ended[0]?.id} ${status.versions.place}`;
  if (isOpen() && key !== runsKey) listRuns(0);
  runsKey = key;
}

async function listRuns(start) {
  const row = (run) => html("li", {},
    html("div", {}, html("p", {}, plain(run.instruction)), quiet(ago(run.ended_at))),
    badge(ending(run)),
    labelled(action("Open", () => openAtlas(run)), `Open: ${run.instruction}`));
  const note = (words) => html("li", {}, quiet(words));
  try {
    const { runs, next } = await call(`/api/runs?start=${start}`);
    if (start) byId("runs").append(...runs.map(row));
    else byId("runs").replaceChildren(...(runs.length ? runs.map(row) : [note("There are none yet.")]));
    nextRun = next;
    byId("more-runs").hidden = next === null;
  } catch (error) {
    byId("runs").replaceChildren(note(sentence(error.message)));
  }
}

let drawing = false; // one at a time, since each holds a connection that Stop may need
async function openAtlas(run) {
  if (drawing) return;
  [drawing, opener] = [true, document.activeElement];
  toast("Drawing that run…");
  try {
    const atlas = await (await request(`/api/runs/${encodeURIComponent(run.name)}/atlas`, { seconds: 180 })).text();
    const frame = html("iframe", { src: "/static/frame.html", sandbox: "allow-scripts allow-downloads", title: "The run's atlas" });
    frame.addEventListener("load", () => frame.contentWindow.postMessage(atlas, "*"), { once: true });
    write(byId("atlas-title"), plain(run.instruction));
    showAtlas(frame);
    byId("close-atlas").focus();
    toast("");
  } finally {
    drawing = false;
  }
}

function showAtlas(frame) {
  byId("atlas-frame").replaceChildren(...some(frame));
  byId("atlas").hidden = !frame;
  document.querySelector("main").hidden = Boolean(frame);
}

byId("tools").append(...Object.entries(TOOLS).map(([name, [title]]) => {
  const radio = html("input", { type: "radio", name: "tool", ...(name === tool && { checked: "" }) });
  radio.addEventListener("change", () => {
    tool = name;
    clearMarks();
  });
  return html("label", {}, radio, title);
}));
byId("tool").addEventListener("submit", save);
byId("tool-here").addEventListener("click", () => attempt(async () => mark((await call("/api/place/spot")).pose)));
byId("tool-clear").addEventListener("click", clearMarks);
byId("explore").replaceWith(action("Explore the building", () => giveErrand("Explore the building")));
byId("more-runs").addEventListener("click", () => listRuns(nextRun));
byId("close-atlas").addEventListener("click", () => {
  showAtlas(null);
  opener?.focus();
});
addEventListener("tab", () => {
  showAtlas(null);
  drawTool();
  if (isOpen()) listRuns(0);
});
drawTool();
