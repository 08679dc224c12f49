// What the robot knows: browsing it by picture, going to a thing, and correcting one.

import { giveErrand } from "./errands.js";
import { send } from "./link.js";
import * as map from "./map.js";
import { action, ago, attempt, byId, capital, labelled, paint, picture, primary, quiet, sentence, showTab, some, toast, write } from "./parts.js";

const PAGE = 24, SURE = 0.6;

let place = null, chosen = "", most = PAGE;

export function change(wanted) {
  toast("Saving…");
  return send("/api/place/changes", wanted);
}

export function showThings(latest) {
  place = latest;
  draw();
}

export function pickThing([x, y], reach) {
  const apart = ({ position }) => Math.hypot(position[0] - x, position[1] - y);
  const [nearest] = found().filter((one) => apart(one) < reach).sort((a, b) => apart(a) - apart(b));
  if (!nearest) return;
  showTab("things");
  choose(nearest.id);
}

// What is called by those very words comes first; then the user's names, and what the robot is surest of.
function found() {
  const names = (place?.names ?? []).filter((name) => !name.no_go).map(({ name, position, outline }) => (
    { id: `name ${name}`, noun: name, position, room: "", errand: `Go to ${name}`, sort: outline.length ? "Area" : "Spot" }));
  const words = document.body.dataset.tab === "things" ? byId("search").value.toLowerCase().split(/\s+/) : [];
  const wanted = words.filter((word) => !["the", "a", "in"].includes(word)).map((word) => word.replace(/(?<=..)e?s$/, ""));
  const fits = (...texts) => wanted.every((word) => texts.join(" ").toLowerCase().includes(word));
  const all = [...names, ...(place?.things ?? [])].filter((one) => fits(one.noun, one.other_names, one.room));
  return all.sort((a, b) => fits(b.noun) - fits(a.noun));
}

function choose(id) {
  chosen = id;
  draw();
  byId("chosen").querySelector("button")?.focus();
  document.querySelector("main").scrollTop = 0;
}

const title = (thing) => capital(thing.noun) + (thing.belief < SURE ? "?" : "");

function tile(thing) {
  const image = thing.picture ? picture(thing.picture, "") : html("span", { class: "blank" }, thing.sort ?? "No picture");
  const parts = [image, html("span", {}, title(thing)), html("span", { class: "quiet" }, capital(thing.room))];
  return html("li", {}, fill(button("", () => choose(thing.id)), {}, parts));
}

function corrections(thing) {
  const noun = html("input", { maxlength: 80, required: "", placeholder: "What is it really?", "aria-label": "What it really is" });
  const form = html("form", { class: "row" }, noun, html("button", {}, "Rename"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(() => change({ change: "relabel", thing: thing.id, name: noun.value }));
  });
  const remove = action("It is not there", () => change({ change: "remove_thing", thing: thing.id }));
  return html("details", {}, html("summary", {}, "Is this wrong?"), html("div", { class: "card" }, form, remove));
}

function chosenCard(thing) {
  const seen = thing.by_user ? "Somebody told the robot of it" : thing.seen_at && `Last seen ${ago(thing.seen_at)}`;
  return html("div", { class: "card" }, ...some(
    html("div", { class: "row" }, ...some(
      thing.picture && picture(thing.picture, `A picture of the ${thing.noun}`, { class: "portrait" }),
      html("div", {}, ...some(
        html("h3", {}, capital(thing.noun)),
        html("p", {}, capital(thing.room)),
        seen && quiet(sentence(seen)),
        thing.belief < SURE && quiet("The robot is not sure of it."))))),
    html("div", { class: "actions" },
      primary(action("Go there", () => giveErrand(thing.errand))),
      labelled(button("Close", () => choose("")), `Close ${thing.noun}`)),
    !thing.sort && corrections(thing),
  ));
}

function draw() {
  if (!place) return;
  const [all, isOpen] = [found(), document.body.dataset.tab === "things"];
  const thing = all.find((one) => one.id === chosen);
  map.show({ things: all.filter((one) => !one.sort), chosen: isOpen ? thing?.position : null });
  if (!isOpen) return; // its pictures are fetched only once they are wanted
  const none = byId("search").value.trim()
    ? "It knows nothing like that. You can still send it to look, from Errands."
    : "It knows nothing yet. It learns from every errand, or you can send it to explore, from Manage.";
  write(byId("found"), place.trouble ? sentence(place.trouble) : all.length ? `${all.length} found` : none);
  paint(byId("chosen"), thing, () => chosenCard(thing));
  paint(byId("things"), all.slice(0, most), () => all.slice(0, most).map(tile));
  byId("more-things").hidden = all.length <= most;
}

byId("search").addEventListener("input", () => {
  most = PAGE;
  draw();
});
byId("more-things").addEventListener("click", () => {
  most += PAGE;
  draw();
  byId("things").children[most - PAGE]?.firstChild.focus();
});
addEventListener("tab", draw);
