// Giving an errand, following it, and its result.

import { send } from "./link.js";
import { action, byId, capital, card, labelled, paint, picture, plain, primary, quiet, sentence, showTab, some, toast, write } from "./parts.js";

const ENDINGS = {
  completed: ["Not sure", "doubt"],
  gave_up: ["Could not do it", "bad"],
  timed_out: ["Ran out of time", "bad"],
  cancelled: ["Stopped", ""],
  failed: ["Something went wrong", "bad"],
};
const MARKS = {
  done: ["✓", "done"], unsure: ["?", "not sure"], missed: ["✗", "not done"],
  kept: ["✓", "kept out"], entered: ["✗", "it went in"], unseen: ["?", "not seen"],
};
const DOUBTS = {
  rival: "It may have picked the wrong one.",
  not_found: "It looked, and did not find it.",
  blocked: "The way was blocked.",
  no_go: "A no-go zone is in the way.",
  out_of_reach: "It could not get everywhere that it needed to.",
  too_far: "It could not get close.",
  unknown_room: "It does not know that room.",
  search_incomplete: "It has not looked everywhere.",
  low_belief: "It is not sure what it saw.",
  no_second_look: "It is not sure what it saw.",
  no_crop: "It is not sure what it saw.",
  crop_denied: "From close by, it looked like something else.",
  no_close_look: "It did not get a close look.",
  poor_view: "It did not get a clear view.",
  cannot_tell: "It could not tell from its photo.",
  undecided: "It could not make out everything that it saw.",
  poor_fit: "What it found may not fit the description.",
  poor_guess: "What it found is probably not what you meant.",
  false_clause: "It found one, but not where or as you said.",
  unjudged_word: "It could not check every word of the description.",
  wall_between: "There may be a wall in between.",
  cannot_turn: "It cannot turn on the spot.",
  unknown_start: "It lost track of where it had set out from.",
  cut_short: "It had to finish early.",
  unseen: "It could not tell whether it kept away from what you said.",
  entered: "It went where it should not have.",
};
const REFUSALS = { not_understood: "The robot did not take that.", offline: "That may not have been sent." };
const RULED_OUT = ["goto", "find", "photograph"]; // the legs that "not that one" can follow
const TOURS = ["explore", "patrol"]; // what they found is their result

// The ids of this page's last errand, of the last that it has brought into view, and of its last question.
let mine = "", followed = "", asked = "";

export async function giveErrand(text) {
  const errand = await send("/api/errands", { text, sender: byId("sender").value.trim(), may_ask: true });
  mine = errand.id;
  refuse();
  showTab("errands");
}

function refuse(words = "", why = "") {
  byId("refusal").replaceChildren(...some(words && html("p", { class: "bad" }, words), why && quiet(sentence(why))));
}

export function ending({ success, outcome, reason = "" }) {
  if (success) return ["Done", "good"];
  return reason.startsWith("withdrawn") ? ["Withdrawn", ""] : ENDINGS[outcome];
}

export const badge = ([words, tone]) => html("span", { class: `badge ${tone}` }, words);
const gist = (reason) => reason.split(":")[0]; // what follows is for whoever mends it
const from = (errand) => errand.sender && quiet(`From ${errand.sender}`);
const heading = (errand, tag) => html("div", { class: "heading" }, html("h3", {}, plain(errand.text)), badge(tag));
const withdraw = (errand) => () => send(`/api/errands/${encodeURIComponent(errand.id)}`, undefined, { method: "DELETE" });
const resume = () => send("/api/resume");

function steps(errand) {
  const item = (state, text, waiting) => {
    const [mark, meaning] = MARKS[state] ?? [waiting, state === "active" ? "now" : "to come"];
    return html("li", { class: state }, labelled(html("span", { class: "mark", role: "img" }, mark), meaning), capital(plain(text)));
  };
  const asked = errand.keep_outs.filter((one) => !one.no_go.length || one.state === "entered");
  const isOver = errand.state === "ended";
  return html("ol", { class: "legs", "aria-label": "What it understood" },
    ...errand.legs.map((leg, n) => item(leg.state, leg.text, n + 1)),
    ...asked.map((one) => item(isOver ? one.state : "pending", one.text, "–")));
}

function answerOf({ reply, answer }) {
  if (reply || !answer) return reply;
  if ("count" in answer) return `It counted ${answer.count}.`;
  return "yes" in answer ? (answer.yes ? "Yes." : "No.") : (answer.text ?? "It found it.");
}

function showRunning({ state, doing, problems, running: errand }) {
  byId("running").hidden = !errand;
  const isPaused = state === "paused";
  const told = errand && [errand.id, errand.understood, errand.legs.map((leg) => [leg.state, leg.text]), isPaused];
  paint(byId("understood"), told, () => [
    heading(errand, isPaused ? ["Paused", "doubt"] : ["Under way", "busy"]),
    from(errand),
    errand.understood && quiet(`Understood as: ${errand.understood}`),
    errand.legs.length && steps(errand),
  ]);
  write(byId("doing"), sentence(state === "waiting" && problems.length ? `${doing}: ${gist(problems[0])}` : doing));
  paint(byId("controls"), errand && [errand.id, isPaused], () => [
    !isPaused && action("Pause", () => send("/api/pause")),
    labelled(action("Cancel", withdraw(errand)), "Cancel this errand"),
  ]);
}

function questionCard({ id, sender, question }) {
  const answer = (choice) => () => send(`/api/errands/${id}/answer`, { choice, question: question.id });
  const option = (one, n) => fill(action("", answer(n + 1)), {}, [
    one.picture ? picture(one.picture, "") : html("span", { class: "blank" }, "No picture"),
    html("span", {}, html("span", { class: "number" }, `${n + 1}`), ` ${capital(one.of)}`),
  ]);
  return html("div", { class: "card attention" }, ...some(
    html("h3", {}, plain(question.text)),
    quiet(`${sender ? `For ${sender}. ` : ""}Tap the one that you mean. With no answer, it goes on by itself.`),
    html("div", { class: "options" }, ...question.options.map(option)),
    action("Neither", answer(null)),
  ));
}

function resultCard(errand, isTheLast) {
  const reached = errand.legs.findLast((leg) => ["done", "unsure"].includes(leg.state));
  const mayRuleOut = isTheLast && errand.outcome === "completed" && RULED_OUT.includes(reached?.kind) && errand.photos.length;
  const doubts = errand.outcome === "cancelled" ? [] : [
    ...errand.legs.flatMap((leg) => leg.doubts), ...errand.keep_outs.map((one) => one.state),
  ].map((code) => DOUBTS[code]);
  const [told, reasons] = [answerOf(errand), [errand.reason, ...errand.legs.map((leg) => leg.reason)].filter(Boolean)];
  const isPlain = errand.outcome === "failed" || errand.legs.every((leg) => TOURS.includes(leg.kind) && leg.state === "done");
  const photo = (one) => html("figure", {}, picture(one.picture, `A photo of ${one.of}`), html("figcaption", {}, capital(one.of)));
  return html("div", { class: "card" }, ...some(
    heading(errand, ending(errand)),
    from(errand),
    told && html("p", { class: "reply" }, told),
    isPlain && errand.reason && html("p", {}, sentence(errand.reason)),
    html("p", {}, [...new Set(some(doubts))].join(" ")),
    errand.legs.length + errand.keep_outs.filter((one) => !one.no_go.length).length > 1 && steps(errand),
    errand.photos.length && html("div", { class: "photos" }, ...errand.photos.map(photo)),
    mayRuleOut && action("Not that one", () => giveErrand("Not that one")),
    !isPlain && reasons.length && html("details", {}, html("summary", {}, "The robot's own account"),
      ...[...new Set(reasons)].map((reason) => quiet(sentence(reason)))),
  ));
}

// Whoever lets the robot go on should know where it will go.
function heldCard({ state, held, waiting: [next] }) {
  const isPaused = state === "paused";
  return html("div", { class: "card attention" }, ...some(
    html("p", {}, isPaused ? "The robot is paused." : `The queue is on hold, because ${gist(held)}.`),
    !isPaused && next && quiet(`Next${next.sender ? `, from ${next.sender}` : ""}: ${plain(next.text)}`),
    primary(action("Carry on", resume)),
  ));
}

function showTurn({ running, waiting }) {
  const turn = waiting.findIndex((one) => one.id === mine);
  const ahead = turn + Boolean(running);
  const words = ahead ? `waits behind ${ahead} other${ahead > 1 ? "s" : ""}` : "is next";
  paint(byId("turn"), turn >= 0 && [mine, words], () => [
    html("p", { class: "reply" }, `Your errand ${words}.`),
    labelled(action("Withdraw", withdraw({ id: mine })), "Withdraw your errand"),
  ]);
}

// A phone has room for the errand and the map, but not for the box that it was typed in as well.
function follow(running) {
  const [main, isOpen] = [document.querySelector("main"), document.body.dataset.tab === "errands"];
  if (running?.id !== mine) {
    if (followed && isOpen) main.scrollTop = 0; // to its result
    followed = "";
  } else if (running.question) {
    if (asked === running.question.id) return;
    [asked, followed] = [running.question.id, ""];
    showTab("errands"); // wherever its sender has wandered off to
    byId("question").scrollIntoView({ block: "nearest" });
  } else if (followed !== mine && running.legs.length && !byId("sentence").value) {
    followed = mine;
    const isCut = byId("plan").getBoundingClientRect().bottom > main.getBoundingClientRect().bottom;
    if (isOpen && isCut) byId("running").scrollIntoView();
  }
}

export function showErrands(status) {
  const { state, running, waiting, held, ended } = status;
  const isQuiet = !running && !waiting.length;
  const featured = isQuiet ? ended[0] : ended.find((one) => one.id === mine);
  const earlier = ended.filter((one) => one !== featured);
  const words = (errand, more) => html("div", {}, ...some(html("p", {}, plain(errand.text)), more && quiet(more), from(errand)));
  paint(byId("held"), (state === "paused" || held) && [state === "paused", held, waiting[0]?.id], () => heldCard(status));
  paint(byId("question"), running?.question, () => questionCard(running));
  showRunning(status);
  showTurn(status);
  paint(byId("result"), featured && [featured, isQuiet], () => resultCard(featured, isQuiet));
  paint(byId("waiting"), waiting.length && waiting, () => card("Waiting their turn", html("ol", { class: "list" },
    ...waiting.map((one) => html("li", {}, words(one), labelled(action("Withdraw", withdraw(one)), `Withdraw: ${one.text}`))))));
  paint(byId("earlier"), earlier.length && earlier, () => card("Earlier", html("ul", { class: "list" },
    ...earlier.map((one) => html("li", {}, words(one, answerOf(one)), badge(ending(one)))))));
  byId("examples").hidden = Boolean(!isQuiet || featured) && !byId("refusal").firstChild;
  follow(running);
}

export function showExamples(place) {
  const standing = place.things.filter(({ position: [, , z] }) => z > 0.2 && z < 1.1); // no rug or window
  const [large, other] = new Set(standing.sort((a, b) => b.size - a.size).map((thing) => thing.noun));
  const examples = other
    ? [`Go to the ${large}`, `Where is the ${other}?`, "What can you see?"]
    : ["What can you see?", "Explore the building"];
  paint(byId("examples"), examples, () => examples.map((text) => button(text, () => offer(text))));
}

function offer(text) {
  byId("sentence").value = text;
  byId("send").focus();
}

let sending = "";
byId("composer").addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = byId("sentence").value.trim();
  if (!text || text === sending) return; // other words go at once, since they may be "stop"
  sending = text;
  refuse();
  write(byId("send"), "…");
  try {
    await giveErrand(text);
    if (byId("sentence").value.trim() === text) byId("sentence").value = "";
    if (matchMedia("(pointer: coarse)").matches) byId("sentence").blur(); // puts the keyboard away
  } catch (error) {
    refuse(REFUSALS[error.code] ?? "That was not sent.", error.message);
  }
  sending = "";
  write(byId("send"), "Send");
});

byId("sender").value = localStorage.getItem("sender") ?? "";
byId("sender").addEventListener("input", ({ target }) => localStorage.setItem("sender", target.value));

// What was heard is only offered: a misheard errand must not start by itself.
const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;
if (Recognition && isSecureContext) {
  const microphone = byId("dictate");
  let listening = null;
  microphone.hidden = false;
  microphone.addEventListener("click", () => {
    if (listening) return listening.stop();
    listening = Object.assign(new Recognition(), {
      lang: navigator.language,
      onresult: ({ results }) => offer(results[0][0].transcript),
      onerror: () => refuse("This browser could not listen.", "Try the microphone key on your keyboard."),
      onend() {
        listening = null;
        microphone.setAttribute("aria-pressed", "false");
      },
    });
    microphone.setAttribute("aria-pressed", "true");
    listening.start();
  });
}
