// Steps through a recording: the pictures, the model's boxes and answers, and the robot's reason.

const sentence = (text) => (/[.?!]$/.test(text) ? text : `${text}.`);

// `clock` words a time of the recording.
function describeCall(call, step, clock) {
  const when = call.answered === null ? "" : call.answered > step.time
    ? `Answered after this step, at ${clock(call.answered)}.` : `Answered at ${clock(call.answered)}.`;
  const pictures = call.pictures.map((picture) =>
    drawPicture(picture, `${picture.heading ?? `Picture ${picture.index}`}, at ${clock(picture.taken)}`));
  return html("div", { class: "call" },
    html("p", { class: "fact" }, [...call.said.map(sentence), when].join(" ")),
    html("div", { class: "pictures" }, ...pictures));
}

function describeStep(step, calls, clock, note) {
  return [
    html("p", { class: "reason" }, html("b", {}, `Leg ${step.leg}, ${step.action}: `), step.reason),
    step.bound.length ? html("p", {}, `Bound to: ${step.bound.join(", ")}`) : "",
    ...calls.map((call) => describeCall(call, step, clock)),
    html("p", { class: "fact" },
      "Boxes: candidates solid, anchors dashed, sightings dotted, the way on white. " +
      "Orange on the plan: the robot, its views, its route, and the things it believes in. " +
      "Green: a keep-out as the robot believed it, with its own margin. It is not the one that is scored. " + note),
  ];
}

// `onStep` is given the shapes to lay over the plan, and their names.
function stepper(index, onStep) {
  const { steps, calls, note } = JSON.parse(document.getElementById(`recording-${index}`).textContent);
  if (!steps.length) return html("p", { class: "fact" }, `The recording holds no steps. ${note}`);
  const slider = html("input", { type: "range", min: 0, max: steps.length - 1, value: 0, "aria-label": "Step" });
  const position = html("output");
  const body = html("div", { class: "step", tabindex: 0, role: "group", "aria-label": "This step" });
  const clock = (time) => `${Math.max(time - steps[0].time, 0).toFixed(0)} s`;
  function show(move) {
    slider.valueAsNumber += move;
    const step = steps[slider.valueAsNumber];
    const shown = [...step.asks, ...step.looks].map((id) => calls[id]);
    position.value = `${slider.valueAsNumber + 1} of ${steps.length}, ${clock(step.time)}`;
    body.replaceChildren(...describeStep(step, shown, clock, note));
    body.scrollTop = 0;
    onStep([...shown.flatMap((call) => call.shapes), ...step.shapes], step.names);
  }
  slider.addEventListener("input", () => show(0));
  show(0);
  // The buttons come first, so that nothing whose width changes can move them.
  const bar = [button("Previous", () => show(-1)), button("Next", () => show(1)), slider, position];
  return html("div", { class: "stepper" }, html("div", { class: "bar" }, ...bar), body);
}
