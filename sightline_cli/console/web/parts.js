// Small pieces of the page. `html` and `button` are plan.js's, and only ever add text as text.

import { pictureAt } from "./link.js";

const TOAST_MS = 5000;
const painted = new WeakMap();
let toastTimer;

export const byId = (id) => document.getElementById(id);
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const sentence = (text) => capital(text) + (/[.!?]$/.test(text) ? "" : ".");
// A thing that is tapped is sent by its coordinates, which mean nothing to a reader.
export const plain = (text) => text.replace(/ nearest point x-?[\d.]+ y-?[\d.]+/, " that was tapped");
export const some = (...nodes) => nodes.flat().filter(Boolean);
export const card = (title, ...nodes) => html("div", { class: "card" }, html("h2", {}, title), ...some(...nodes));
export const quiet = (text) => html("p", { class: "quiet" }, text);
export const primary = (node) => fill(node, { class: "primary" }, []);
export const labelled = (node, label) => fill(node, { "aria-label": label }, []);

// Only when `data` has changed, so that the focus and a half-made tap are not lost.
export function paint(node, data, build) {
  const key = JSON.stringify(data ?? null);
  if (painted.get(node) === key) return;
  painted.set(node, key);
  const focused = node.contains(document.activeElement) && document.activeElement.textContent;
  node.replaceChildren(...some(data ? build() : []));
  if (focused) [...node.querySelectorAll("button")].find((one) => one.textContent === focused)?.focus();
}

export function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export function picture(path, description, attributes = {}) {
  const image = html("img", { alt: "", ...attributes });
  pictureAt(path).then((url) => Object.assign(image, { src: url, alt: description }), () => {});
  return image;
}

export function toast(text) {
  write(byId("toast"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => write(byId("toast"), ""), TOAST_MS + 30 * text.length);
}

// Tells how it went, and returns whether it went well.
export async function attempt(work) {
  try {
    const { message } = (await work()) ?? {};
    if (message) toast(message);
    return true;
  } catch (error) {
    toast(sentence(error.message));
    return false;
  }
}

export function action(text, work) {
  let busy = false; // a second tap is not a second errand
  return button(text, async () => {
    if (busy) return;
    busy = true;
    await attempt(work);
    busy = false;
  });
}

export function ago(seconds) {
  const age = Math.max(Date.now() / 1000 - seconds, 0);
  const [unit, size] = [["day", 86400], ["hour", 3600], ["minute", 60]].find(([, size]) => age >= size) ?? [];
  return unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(age / size), unit) : "just now";
}

export function showTab(name) {
  document.body.dataset.tab = name;
  for (const tab of document.querySelectorAll("nav button")) {
    if (tab.dataset.tab === name) tab.setAttribute("aria-current", "page");
    else tab.removeAttribute("aria-current");
  }
  document.querySelector("main").scrollTop = 0;
  dispatchEvent(new Event("tab"));
}
