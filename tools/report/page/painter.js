// Draws a view. A row costs a search for each pixel at most, however many slices it has.

const COLORS = {
  'kernel': '#5b6b8c',
  'block': '#aab5cc',
  'wait': '#e9e4d8',
  'host': '#8d99a8',
  'stream': '#3f9fb0',
  'S': '#8e6bbf',
  'V': '#3aa66a',
  'M': '#c9508e',
  'MTE1': '#a3a82f',
  'MTE2': '#3b7dd8',
  'MTE3': '#f2a73b',
  'FIX': '#9b6a4b',
  'engine': '#14a59b',
  'critical path': '#d5123c',
  'finding': '#e000e0',
};
const INK = '#1d2430', FAINT_INK = '#5d6675', SELECTED = '#0033ff';
const PALE = new Set([COLORS.wait, COLORS.block, COLORS.MTE3]);
const PREFIX = /^(aclshmemx?_|aclrt)/;  // It would be all that a short slice shows of its name.
const MOST_ARROWS = 300, MOST_STEPS = 20000, LEAST_MARK = 7;

class Painter {
  constructor(view) {
    Object.assign(this, {view, pen: view.canvas.getContext('2d')});
    this.faults = run.findings.flatMap(finding => finding.remarks)
                      .filter(remark => remark.party && remark.slice !== undefined)
                      .map(remark => markOf(remark.slice));
    this.longestArrow =
        arrows.end.reduce((most, end, i) => Math.max(most, end - arrows.start[i]), 0);
  }

  clipped(left, top, width, height, paint) {
    this.pen.save();
    this.pen.beginPath();
    this.pen.rect(left, top, width, height);
    this.pen.clip();
    paint();
    this.pen.restore();
  }

  draw(selected) {
    const {pen, view} = this, {width, height} = view;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);
    pen.font = '11px system-ui, sans-serif';
    pen.textBaseline = 'middle';
    const lanes = groups.flatMap(group => group.lanes).filter(lane => view.shows(lane));
    this.clipped(0, AXIS, width, height, () => this.drawNames(lanes, selected?.row?.lane));
    this.clipped(GUTTER, 0, width, height, () => this.drawAxis());
    this.clipped(GUTTER, AXIS, width, height, () => {
      for (const lane of lanes) lane.drawn.forEach(row => this.drawRow(row));
      if (view.options.arrows) this.drawArrows();
      if (view.options.path) this.drawPath();
      if (selected?.row) this.drawBand(selected);
      for (const fault of this.faults) this.drawMark(fault, COLORS.finding, 3);
      if (selected?.row) this.drawSelection(selected);
    });
  }

  drawNames(lanes, selected) {
    const {pen, view} = this;
    groups.forEach((group, index) => {
      const top = view.y(group.top), bottom = view.y(group.bottom);
      pen.fillStyle = index % 2 ? '#eef1f6' : '#fafbfc';
      pen.fillRect(0, top - GROUP_GAP / 2, view.width, bottom - top + GROUP_GAP);
      pen.fillStyle = INK;
      pen.fillText(
          `${group.folded ? '▸' : '▾'} ${group.name}`, 4,
          Math.min(Math.max(top, AXIS) + 8, bottom - 6), PE_COLUMN - 6);
    });
    pen.textAlign = 'right';
    for (const lane of lanes.filter(lane => lane.height >= 9)) {
      const weight = lane === selected ? 'bold' : '';
      pen.font = `${weight} ${Math.min(lane.height, 11)}px system-ui, sans-serif`;
      pen.fillStyle = lane === selected ? SELECTED : FAINT_INK;
      pen.fillText(
          lane.name, GUTTER - 6, view.y(lane.top + lane.height / 2), GUTTER - PE_COLUMN - 6);
    }
  }

  drawAxis() {
    const {pen, view} = this;
    const least = (view.to - view.from) * 110 / Math.max(view.width - GUTTER, 1);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * [1, 2, 5, 10].find(factor => factor * power >= least);
    for (let tick = Math.ceil(view.from / step); tick * step < view.to; ++tick) {
      const x = Math.round(view.x(tick * step)), text = timeText(tick * step, step);
      pen.fillStyle = '#dde1e7';
      pen.fillRect(x, 4, 1, view.height);
      pen.fillStyle = FAINT_INK;
      if (x + 4 + pen.measureText(text).width < view.width) pen.fillText(text, x + 4, AXIS / 2);
    }
  }

  colorOf(row, kind) {
    if (kind === KIND.wait) return COLORS.wait;
    if (kind === KIND.kernel) return COLORS.kernel;
    return kind === KIND.block ? COLORS.block : COLORS[row.sort];
  }

  // Work that shares a pixel with a wait must not vanish under it.
  drawRow(row) {
    const {start, kind} = slices, {pen, view} = this;
    const top = view.y(row.lane.top), height = row.lane.height - (row.lane.height > 3 ? 1 : 0);
    let i = search(row.first, row.last, slice => endOf(slice) >= view.from), worked = GUTTER;
    while (i < row.last && start[i] <= view.to) {
      const left = Math.max(Math.round(view.x(start[i])), isWait(i) ? worked : GUTTER);
      const right = Math.max(Math.round(Math.min(view.x(endOf(i)), view.width)), left + 1);
      const color = pen.fillStyle = this.colorOf(row, kind[i]);
      pen.fillRect(left, top, right - left - (right - left > 4 ? 1 : 0), height);
      if (right - left > 36 && height >= 11) {
        pen.fillStyle = PALE.has(color) ? INK : 'white';
        const {title} = labelOf(i), fits = pen.measureText(title).width < right - left - 6;
        this.clipped(left, top, right - left - 3, height, () => {
          pen.fillText(fits ? title : title.replace(PREFIX, ''), left + 3, top + height / 2 + 0.5);
        });
      }
      const next = search(i + 1, row.last, slice => endOf(slice) > view.timeAt(right));
      worked = isWait(i) ? worked : right;
      i = isWait(i) && !isWait(i + 1) ? i + 1 : next;
    }
  }

  drawArrow(start, fromRow, end, toRow) {
    const {pen, view} = this;
    const [fromY, toY] = [view.middleOf(fromRow), view.middleOf(toRow)];
    const [fromX, toX] = [view.x(start), view.x(end)];
    // Browsers drop a line whose ends are millions of pixels away.
    const along = x => [x, toX > fromX ? fromY + (toY - fromY) * (x - fromX) / (toX - fromX) : toY];
    pen.beginPath();
    pen.moveTo(...fromX < 0 ? along(0) : [fromX, fromY]);
    pen.lineTo(...toX > view.width ? along(view.width) : [toX, toY]);
    pen.stroke();
    const angle = Math.atan2(toY - fromY, toX - fromX), size = 4 + 2 * pen.lineWidth;
    pen.beginPath();
    pen.moveTo(toX, toY);
    for (const turn of [angle - 0.4, angle + 0.4]) {
      pen.lineTo(toX - size * Math.cos(turn), toY - size * Math.sin(turn));
    }
    pen.fill();
  }

  // Those with an end in sight; where they are too many to tell apart, an even sample.
  drawArrows() {
    const {start, end, from, to} = arrows, {pen, view} = this;
    const first = search(0, end.length, i => end[i] >= view.from);
    const last = search(first, end.length, i => end[i] > view.to + this.longestArrow);
    const wanted = [];
    for (let i = first; i < last; i += Math.ceil((last - first) / MOST_STEPS)) {
      const lanes = [rowOf(from[i]).lane, rowOf(to[i]).lane];
      if (start[i] <= view.to && lanes[0] !== lanes[1] && lanes.some(lane => view.shows(lane))) {
        wanted.push(i);
      }
    }
    pen.strokeStyle = pen.fillStyle = INK;
    pen.globalAlpha = wanted.length > 60 ? 0.25 : 0.6;
    pen.lineWidth = 1;
    for (let n = 0; n < wanted.length; n += Math.ceil(wanted.length / MOST_ARROWS)) {
      const i = wanted[n];
      this.drawArrow(start[i], rowOf(from[i]), end[i], rowOf(to[i]));
    }
    pen.globalAlpha = 1;
  }

  // A line joins only steps that follow each other, so each is a hand-over that has happened.
  drawPath() {
    const {start, end, row, kind} = path, {pen, view} = this;
    const footOf = step => {
      const lane = run.rows[row[step]]?.lane;
      return lane && view.y(lane.top + lane.height) - 1;
    };
    const first = search(0, end.length, i => end[i] >= view.from);
    const last = search(first, end.length, i => start[i] > view.to);
    const bold = new Path2D(), thin = new Path2D();
    for (let i = first; i < last;) {
      const y = footOf(i), nextY = start[i + 1] === end[i] ? footOf(i + 1) ?? y : y;
      const at = time =>
          [view.x(time),
           kind[i] === STEP.onItsWay ? y + (nextY - y) * (time - start[i]) / (end[i] - start[i]) :
                                       y,
      ];
      if (y !== undefined) {
        bold.moveTo(...at(Math.max(start[i], view.from)));
        bold.lineTo(...at(Math.min(end[i], view.to)));
      }
      if (y !== undefined && kind[i] !== STEP.onItsWay && nextY !== y && end[i] <= view.to) {
        const join = run.rows[row[i]].owner === run.rows[row[i + 1]].owner ? thin : bold;
        join.moveTo(view.x(end[i]), y);
        join.lineTo(view.x(end[i]), nextY);
      }
      const drawn = view.timeAt(view.x(end[i]) + 0.25);
      i = last - first <= MOST_STEPS ? i + 1 : search(i + 1, last, step => end[step] > drawn);
    }
    pen.strokeStyle = COLORS['critical path'];
    pen.lineWidth = 2;
    pen.stroke(bold);
    // Those inside a PE can be so many that they would paint its rows over.
    pen.lineWidth = 0.6;
    if (last - first < view.width) pen.stroke(thin);
  }

  boxOf({row, start, end}, around) {
    const {view} = this;
    const [left, right] = [start, end].map(t => Math.min(Math.max(view.x(t), 0), view.width + 20));
    const wider = Math.max((LEAST_MARK - (right - left)) / 2, 0) + around;
    // What starts with the view must not lose its edge under the names.
    const edge = Math.max(Math.round(left - wider), left >= GUTTER ? GUTTER + 1 : 0);
    return [
      edge, view.y(row.lane.top) - around, Math.round(right + wider) - edge,
      row.lane.height - 1 + 2 * around
    ];
  }

  drawMark(mark, color, around) {
    this.pen.strokeStyle = color;
    this.pen.lineWidth = 2;
    this.pen.strokeRect(...this.boxOf(mark, around));
  }

  drawBand(mark) {
    const [left, , width] = this.boxOf(mark, 0);
    this.pen.fillStyle = `${SELECTED}10`;
    this.pen.fillRect(left, 0, width, this.view.height);
  }

  drawSelection(mark) {
    const {pen, view} = this;
    pen.fillStyle = SELECTED;
    this.drawMark(mark, SELECTED, 1);
    if (mark.slice !== undefined && causeOf(mark.slice) !== undefined) {
      const cause = markOf(causeOf(mark.slice)), {end} = markOf(mark.slice);
      pen.setLineDash([3, 2]);
      this.drawMark(cause, SELECTED, 1);
      pen.setLineDash([]);
      if (end >= view.from && Math.min(cause.end, end) <= view.to) {
        this.drawArrow(Math.min(cause.end, end), cause.row, end, mark.row);
      }
    }
  }
}
