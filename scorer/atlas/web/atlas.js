// Chooses which of the precomputed states to show, and in what order. It scores nothing.

const $ = (id) => document.getElementById(id);
const NAMES = { strict: "Strict", any_instance: "Any instance" };
const reading = () => $("controls").elements.reading.value;
const tauIndex = () => $("tau").valueAsNumber;
const marksOf = (state) => state.marks.map((index) => ATLAS.pool[index]);
const outOfSix = (score) => (score === null ? "absent" : `${score.toFixed(2)} / 6`);

const PHONE = matchMedia("(max-width: 520px)");
const planSize = () => (PHONE.matches ? "narrow" : "wide");

// The export, at the slider's tau.
function exported() {
  const data = structuredClone(ATLAS.export);
  for (const [keys, value] of ATLAS.export_changes[tauIndex()]) {
    keys.slice(0, -1).reduce((part, key) => part[key], data)[keys.at(-1)] = value;
  }
  return data;
}

const fileName = (title) => title.replace(/[^\p{L}\p{N}]+/gu, "_");

// Runs that would share a title, or a file's name, get as much of their paths as tells them apart.
function titlesOf(runs) {
  const tail = (path, parts) => path.split("/").slice(-parts).join("/");
  const plain = runs.map(({ scene, question, pass }) => [scene, question, pass && `pass ${pass}`].filter(Boolean));
  const titled = (parts) => runs.map(({ path }, n) =>
    [...plain[n], parts || !plain[n].length ? tail(path, parts || 1) : ""].filter(Boolean).join(" · "));
  const tries = [0, 1, 2, 3].map((parts) => {
    const [titles, counts] = [titled(parts), new Map()];
    for (const name of titles.map(fileName)) counts.set(name, (counts.get(name) ?? 0) + 1);
    return titles.map((title) => counts.get(fileName(title)) === 1 && title);
  });
  const fallback = titled(1);
  return runs.map((_, n) => tries.map((titles) => titles[n]).find(Boolean) ?? `${fallback[n]} (${n + 1})`);
}

class Card {
  constructor(run, index, title) {
    this.run = run;
    this.index = index;
    this.title = title;
    this.data = ATLAS.export.per_run[index];
    this.facts = html("div");
    this.overlay = [];
    this.names = [];
    this.near = false;
    this.plan = html("figure");
    this.scores = html("p", { class: "scores" });
    this.marks = html("ol");
    this.chip = button("", () => {
      this.node.scrollIntoView();
      this.node.focus({ preventScroll: true });
    });
    this.words = html("section", {},
      html("h2", {}, this.title),
      html("p", { class: "instruction" }, this.data.instruction),
      this.scores, this.marks, this.arrivals(), this.facts, this.exports());
    this.node = html("article", { id: `run-${index}`, tabindex: -1, "aria-label": this.title },
      this.plan, this.words, this.steps());
  }

  state(name = reading()) {
    return this.run.states[tauIndex()][name];
  }

  // What it says at this tau, beside its marks.
  told() {
    const [shares, said, facts] = ATLAS.pool[this.run.told[tauIndex()]];
    return { shares, said: new Map(said), facts };
  }

  shapes(size) {
    return [...ATLAS.pool[this.run.plans[size].ground], ...this.state().shapes[size].map((n) => ATLAS.pool[n])];
  }

  // A room question is right or wrong, and is in no mean of 6.
  worded(score) {
    return this.data.strict_by === "answer" ? `${score ? "right" : "wrong"} room` : outOfSix(score);
  }

  source() {
    return `Model: ${this.data.model}. Strict: ${this.run.strict_by}.`;
  }

  caption() {
    return [
      `${NAMES[reading()]} ${this.worded(this.state().score)}, tau ${$("tau-value").value}. ${this.source()}`,
      ATLAS.export.strict_limits.join(" "),
    ];
  }

  arrivals() {
    const pictures = (ATLAS.arrivals[this.index] ?? []).map((picture) => drawPicture(picture, picture.heading));
    return pictures.length ? html("div", { class: "pictures arrivals" }, ...pictures) : "";
  }

  steps() {
    if (!this.run.recorded) return "";
    const summary = html("summary", {}, "Step through the run");
    const details = html("details", { class: "steps" }, summary);
    const lay = (shapes, names = []) => {
      this.overlay = shapes;
      this.names = names;
      this.draw();
    };
    details.addEventListener("toggle", () => {
      summary.nextSibling?.remove();
      if (details.open) details.append(stepper(this.index, lay));
      else lay([]);
      if (details.open) this.node.scrollIntoView();
      else summary.scrollIntoView({ block: "nearest" });
    });
    return details;
  }

  exports() {
    const name = fileName(this.title);
    const file = () =>
      figureFile(this.drawn("wide"), this.run.plans.wide.view, [`${this.title}: ${this.data.instruction}`, ...this.caption()]);
    return html("p", { class: "bar" },
      button("Save SVG", () => download(`${name}.svg`, file())),
      button("Save PNG", async () => download(`${name}.png`, await rasterised(file()))));
  }

  update(data) {
    this.data = data;
    this.report();
    const facts = [this.source(), ...this.told().facts, data.path];
    this.facts.replaceChildren(...facts.map((text) => html("p", { class: "fact" }, text)));
    this.chip.setAttribute("aria-label", this.chip.title);
    this.text = null;
    this.stale = true;
    if (this.near) this.draw();
  }

  rank() {
    return this.state().score;
  }

  report() {
    const [{ score }, told] = [this.state(), this.told()];
    this.scores.replaceChildren(...Object.entries(NAMES).map(([name, title]) =>
      html("span", { class: name === reading() ? "chosen" : "" }, `${title} `, html("b", {}, this.worded(this.state(name).score)))),
      ...told.shares.map(([title, share]) => html("span", {}, `${title} `, html("b", {}, share))));
    const marks = marksOf(this.state());
    this.marks.replaceChildren(...this.data.constraints.map((constraint, n) => {
      const [ok, text] = marks[n] ?? [null, "Nothing is pinned: switch to any instance."];
      const [kind, sign] = ok === null ? ["absent", ""] : ok ? ["met", "✓"] : ["missed", "✗"];
      const { object } = constraint;
      const taken = object ? html("small", { class: object.right === false ? "taken wrong" : "taken" }, object.text) : "";
      const belied = constraint.reported && text.startsWith("entered") !== (constraint.reported === "entered");
      const said = told.said.has(n) ? html("small", { class: belied ? "said taken wrong" : "said taken" }, told.said.get(n)) : "";
      return html("li", { class: kind }, html("b", {}, `${n + 1} ${sign}`),
        html("span", {}, constraint.text, html("small", {}, text), taken, said));
    }));
    this.chip.textContent = score === null ? "–" : String(+score.toFixed(1));
    this.chip.className = score === null ? "" : score === 6 ? "full" : score > 3 ? "most" : "poor";
    this.chip.title = `${this.title}: ${this.worded(score)}`;
  }

  drawn(size) {
    const { view } = this.run.plans[size];
    const plan = drawPlan([...this.shapes(size), ...this.overlay], view, `Plan of ${this.title}`);
    drawNames(plan, this.names, view);
    return plan;
  }

  draw() {
    this.plan.replaceChildren(this.drawn(planSize()));
    this.stale = false;
  }

  matches(terms) {
    return terms.every((term) => (this.text ??= this.searched()).includes(term));
  }

  // A plan that is off the screen is not drawn, so its labels are read from its shapes.
  searched() {
    const labels = this.shapes("wide").filter((shape) => shape.at(-1) === "label" && !["axis", "plain"].includes(shape[0]));
    return [shownText(this.words), ...labels.map(([, , , text]) => spelled(text))].join("\n");
  }
}

// A count or a find is judged by its answer, and has the challenge's points in place of marks.
class AnswerCard extends Card {
  caption() {
    return [`${this.data.answer.text}. ${this.source()}`];
  }

  rank() {
    return (6 * this.data.answer.points) / this.data.answer.out_of;
  }

  report() {
    const { points, out_of, text } = this.data.answer;
    const whole = points === out_of;
    this.scores.replaceChildren(html("span", { class: "chosen" }, "Points ", html("b", {}, `${points} / ${out_of}`)));
    this.marks.replaceChildren(html("li", { class: points ? "met" : "missed" },
      html("b", {}, points ? "✓" : "✗"), html("span", {}, text)));
    this.chip.textContent = `${points}/${out_of}`;
    this.chip.className = whole ? "full" : points ? "most" : "poor";
    this.chip.title = `${this.title}: ${text}`;
  }
}

// A run with no scene has only the robot's own word.
class UnmarkedCard extends Card {
  source() {
    return `Model: ${this.data.model}. Drawn on the robot's own map, with no marks.`;
  }

  caption() {
    return [this.source()];
  }

  rank() {
    return this.data.success ? 6 : 0;
  }

  report() {
    const outcome = this.data.headline || "unfinished";
    this.scores.replaceChildren(html("span", { class: "chosen" }, "The robot said ", html("b", {}, outcome)));
    this.marks.replaceChildren(...[...this.data.legs, ...this.data.keep_outs].map(({ text, state, reason }, n) =>
      html("li", { class: "absent" }, html("b", {}, `${n + 1}`),
        html("span", {}, text, html("small", {}, [state, reason].filter(Boolean).join(": "))))));
    this.chip.textContent = this.rank() ? "–" : "!";
    this.chip.title = `${this.title}: ${outcome}`;
  }
}

const FILTERS = {
  all: () => true,
  lost: (card) => card.index < ATLAS.export.runs && card.rank() !== null && card.rank() < 6,
  wrong: ({ data }) => data.objects.right_object < data.objects.destinations,
  full: (card) => card.index < ATLAS.export.runs && card.rank() === 6,
  differ: (card) => ![null, card.state("any_instance").score].includes(card.state("strict").score),
};
const ORDERS = {
  worst: (a, b) => (a.rank() ?? 7) - (b.rank() ?? 7),
  best: (a, b) => (b.rank() ?? -1) - (a.rank() ?? -1),
  scene: (a, b) => a.title.localeCompare(b.title, "en", { numeric: true }),
  longest: (a, b) => b.data.path_m - a.data.path_m,
};

const titles = titlesOf(ATLAS.export.per_run);
const cards = ATLAS.runs.map((run, index) => {
  const marked = ATLAS.export.per_run[index].answer ? AnswerCard : Card;
  return new (index < ATLAS.export.runs ? marked : UnmarkedCard)(run, index, titles[index]);
});
const ordered = [...cards];
const byOrder = (a, b) => ORDERS[$("sort").value](a, b) || a.index - b.index;

function redraw() {
  const { mean, low, high, runs, spl } = ATLAS.means[tauIndex()][reading()];
  const interval = low === null ? "" : `, 95% interval ${low.toFixed(2)} to ${high.toFixed(2)}`;
  const weighted = spl.mean === null ? "" : `; SPL ${spl.mean.toFixed(2)}`;
  $("mean").value = outOfSix(mean);
  $("mean-detail").textContent = `${NAMES[reading()].toLowerCase()} mean of ${runs} ${runs === 1 ? "run" : "runs"}${interval}${weighted}`;
  $("tau-value").value = `${ATLAS.taus[tauIndex()].toFixed(2)} m`;
  $("tau").setAttribute("aria-valuetext", $("tau-value").value);
  $("objects").replaceChildren(...ATLAS.shares[tauIndex()].flatMap(([title, share], n) =>
    [`${n ? " · " : ""}${title}: `, html("b", {}, share)]));
  exported().per_run.forEach((data, index) => cards[index].update(data));
}

function keepingInView(...changes) {
  const inView = [...$("runs").children].find((node) => node.getBoundingClientRect().bottom > innerHeight / 2);
  const before = inView?.getBoundingClientRect().top;
  for (const change of changes) change();
  if (scrollY > 0 && inView?.isConnected) scrollBy(0, inView.getBoundingClientRect().top - before);
}

// While tau changes, the filters follow it but the order is kept.
function filter() {
  const terms = searchTerms($("search").value);
  const shown = ordered.filter((card) => FILTERS[$("show").value](card) && card.matches(terms));
  const placed = $("runs").children;
  if (shown.length !== placed.length || shown.some((card, n) => card.node !== placed[n])) {
    $("runs").replaceChildren(...shown.map((card) => card.node));
    $("overview").replaceChildren(...shown.map((card) => card.chip));
  }
  $("count").textContent = `Showing ${shown.length} of ${cards.length}.`;
  $("arrange").disabled = [...shown].sort(byOrder).every((card, n) => card === shown[n]);
}

function arrange() {
  ordered.sort(byOrder);
  filter();
}

// Only plans near the screen are drawn, which is what lets hundreds of runs open at once.
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    const card = cards[target.id.slice("run-".length)];
    card.near = isIntersecting;
    if (card.near && card.stale) card.draw();
  }
}, { rootMargin: "600px" });

$("controls").elements.reading.value = ATLAS.export.strict || !ATLAS.export.any_instance ? "strict" : "any_instance";
$("tau").max = ATLAS.taus.length - 1;
$("tau").value = ATLAS.taus.indexOf(ATLAS.export.tau);
$("legend").append(...drawLegend());
$("controls").addEventListener("submit", (event) => event.preventDefault());
$("controls").addEventListener("input", ({ target }) => {
  if (target.id === "tau") keepingInView(redraw, filter);
  else if (target.name === "reading") keepingInView(redraw, arrange);
  else arrange();
});
$("arrange").addEventListener("click", () => {
  arrange();
  $("sort").focus();
});
$("export").addEventListener("click", () =>
  download("atlas.json", new Blob([JSON.stringify(exported(), null, 2)], { type: "application/json" })));
new ResizeObserver(([{ target }]) =>
  document.body.style.setProperty("--header", `${target.offsetHeight}px`)).observe(document.querySelector("header"));
PHONE.addEventListener("change", redraw);
addEventListener("beforeprint", () => cards.forEach((card) => card.draw()));
redraw();
arrange();
for (const card of cards) watcher.observe(card.node);
