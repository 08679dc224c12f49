// Keeps the page in step with the robot, and stops it.
// It polls: a stream for each open tab would use up the browser's connections, and Stop needs one.

import { showErrands, showExamples } from "./errands.js";
import { call, fetchPicture, hasToken, keepToken, send, useKeptToken, useToken } from "./link.js";
import { followRobot, mark, showNames } from "./manage.js";
import * as map from "./map.js";
import { byId, sentence, showTab, toast, write } from "./parts.js";
import { pickThing, showThings } from "./things.js";

const BUSY_MS = 400, IDLE_MS = 1000, PATIENCE_S = 4, STOP_TRIES = 3;
const ALARMS = {
  offline: "This page has lost the robot, and keeps trying. Stop will not work from here until it is back.",
  lost: "The robot is not answering. If it is moving, use its own emergency stop.",
  unready: "The robot cannot drive just now. Whoever looks after it can see why, under Manage.",
  stop: "The robot has not confirmed that it stopped. Use its own emergency stop.",
};

const loaded = {}, loading = new Set();
let timer, polling = false, again = false, failures = 0, isSignedIn = false, stopFailed = false;

const LOADERS = {
  async place() {
    const place = await call("/api/place");
    map.show({ place });
    for (const show of [showThings, showNames, showExamples]) show(place);
  },
  sketch: async () => map.show({ sketch: await call("/api/sketch") }),
  async picture() {
    const image = byId("camera");
    const [old, url] = [image.src, await fetchPicture("/api/picture")];
    image.src = url;
    URL.revokeObjectURL(old);
    image.hidden = false;
  },
};

function load(versions) {
  for (const [name, version] of Object.entries(versions)) {
    if (!version || loaded[name] === version || loading.has(name)) continue;
    loading.add(name);
    LOADERS[name]().then(() => (loaded[name] = version), () => {}).finally(() => loading.delete(name));
  }
}

function tell(state, standing, alarm) {
  document.body.dataset.state = state;
  write(byId("standing"), standing);
  write(byId("alarm"), stopFailed ? ALARMS.stop : alarm);
}

function showStatus(status) {
  const { state, doing, problems, room, pose, simulated, running } = status;
  if (state === "idle") stopFailed = false;
  const isUnready = problems.length > 0 && !running;
  if (isUnready) tell("waiting", "Not ready", ALARMS.unready);
  else tell(state, doing, state === "lost" ? ALARMS.lost : "");
  const who = simulated ? "The simulated robot" : "The robot";
  const where = `${who} ${state === "lost" ? "was last" : "is"} ${room ? `in ${room}` : "at the orange dot"}.`;
  write(byId("whereabouts"), pose ? where : "It is not known where the robot is.");
  document.title = running?.question ? "Which one? · Sightline" : "Sightline";
  load(status.versions);
  map.show({ status });
  showErrands(status);
  followRobot(status);
}

function signIn(isIn) {
  if (isIn === isSignedIn && byId("sign-in").hidden === isIn) return;
  isSignedIn = isIn;
  byId("sign-in").hidden = isIn;
  for (const part of document.querySelectorAll("main, nav")) part.hidden = !isIn;
  if (isIn) keepToken();
  else tell("", "Not signed in", "");
}

// Returns how long to wait before the next, or nothing if that is up to the user.
async function pollOnce() {
  if (!hasToken() && !useKeptToken()) return signIn(false);
  let status;
  try {
    status = await call("/api/status", { seconds: PATIENCE_S });
  } catch (error) {
    if (error.status === 401 && useKeptToken()) return 1;
    if (error.status === 401 || error.status === 403) {
      signIn(false);
      return write(byId("alarm"), error.status === 401 ? "That link is wrong, or no longer works." : sentence(error.message));
    }
    if (++failures > 1) tell("lost", "No connection", ALARMS.offline);
    return failures > 1 ? IDLE_MS : BUSY_MS;
  }
  failures = 0;
  signIn(true);
  showStatus(status);
  return status.running ? BUSY_MS : IDLE_MS;
}

async function poll() {
  again = polling;
  if (polling) return;
  clearTimeout(timer);
  polling = true;
  let wait = IDLE_MS;
  try {
    wait = await pollOnce();
  } finally {
    polling = false;
    if (again) poll();
    else if (wait && !document.hidden) timer = setTimeout(poll, wait);
  }
}

async function stop() {
  toast("Stopping…");
  for (let tries = 0; tries < STOP_TRIES; tries++) {
    try {
      const { message } = await send("/api/stop", undefined, { seconds: PATIENCE_S, priority: "high" });
      stopFailed = false;
      return toast(message);
    } catch {
      stopFailed = true;
      write(byId("alarm"), ALARMS.stop);
    }
  }
  toast("");
}

function takeLink() {
  if (!location.hash.startsWith("#token=")) return;
  useToken(location.hash);
  history.replaceState(null, "", "/");
  isSignedIn = false;
}

byId("stop").addEventListener("click", stop);
addEventListener("keydown", (event) => event.key === "Escape" && !event.repeat && !event.isComposing && stop());
byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  useToken(byId("token").value);
  byId("token").value = "";
  poll();
});
for (const tab of document.querySelectorAll("nav button")) tab.addEventListener("click", () => showTab(tab.dataset.tab));
map.whenPicked((point, reach) => (document.body.dataset.tab === "manage" ? mark(point) : pickThing(point, reach)));
addEventListener("hashchange", takeLink);
for (const event of ["changed", "online", "hashchange", "visibilitychange"]) addEventListener(event, poll);
takeLink();
poll();
