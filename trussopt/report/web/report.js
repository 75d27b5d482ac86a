// Fills the page for the chosen design and combination, and wires up the controls.

const { length: LENGTH, force: FORCE } = data.units;
const AXES = [..."xyz".slice(0, data.dim)];
const MOST_TIP_FORCES = 8;
const viewer = new Viewer(byId("drawing"));
const design = () => data.designs[byId("design").selectedIndex];
const loading = () => design().cases[byId("combination").selectedIndex];
const byUse = () => byId("colouring").value === "utilisation" && design().utilisations.length > 0;

function paint(marked) {
  const deflected = byId("deflected").checked && design().magnification;
  viewer.paint({ loading: loading(), byUse: byUse(), deflected, reactions: byId("arrows").checked, marked });
}

function memberColumns() {
  const { members, sections, areas, lengths, governing, utilisations } = design();
  const { forces } = loading();
  return [
    ["member", (member) => member],
    ["joints", (member) => members[member].join("–")],
    sections && ["section", (member) => sections[member]],
    areas && [`area (${LENGTH}²)`, (member) => areas[member], figure],
    [`length (${LENGTH})`, (member) => lengths[member], (value) => figure(value, 6)],
    forces && [`force (${FORCE})`, (member) => forces[member], figure],
    forces && ["governing limit", (member) => governing[member]],
    forces && ["utilisation", (member) => utilisations[member], useBar],
  ].filter(Boolean);
}

function jointColumns() {
  const { coordinates, restrained } = design();
  const { displacements } = loading();
  const sideways = new Set(restrained);
  const byAxis = (heading, table, digits) =>
    AXES.map((name, axis) => [heading(name), (joint) => table[joint][axis], (value) => figure(value, digits)]);
  return [
    ["joint", (joint) => joint],
    ...byAxis((name) => `${name} (${LENGTH})`, coordinates, 7),
    ...(displacements ? byAxis((name) => `moves in ${name} (${LENGTH})`, displacements, 3) : []),
    ...(sideways.size ? [["hold sideways", (joint) => (sideways.has(joint) ? "yes" : "no")]] : []),
  ];
}

function showTables() {
  const { members, used, held } = design();
  const { reactions } = loading();
  const reactionColumns = [
    ["joint", (row) => held[row]],
    ["at", (row) => `(${design().coordinates[held[row]].map((value) => figure(value, 6)).join(", ")})`],
    ...AXES.map((name, axis) => [`${name} (${FORCE})`, (row) => reactions[row][axis], figure]),
  ];
  fillTable(byId("reactions"), reactions ? [...held.keys()] : [], reactionColumns, (row) => paint({ joint: held[row] }));
  fillTable(byId("members"), [...members.keys()], memberColumns(), (member) => paint({ member }));
  fillTable(byId("joints"), used, jointColumns(), (joint) => paint({ joint }));
}

function showLegend() {
  const entry = (label, css) => element("span", [element("i", [], { style: css }), label]);
  const bar = (colour, dashed) => `width: 20px; border-top: ${dashed ? "2px dashed" : "4px solid"} ${colour}`;
  const entries = new Map();
  if (byUse()) {
    USE_COLOURS.forEach((colour, band) => entries.set(`to ${20 * band + 20}%`, bar(colour)));
    entries.set("over", bar(OVER_COLOUR));
  }
  const members = byUse() ? [] : [...new Set(loading().styles)].sort().map((number) => ["line", number]);
  for (const [kind, number] of [...members, ...design().inFront, ...design().behind]) {
    const { legend, stroke, fill, dashes } = data.styles[number];
    const patch = `width: 13px; height: 13px; border: 1px solid ${stroke}; background: ${fill}${fill === "none" ? "" : "44"}`;
    const css = { line: bar(stroke, dashes.length), disc: `${patch}; border-radius: 50%` }[kind] ?? patch;
    if (legend) entries.set(legend, css);
  }
  byId("legend").replaceChildren(...[...entries].map(([label, css]) => entry(label, css)));
}

function showLoading() {
  showTables();
  showLegend();
  paint();
}

function showDesign(index) {
  byId("design").selectedIndex = index;
  const { status, summary, uses, notChecked, magnification, weight, cases } = design();
  const verdicts = { ok: "passes every check made", failed: "fails the check", not_found: "no design found" };
  Object.assign(byId("status"), { textContent: verdicts[status] ?? status, className: status });
  byId("headline").textContent = weight === null ? "" : nameOf(design());
  byId("summary").replaceChildren(...factRows(summary));
  byId("uses").replaceChildren(...factRows(uses.map(([limit, use]) => [limit, useBar(use)])));
  byId("not-checked").textContent = notChecked.join(", ");
  [byId("bound").textContent, byId("bound-note").textContent = ""] = design().aboutBound;
  byId("magnification").textContent = magnification ? `× ${magnification}` : cases[0].displacements ? "" : "(needs E)";
  byId("deflected").disabled = !magnification;
  byId("colouring").disabled = byId("arrows").disabled = !cases[0].forces;
  const several = data.designs.length > 1;
  const needs = { uses: uses.length, "not-checked": notChecked.length, curve: several };
  for (const [id, content] of Object.entries(needs)) byId(id).closest("section").hidden = !content;
  byId("design-choice").hidden = !several;
  if (several) drawCurve(byId("curve"), index, chooseFromCurve);
  viewer.frame(design());
  showLoading();
}

function chooseFromCurve(index) {
  showDesign(index);
  byId("view").scrollIntoView({ block: "nearest", behavior: "smooth" });
}

function showTip(found, { clientX, clientY }) {
  const tip = Object.assign(byId("tip"), { hidden: !found });
  if (!found) return;
  const { member, joint } = found;
  const columns = member === undefined ? jointColumns() : memberColumns();
  const rows = columns.map(([heading, valueOf, show = String]) => [heading, show(valueOf(member ?? joint))]);
  if (member !== undefined && loading().forces && data.combinations.length > 1) {
    const forces = design().cases.map((each, index) => [`in ${data.combinations[index]}`, each.forces[member]]);
    const largest = forces.sort((one, other) => Math.abs(other[1]) - Math.abs(one[1])).slice(0, MOST_TIP_FORCES);
    rows.push(...largest.map(([label, force]) => [label, `${figure(force)} ${FORCE}`]));
  }
  tip.replaceChildren(element("table", factRows(rows), { class: "facts" }));
  tip.style.left = `${Math.max(0, Math.min(clientX + 16, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${Math.max(0, Math.min(clientY + 16, innerHeight - tip.offsetHeight - 8))}px`;
}

function listenToPointer(canvas) {
  let last = null;
  const place = ({ clientX, clientY }) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  const point = (event, found) => {
    paint(found);
    showTip(found, event);
  };
  canvas.onpointerdown = (event) => {
    last = place(event);
    point(event, viewer.find(last));
  };
  canvas.onpointermove = (event) => {
    const here = place(event);
    if (!event.buttons || !last) {
      const found = viewer.find(here);
      const same = found?.member === viewer.marked?.member && found?.joint === viewer.marked?.joint;
      return same ? showTip(found, event) : point(event, found);
    }
    viewer.drag(here[0] - last[0], here[1] - last[1], data.dim === 3 && !event.shiftKey);
    last = here;
    point(event, null);
  };
  canvas.onpointerleave = (event) => {
    last = null;
    if (event.pointerType !== "touch") point(event, null);
  };
  canvas.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    viewer.magnify(Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 100), place(event));
    paint();
  };
}

function refit() {
  viewer.frame(design());
  paint();
}

const optionOf = (each, index) => (each.weight === null ? "" : nameOf(each) + (index === data.chosen ? " ★" : ""));
byId("design").append(...data.designs.map((each, index) => new Option(optionOf(each, index))));
byId("combination").append(...data.combinations.map((name) => new Option(name)));
byId("combination").selectedIndex = data.designs[data.chosen].firstCase;
byId("combination").parentElement.hidden = data.combinations.length === 1;
byId("design").onchange = (event) => showDesign(event.target.selectedIndex);
for (const id of ["combination", "colouring", "deflected", "arrows"]) byId(id).onchange = showLoading;
for (const [id, factor] of [["in", 1.5], ["out", 1 / 1.5]]) {
  byId(id).onclick = () => {
    viewer.magnify(factor);
    paint();
  };
}
byId("reset").onclick = () => {
  viewer.angles = null;
  refit();
};
listenToPointer(viewer.canvas);
showDesign(data.chosen);
new ResizeObserver(() => viewer.width !== viewer.canvas.clientWidth && refit()).observe(viewer.canvas);
