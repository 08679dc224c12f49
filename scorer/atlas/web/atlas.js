// Chooses which of the precomputed states to show, and in what order. It scores nothing.

const $ = (id) => document.getElementById(id);
const NAMES = { strict: "Strict", any_instance: "Any instance" };
const reading = () => $("controls").elements.reading.value;
const tauIndex = () => $("tau").valueAsNumber;
const marksOf = (state) => state.marks.map((index) => ATLAS.pool[index]);
const outOfSix = (score) => (score === null ? "absent" : `${score.toFixed(2)} / 6`);

class Card {
  constructor(run, index) {
    this.run = run;
    this.index = index;
    this.data = ATLAS.export.per_run[index];
    const { scene, question, pass, path } = this.data;
    this.title = [scene, question, pass && `pass ${pass}`].filter(Boolean).join(" · ") || path.split("/").pop();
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
      this.scores, this.marks, this.arrivals(), this.facts(), this.exports());
    this.node = html("article", { id: `run-${index}`, tabindex: -1, "aria-label": this.title },
      this.plan, this.words, this.steps());
  }

  state(name = reading()) {
    return this.run.states[tauIndex()][name];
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

  facts() {
    const lines = [this.source(), ...this.run.facts];
    return html("div", {}, ...[...lines, this.data.path].map((text) => html("p", { class: "fact" }, text)));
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
      if (details.open) this.node.scrollIntoView();
      else lay([]);
    });
    return details;
  }

  exports() {
    const name = this.title.replace(/[^\p{L}\p{N}]+/gu, "_");
    const file = () =>
      figureFile(this.plan.firstChild, this.run.view, [`${this.title}: ${this.data.instruction}`, ...this.caption()]);
    return html("p", { class: "bar" },
      button("Save SVG", () => download(`${name}.svg`, file())),
      button("Save PNG", async () => download(`${name}.png`, await rasterised(file()))));
  }

  update() {
    this.report();
    this.chip.setAttribute("aria-label", this.chip.title);
    this.text = null;
    this.stale = true;
    if (this.near) this.draw();
  }

  rank() {
    return this.state().score;
  }

  report() {
    const { score } = this.state();
    this.scores.replaceChildren(...Object.entries(NAMES).map(([name, title]) =>
      html("span", { class: name === reading() ? "chosen" : "" }, `${title} `, html("b", {}, this.worded(this.state(name).score)))),
      ...Object.entries(this.run.shares).map(([title, share]) => html("span", {}, `${title} `, html("b", {}, share))));
    const marks = marksOf(this.state());
    this.marks.replaceChildren(...this.data.constraints.map((constraint, n) => {
      const [ok, text] = marks[n] ?? [null, "Nothing is pinned: switch to any instance."];
      const [kind, sign] = ok === null ? ["absent", ""] : ok ? ["met", "✓"] : ["missed", "✗"];
      const { object } = constraint;
      const taken = object ? html("small", { class: object.right === false ? "taken wrong" : "taken" }, object.text) : "";
      const belied = constraint.reported && text.startsWith("entered") !== (constraint.reported === "entered");
      const said = n in this.run.said ? html("small", { class: belied ? "said taken wrong" : "said taken" }, this.run.said[n]) : "";
      return html("li", { class: kind }, html("b", {}, `${n + 1} ${sign}`),
        html("span", {}, constraint.text, html("small", {}, text), taken, said));
    }));
    this.chip.textContent = score === null ? "–" : String(+score.toFixed(1));
    this.chip.className = score === null ? "" : score === 6 ? "full" : score > 3 ? "most" : "poor";
    this.chip.title = `${this.title}: ${this.worded(score)}`;
  }

  draw() {
    const shapes = [...ATLAS.pool[this.run.ground], ...this.state().shapes.map((n) => ATLAS.pool[n])];
    this.plan.replaceChildren(drawPlan([...shapes, ...this.overlay], this.run.view, `Plan of ${this.title}`));
    drawNames(this.plan.firstChild, this.names, this.run.view);
    this.stale = false;
  }

  matches(terms) {
    return terms.every((term) => (this.text ??= shownText(this.words)).includes(term));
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

const cards = ATLAS.runs.map((run, index) => {
  const marked = ATLAS.export.per_run[index].answer ? AnswerCard : Card;
  return new (index < ATLAS.export.runs ? marked : UnmarkedCard)(run, index);
});

function redraw() {
  const { mean, low, high, runs, spl } = ATLAS.means[tauIndex()][reading()];
  const interval = low === null ? "" : `, 95% interval ${low.toFixed(2)} to ${high.toFixed(2)}`;
  const weighted = spl.mean === null ? "" : `; SPL ${spl.mean.toFixed(2)}`;
  $("mean").value = outOfSix(mean);
  $("mean-detail").textContent = `${NAMES[reading()].toLowerCase()} mean of ${runs} ${runs === 1 ? "run" : "runs"}${interval}${weighted}`;
  $("tau-value").value = `${ATLAS.taus[tauIndex()].toFixed(2)} m`;
  $("tau").setAttribute("aria-valuetext", $("tau-value").value);
  for (const card of cards) card.update();
}

function chosenCards() {
  const terms = searchTerms($("search").value);
  return cards.filter((card) => FILTERS[$("show").value](card) && card.matches(terms)).sort(ORDERS[$("sort").value]);
}

function isArranged() {
  const [chosen, placed] = [chosenCards(), $("runs").children];
  return chosen.length === placed.length && chosen.every((card, n) => card.node === placed[n]);
}

function keepingInView(...changes) {
  const inView = [...$("runs").children].find((node) => node.getBoundingClientRect().bottom > innerHeight / 2);
  const before = inView?.getBoundingClientRect().top;
  for (const change of changes) change();
  if (scrollY > 0 && inView?.isConnected) scrollBy(0, inView.getBoundingClientRect().top - before);
}

// The export, at the slider's tau.
function exported() {
  const data = structuredClone(ATLAS.export);
  for (const [keys, value] of ATLAS.export_changes[tauIndex()]) {
    keys.slice(0, -1).reduce((part, key) => part[key], data)[keys.at(-1)] = value;
  }
  return data;
}

function arrange() {
  const shown = chosenCards();
  $("runs").replaceChildren(...shown.map((card) => card.node));
  $("overview").replaceChildren(...shown.map((card) => card.chip));
  $("count").textContent = `Showing ${shown.length} of ${cards.length}.`;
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
// While the slider moves, the cards keep their places, so that the reader keeps the same run in view.
$("controls").addEventListener("input", ({ target }) => {
  if (target.id === "tau") keepingInView(redraw);
  else if (target.name === "reading") keepingInView(redraw, arrange);
  else arrange();
  $("arrange").disabled = isArranged();
});
$("arrange").addEventListener("click", () => {
  arrange();
  $("arrange").disabled = true;
  $("sort").focus();
});
$("export").addEventListener("click", () =>
  download("atlas.json", new Blob([JSON.stringify(exported(), null, 2)], { type: "application/json" })));
new ResizeObserver(([{ target }]) =>
  document.body.style.setProperty("--header", `${target.offsetHeight}px`)).observe(document.querySelector("header"));
addEventListener("beforeprint", () => cards.forEach((card) => card.draw()));
redraw();
arrange();
for (const card of cards) watcher.observe(card.node);
