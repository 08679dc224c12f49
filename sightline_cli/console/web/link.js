// Talking to the console. The token goes only in a header, so no cookie or address ever has it.

const PICTURES_AT_ONCE = 2; // a browser has six connections, and one must be free for Stop
const PICTURES_KEPT = 400;

let token = "";

export class Refusal extends Error {
  constructor(status, code, detail) {
    super(detail);
    Object.assign(this, { status, code });
  }
}

// From a whole link, or by itself.
export function useToken(given) {
  const words = given.split("#token=").pop().trim();
  try {
    token = given.includes("#token=") ? decodeURIComponent(words) : words;
  } catch {
    token = "";
  }
  if (!/^[!-~]*$/.test(token)) token = "";
}

export const hasToken = () => token !== "";
export const keepToken = () => localStorage.setItem("token", token);

// Once a new token has been refused. Another site could otherwise sign us out with a bad link.
export function useKeptToken() {
  const kept = localStorage.getItem("token") ?? "";
  const isOther = kept !== "" && kept !== token;
  token = kept;
  return isOther;
}

export async function request(path, { method = "GET", body, seconds = 30, priority = "auto" } = {}) {
  let response;
  try {
    response = await fetch(path, {
      method,
      priority,
      body: body && JSON.stringify(body),
      headers: { Authorization: `Bearer ${token}`, ...(body && { "Content-Type": "application/json" }) },
      signal: AbortSignal.timeout(1000 * seconds),
    });
  } catch {
    throw new Refusal(0, "offline", "the robot cannot be reached");
  }
  if (response.ok) return response;
  const told = await response.json().catch(() => ({}));
  throw new Refusal(response.status, told.code ?? "offline", told.detail ?? "the robot cannot be reached");
}

export const call = async (path, options) => (await request(path, options)).json();

// The page asks for the status again as soon as it has changed something.
export async function send(path, body, options = {}) {
  try {
    return await call(path, { method: "POST", body, seconds: 120, ...options });
  } finally {
    dispatchEvent(new Event("changed"));
  }
}

const pictures = new Map();
const lanes = Array.from({ length: PICTURES_AT_ONCE }, () => Promise.resolve());

export const fetchPicture = async (path) =>
  URL.createObjectURL(await (await request(path, { priority: "low" })).blob());

export function pictureAt(path) {
  if (!pictures.has(path)) {
    const coming = lanes.shift().then(() => fetchPicture(path));
    lanes.push(coming.catch(() => pictures.delete(path)));
    pictures.set(path, coming);
  }
  if (pictures.size > PICTURES_KEPT) {
    const [[oldest, url]] = pictures;
    pictures.delete(oldest);
    url.then(URL.revokeObjectURL, () => {});
  }
  return pictures.get(path);
}
