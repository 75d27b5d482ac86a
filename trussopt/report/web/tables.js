// Tables and the trade-off curve. Text only ever enters the page as text nodes.

const FIRST_ROWS = 200;
const byId = (id) => document.getElementById(id);
const figure = (value, digits = 4) => String(Number(value.toPrecision(digits)));

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children) node.append(child);
  return node;
}
const element = (tag, children = [], attributes = {}) => filled(document.createElement(tag), attributes, children);
const mark = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function useBar(use) {
  const bar = element("i", [], { style: `--share: ${Math.min(100 * use, 100)}%` });
  // A limit that is only just broken must not read as 100%.
  const percent = use > OVER ? Math.ceil(1000 * use - 1e-6) / 10 : 100 * use;
  return element("span", [`${percent.toFixed(1)}%`, bar], { class: use > OVER ? "use over" : "use" });
}

const factRows = (rows) => rows.map(([label, text]) => element("tr", [element("th", [label]), element("td", [text])]));

/** Each column is [heading, the value of an item, how to show that value]. */
function fillTable(table, items, columns, onPoint, shown = FIRST_ROWS) {
  const headings = columns.map(([heading, valueOf]) => {
    const cell = element("th", [heading], { scope: "col" });
    cell.onclick = () => {
      const sorted = [...items].sort((one, other) => (valueOf(one) > valueOf(other)) - (valueOf(one) < valueOf(other)));
      if (sorted.every((item, row) => item === items[row])) sorted.reverse();
      fillTable(table, sorted, columns, onPoint, shown);
    };
    return cell;
  });
  const rows = items.slice(0, shown).map((item) => {
    const row = element("tr", columns.map(([, valueOf, show = String]) => element("td", [show(valueOf(item))])));
    return Object.assign(row, { onpointerenter: () => onPoint(item), onpointerleave: () => onPoint() });
  });
  table.replaceChildren(element("thead", [element("tr", headings)]), element("tbody", rows));
  if (items.length > shown) {
    const more = element("button", [`Show all ${items.length}`]);
    more.onclick = () => fillTable(table, items, columns, onPoint, Infinity);
    table.prepend(element("caption", [more]));
  }
  table.closest("section").hidden = !items.length;
}

function ticks(low, high, leastStep = 0) {
  const decade = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = Math.max(leastStep, decade * [1, 2, 5, 10].find((size) => size * decade * 6 >= high - low));
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

function drawCurve(chart, shown, onChoice) {
  const [joints, weights] = ["jointCount", "weight"].map((key) => data.designs.map((design) => design[key]));
  const [lightest, most] = [Math.min(...weights), Math.max(...weights)];
  // A bound far below the curve would flatten it.
  const bound = data.bound && lightest - data.bound < 2 * (most - lightest) ? data.bound : null;
  const least = Math.min(lightest, bound ?? lightest);
  const room = 0.08 * (most - least) || 0.01 * most;
  const [left, right, low, high] = [joints[0] - 0.5, joints.at(-1) + 0.5, least - room, most + room];
  const x = (count) => 66 + (404 * (count - left)) / (right - left);
  const y = (weight) => 212 - (190 * (weight - low)) / (high - low);
  const level = (weight, name) => mark("line", { x1: 66, x2: 470, y1: y(weight), y2: y(weight), class: name });
  chart.replaceChildren(
    ...ticks(low, high).flatMap((weight) => [
      level(weight, "grid"),
      mark("text", { x: 60, y: y(weight) + 4, class: "level" }, figure(weight, 8)),
    ]),
    ...ticks(left, right, 1).map((count) => mark("text", { x: x(count), y: 228 }, count)),
    mark("text", { x: 268, y: 245 }, "joints"),
    mark("text", { x: 60, y: 11, class: "level" }, data.units.weight),
    ...(bound ? [level(bound, "bound"), mark("text", { x: 100, y: y(bound) - 5 }, "lower bound")] : []),
    mark("polyline", { points: joints.map((count, index) => `${x(count)},${y(weights[index])}`).join(" ") }),
    ...data.designs.map((design, index) => {
      const place = { cx: x(design.jointCount), cy: y(design.weight), r: 5, class: index === shown ? "shown" : "" };
      return Object.assign(mark("circle", place, mark("title", {}, nameOf(design))), { onclick: () => onChoice(index) });
    }),
  );
}

const nameOf = (design) => `${design.jointCount} joints, ${figure(design.weight, 6)} ${data.units.weight}`;
