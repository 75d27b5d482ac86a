// Paints one design on a canvas, and finds what lies under the pointer. Points arrive in pixels about its centre.

const OVER = 1 + 5e-7;
const USE_COLOURS = ["#e8d44d", "#7ad151", "#22a884", "#2a788e", "#440154"]; // from viridis
const OVER_COLOUR = "#e3170a";
const useColour = (use) => (use > OVER ? OVER_COLOUR : USE_COLOURS[Math.min(4, Math.floor(use * 5))]);

function distanceToSegment([x, y], [ax, ay], [bx, by]) {
  const [dx, dy] = [bx - ax, by - ay];
  const share = Math.max(0, Math.min(1, ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy || 1)));
  return Math.hypot(ax + share * dx - x, ay + share * dy - y);
}

class Viewer {
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.angles = null;
  }

  /** Fit a design to the canvas. The angle of view is kept from one design to the next. */
  frame(design) {
    const [[left, bottom], [right, top]] = design.window;
    this.design = design;
    this.width = this.canvas.clientWidth;
    this.fit = Math.min(this.width / (right - left), 600 / (top - bottom), 1.3);
    this.height = Math.max(Math.round(this.fit * (top - bottom)), data.dim === 3 ? 480 : 280);
    this.canvas.style.height = `${this.height}px`;
    this.zoom = 1;
    this.pan = [(-this.fit * (left + right)) / 2, (this.fit * (bottom + top)) / 2];
    this.angles ??= [design.azimuth, data.elevation];
  }

  drag(dx, dy, turn) {
    if (!turn) this.pan = [this.pan[0] + dx, this.pan[1] + dy];
    else this.angles = [this.angles[0] - dx / 150, Math.max(-Math.PI / 2, Math.min(Math.PI / 2, this.angles[1] + dy / 150))];
  }

  magnify(factor, [x, y] = [this.width / 2, this.height / 2]) {
    const fixed = [x - this.width / 2, y - this.height / 2];
    this.zoom *= factor;
    this.pan = this.pan.map((offset, axis) => fixed[axis] + (offset - fixed[axis]) * factor);
  }

  /** A function from a point to its place on the canvas and its nearness to the viewer. */
  projection() {
    const scale = this.fit * this.zoom;
    const [x0, y0] = [this.width / 2 + this.pan[0], this.height / 2 + this.pan[1]];
    if (data.dim === 2) return ([x, y]) => [x0 + scale * x, y0 - scale * y, 0];
    const [[cosA, sinA], [cosE, sinE]] = this.angles.map((angle) => [Math.cos(angle), Math.sin(angle)]);
    return ([x, y, z]) => {
      const near = x * sinA - y * cosA;
      return [x0 + scale * (x * cosA + y * sinA), y0 - scale * (z * cosE - near * sinE), near * cosE + z * sinE];
    };
  }

  trace(points, closed) {
    this.pen.beginPath();
    for (const [x, y] of points) this.pen.lineTo(x, y);
    if (closed) this.pen.closePath();
  }

  ink({ stroke = "none", fill = "none", dashes = [], opacity = 1 }, width) {
    const pen = this.pen;
    if (fill !== "none") {
      Object.assign(pen, { fillStyle: fill, globalAlpha: opacity }).fill();
      pen.globalAlpha = 1;
    }
    pen.setLineDash(dashes);
    if (stroke !== "none") Object.assign(pen, { strokeStyle: stroke, lineWidth: width }).stroke();
  }

  line(from, to, style, width) {
    this.trace([from, to]);
    this.ink(style, width);
  }

  disc([x, y], style, diameter) {
    this.pen.beginPath();
    this.pen.arc(x, y, diameter / 2, 0, 2 * Math.PI);
    this.ink(style, Math.min(0.15 * diameter, 1.6));
  }

  arrow([[x, y], [tipX, tipY]], style, width) {
    const [dx, dy] = [tipX - x, tipY - y];
    const step = width / (Math.hypot(dx, dy) || 1);
    const corner = ([share, on, aside]) => [
      x + share * dx + step * (on * dx - aside * dy),
      y + share * dy + step * (on * dy + aside * dx),
    ];
    this.trace(data.arrow.map(corner), true);
    this.ink({ fill: style.stroke });
  }

  shapes(shapes, project) {
    for (const [kind, number, size, corners, text] of shapes) {
      const [style, points] = [data.styles[number], corners.map(project)];
      if (kind === "text") {
        Object.assign(this.pen, { font: `${size}px ${data.fonts}`, fillStyle: style.fill });
        this.pen.setLineDash([]);
        Object.assign(this.pen, { strokeStyle: "#ffffffcc", lineWidth: 3 }).strokeText(text, points[0][0], points[0][1]);
        this.pen.fillText(text, points[0][0], points[0][1]);
      } else if (kind === "disc") this.disc(points[0], style, size * this.boldness);
      else if (kind === "arrow") this.arrow(points, style, size * this.boldness);
      else {
        this.trace(points, kind === "polygon");
        this.ink(style, size);
      }
    }
  }

  members(places, styleOf) {
    const { members, widths } = this.design;
    const depths = members.map(([start, end]) => places[start][2] + places[end][2]);
    const order = [...members.keys()].sort((one, other) => depths[one] - depths[other] || widths[other] - widths[one]);
    for (const member of order) {
      const [start, end] = members[member];
      this.line(places[start], places[end], styleOf(member), widths[member] * this.boldness);
    }
  }

  /** The scale turns and zooms with the truss, but stays in its corner. */
  scale(project) {
    const [[, , , [origin]]] = this.design.scale;
    const [[x0, y0], inset] = [project(origin), data.dim === 3 ? 60 : 16];
    this.shapes(this.design.scale, (point) => {
      const [x, y] = project(point);
      return [x - x0 + inset, y - y0 + this.height - inset];
    });
  }

  paint({ loading, byUse, deflected, reactions, marked }) {
    const { design, pen } = this;
    const project = this.projection();
    this.marked = marked;
    this.boldness = Math.min(this.fit * Math.sqrt(this.zoom), 3);
    Object.assign(this.canvas, { width: this.width * devicePixelRatio, height: this.height * devicePixelRatio });
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { lineJoin: "round", textAlign: "center", textBaseline: "middle" });

    this.shapes(design.behind, project);
    const still = (this.places = design.points.map(project));
    if (deflected) {
      const factor = design.magnification / design.pixel;
      const moved = (point, joint) => point.map((value, axis) => value + factor * loading.displacements[joint][axis]);
      this.places = design.points.map(moved).map(project);
      this.members(still, () => ({ stroke: "#d5dbe1" }));
    }
    if (marked?.member !== undefined) {
      const [from, to] = design.members[marked.member].map((joint) => this.places[joint]);
      this.line(from, to, { stroke: "#f0e442" }, design.widths[marked.member] * this.boldness + 8);
    }
    this.members(this.places, (member) =>
      byUse ? { stroke: useColour(design.utilisations[member]) } : data.styles[loading.styles[member]],
    );
    this.scale(project);
    this.shapes([...(deflected ? [] : design.inFront), ...loading.loads, ...(reactions ? loading.reactionArrows : [])], project);
    if (marked?.joint !== undefined) this.disc(this.places[marked.joint], { fill: "#f0e442", stroke: "#1f2933" }, 12);
  }

  /** The joint, or else the member, at a place on the canvas. */
  find(place) {
    const nearest = (items, distance, reach) => {
      let found;
      for (const item of items) if (distance(item) < reach) [found, reach] = [item, distance(item)];
      return found;
    };
    const between = ([start, end]) => distanceToSegment(place, this.places[start], this.places[end]);
    const joint = nearest(this.design.used, (joint) => between([joint, joint]), 5);
    if (joint !== undefined) return { joint };
    const member = nearest(this.design.members.keys(), (member) => between(this.design.members[member]), 10);
    return member === undefined ? null : { member };
  }
}
