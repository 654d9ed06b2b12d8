"use strict";
// Text from a config only ever reaches the page as text nodes.
const byId = (id) => document.getElementById(id);
const { sweeps, moves, corners, colour } = JSON.parse(byId("data").textContent);
const [sweepMenu, choices, slider] = ["sweep", "choices", "rate"].map(byId);
const digits = (number, count = 3) => String(Number(number.toPrecision(count)));

function add(parent, tag, attributes, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

const line = (svg, points, stroke, more = {}) =>
  add(svg, "polyline", { points: points.join(" "), stroke, fill: "none", ...more });

const label = (svg, x, y, text, more = {}) =>
  add(svg, "text", { x, y, "text-anchor": "middle", ...more }, text);

// Maps values to pixels, and has round ticks. Values that are spread in ratios get a logarithm.
function scale(values, from, to, mayBeLog = false) {
  let [low, high] = [Math.min(...values), Math.max(...values)];
  if (low === high) [low, high] = low ? [low / 2, low * 1.5] : [0, 1];
  const log = mayBeLog && low > 0 && high > 30 * low && values[values.length >> 1] < high / 4;
  const bend = log ? Math.log10 : Number;
  [low, high] = [bend(low), bend(high)];
  const power = 10 ** Math.floor(Math.log10((high - low) / 3));
  const step = log ? 1 : power * [1, 2, 5].find((k) => k === 5 || high - low <= 7 * k * power);
  const ticks = [];
  for (let k = Math.ceil(low / step); k * step <= high; k++) ticks.push(log ? 10 ** k : k * step);
  const pixel = (value) => from + ((bend(value) - low) / (high - low)) * (to - from);
  return Object.assign(pixel, { ticks });
}

function axes(svg, xs, ys, xName, yName, mayBeLog) {
  const { width, height } = svg.viewBox.baseVal;
  const [left, right, top, bottom] = [72, width - 30, 24, height - 48];
  const [x, y] = [scale(xs, left + 8, right, mayBeLog), scale(ys, bottom, top)];
  line(svg, [[left, top], [left, bottom], [right, bottom]], "#333");
  for (const tick of x.ticks) {
    line(svg, [[x(tick), bottom], [x(tick), bottom + 4]], "#333");
    label(svg, x(tick), bottom + 19, digits(tick, 10));
  }
  for (const tick of y.ticks) {
    line(svg, [[left - 4, y(tick)], [left, y(tick)]], "#333");
    label(svg, left - 7, y(tick) + 5, digits(tick, 10), { "text-anchor": "end" });
  }
  label(svg, (left + right) / 2, height - 6, xName);
  label(svg, 0, 0, yName, { transform: `translate(14 ${(top + bottom) / 2}) rotate(-90)` });
  return { x, y, top, bottom };
}

function drawCurve(svg, sweep, { points, onset }, chosen) {
  const xs = points.map((point) => point.x);
  const tops = points.map((point) => 1.05 * (point.amplitude + point.error));
  const { x, y, top, bottom } = axes(svg, xs, [0, ...tops], sweep.rate, sweep.amplitude, true);
  if (onset > xs[0] && onset < xs.at(-1)) {
    line(svg, [[x(onset), top], [x(onset), bottom]], "#666", { "stroke-dasharray": "2 3" });
    label(svg, x(onset), top - 8, "predicted onset", { fill: "#555" });
  }
  const marker = { id: "marker", "stroke-width": 9, opacity: 0.2 };
  line(svg, [[x(chosen.x), top], [x(chosen.x), bottom]], colour, marker);
  const known = points.filter((point) => point.amplitude !== null);
  line(svg, known.map((point) => [x(point.x), y(point.amplitude)]), colour);
  for (const point of known) {
    const [cx, cy] = [x(point.x), y(point.amplitude)];
    line(svg, [-1, 1].map((side) => [cx, y(point.amplitude + side * point.error)]), colour);
    add(svg, "circle", { cx, cy, r: point === chosen ? 7 : 4, fill: colour }).onclick = () => {
      slider.value = points.indexOf(point);
      show();
    };
  }
}

function drawTrajectory(svg, sweep, { points }, { times, weights }) {
  // One scale for the whole curve, so that the cycle is seen to grow.
  const rows = points.flatMap((point) => point.run.weights);
  const ends = rows.flatMap((row) => [Math.min(...row) / sweep.unit, Math.max(...row) / sweep.unit]);
  const { x, y, top } = axes(svg, times, ends, "time", "population mean weight");
  const step = (times[1] - times[0]) / Math.max(1, weights[0].length - 1);
  moves.forEach(([move, stroke], k) => {
    const path = weights[k].map((weight, i) => [x(times[0] + i * step), y(weight / sweep.unit)]);
    line(svg, path, stroke, { class: move, "stroke-width": 1.6 });
    label(svg, 700 + 75 * k, top - 8, move, { fill: stroke });
  });
}

function drawOrbit(svg, sweep, { weights }) {
  const pixel = ([x, y]) => [42 + 316 * x, 300 - 316 * y];
  line(svg, [...corners, corners[0]].map(pixel), "#333");
  moves.forEach(([move, fill], k) => {
    const [x, y] = pixel(corners[k]);
    label(svg, x, y + (corners[k][1] ? -8 : 20), move, { fill });
  });
  const place = (i, axis) =>
    corners.reduce((sum, corner, k) => sum + (corner[axis] * weights[k][i]) / sweep.unit, 0);
  const path = weights[0].map((_, i) => pixel([place(i, 0), place(i, 1)]));
  line(svg, path, colour, { class: "orbit", "stroke-width": 1.4, "stroke-linecap": "round" });
}

function readout({ epsilon, ratio, amplitude, error, period }) {
  const spread = error ? ` ± ${digits(error, 1)}` : "";
  return [
    `ε = ${digits(epsilon)}${ratio === null ? "" : `, or ${digits(ratio)} times the onset`}`,
    amplitude === null ? "no settled amplitude" : `amplitude ${digits(amplitude)}${spread}`,
    period === null ? "no measured period" : `period ${digits(period, 4)}`,
  ].join(" · ");
}

function show() {
  const sweep = sweeps[sweepMenu.selectedIndex];
  const menus = [...choices.querySelectorAll("select")];
  const curve = sweep.curves[menus.reduce((row, menu) => row * menu.length + menu.selectedIndex, 0)];
  const point = curve.points[slider.value];
  const [curvePanel, orbit, trajectory] = ["curve", "orbit", "trajectory"].map(byId);
  for (const svg of [curvePanel, orbit, trajectory]) svg.replaceChildren();
  trajectory.style.display = point.run ? "" : "none";
  drawCurve(curvePanel, sweep, curve, point);
  if (point.run) {
    drawTrajectory(trajectory, sweep, curve, point.run);
    drawOrbit(orbit, sweep, point.run);
  }
  byId("readout").textContent = readout(point);
  slider.setAttribute("aria-valuetext", digits(point.x));
}

function chooseSweep() {
  const sweep = sweeps[sweepMenu.selectedIndex];
  choices.replaceChildren();
  for (const { name, options } of sweep.choices) {
    const menu = add(add(choices, "label", {}, `${name} `), "select", { name });
    menu.append(...options.map((option) => new Option(option)));
    menu.onchange = show;
  }
  const last = sweep.rates - 1;
  Object.assign(slider, { max: last, value: Math.ceil(last / 2), disabled: !last });
  byId("rate-name").textContent = sweep.rate;
  byId("notes").textContent = [
    sweep.seeds > 1 ? `Measures are means over ${sweep.seeds} seeds.` : "",
    "Bars are one standard error.",
    sweep.trajectories ? `The orbit and the weights are the last cycles of seed ${sweep.seed}.` : "",
    ...sweep.notes,
  ].join(" ");
  show();
}

sweepMenu.append(...sweeps.map((sweep) => new Option(sweep.name)));
sweepMenu.onchange = chooseSweep;
slider.oninput = show;
chooseSweep();
