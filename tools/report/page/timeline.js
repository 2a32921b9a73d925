'use strict';
// The timeline. Times are picoseconds. Each row's slices are a sorted stretch of the packed
// columns, so drawing costs a search for each pixel at most, however many slices there are.

const KIND = {
  operation: 0,
  accesses: 1,
  wait: 2,
  call: 4,
  kernel: 5,
  block: 6
};
const COLORS = {
  kernel: '#5b6b8c',
  block: '#aab5cc',
  wait: '#e9e4d8',
  host: '#8d99a8',
  stream: '#3f9fb0',
  S: '#8e6bbf',
  V: '#3aa66a',
  M: '#c9508e',
  MTE1: '#a3a82f',
  MTE2: '#3b7dd8',
  MTE3: '#f2a73b',
  FIX: '#9b6a4b',
  engine: '#14a59b',
  path: '#d5123c',
  signal: '#1d2430',
};
const PALE = new Set([COLORS.wait, COLORS.block, COLORS.MTE3]);
const GUTTER = 168, AXIS = 22, GROUP_GAP = 4, TALL_ROW = 16, LEAST_GROUP = 18;
const MOST_ARROWS = 300, SHORTEST_VIEW = 100;

function column(id, Type) {
  const text = document.getElementById(id).textContent;
  if (Uint8Array.fromBase64) return new Type(Uint8Array.fromBase64(text).buffer);
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; ++i) bytes[i] = characters.charCodeAt(i);
  return new Type(bytes.buffer);
}

// The first index in [low, high) for which `after` holds.
function search(low, high, after) {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (after(middle))
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

// With enough digits to tell apart times that differ by `step`.
function timeText(time, step = time / 100) {
  const units = [['s', 1e12], ['ms', 1e9], ['us', 1e6], ['ns', 1e3]];
  const [name, unit] = units.find(([, size]) => Math.max(time, step) >= size) ?? ['ps', 1];
  const digits = Math.min(Math.max(Math.ceil(-Math.log10(Math.max(step, 1) / unit) - 1e-9), 0), 12);
  return `${(time / unit).toFixed(digits)} ${name}`;
}

class Timeline {
  constructor(run, viewport, canvas, onView) {
    Object.assign(this, {run, viewport, canvas, onView, pen: canvas.getContext('2d')});
    this.slices = {
      start: column('slice-start', Float64Array),
      length: column('slice-length', Float32Array),
      amount: column('slice-amount', Float32Array),
      label: column('slice-label', Uint32Array),
      kind: column('slice-kind', Uint8Array),
    };
    this.arrows = {
      start: column('arrow-start', Float64Array),
      time: column('arrow-time', Float64Array),
      from: column('arrow-from', Uint32Array),
      to: column('arrow-to', Uint32Array),
    };
    this.path = {
      start: column('path-start', Float64Array),
      end: column('path-end', Float64Array),
      row: column('path-row', Uint32Array),
    };
    this.groups = [];
    let first = 0;
    for (const row of run.rows) {
      row.first = first;
      row.last = first += row.slices;
      if (this.groups.at(-1)?.process !== row.process) {
        this.groups.push({process: row.process, name: row.group, rows: [], folded: false});
      }
      row.owner = this.groups.at(-1);
      row.owner.rows.push(row);
    }
    this.options = {core: '', tall: false, arrows: true, path: true};
    this.from = 0;
    this.to = Math.max(run.end, SHORTEST_VIEW);
  }

  endOf(slice) {
    return this.slices.start[slice] + this.slices.length[slice];
  }
  x(time) {
    return GUTTER + (time - this.from) / (this.to - this.from) * (this.width - GUTTER);
  }
  timeAt(x) {
    return this.from + (x - GUTTER) / (this.width - GUTTER) * (this.to - this.from);
  }
  y(offset) {
    return AXIS + offset - this.viewport.scrollTop;
  }
  middleOf(row) {
    return this.y(row.top + this.rowHeight / 2);
  }

  kernelRange() {
    let start = Infinity, end = 0;
    for (const row of this.run.rows.filter(row => row.sort === 'stream')) {
      for (let i = row.first; i < row.last; ++i) {
        if (this.slices.kind[i] !== KIND.kernel) continue;
        start = Math.min(start, this.slices.start[i]);
        end = Math.max(end, this.endOf(i));
      }
    }
    return start < end ? [start, end] : [0, this.run.end];
  }

  // Rows are as tall as lets all of them be seen, within limits.
  layOut() {
    const {core, tall} = this.options;
    for (const row of this.run.rows) {
      row.shown =
          row.owner.folded ? row.sort === 'stream' : !core || !row.core || row.core === core;
    }
    const count = this.run.rows.filter(row => row.shown).length;
    const room = Math.max(innerHeight * 0.68, 320);
    const fitting = Math.floor((room - AXIS - this.groups.length * GROUP_GAP) / count);
    this.rowHeight = tall ? TALL_ROW : Math.min(Math.max(fitting, 2), TALL_ROW + 4);
    let top = 0;
    for (const group of this.groups) {
      group.top = top += GROUP_GAP;
      for (const row of group.rows.filter(row => row.shown)) {
        row.top = top;
        top += this.rowHeight;
      }
      group.bottom = top = Math.max(top, group.top + LEAST_GROUP);
    }
    this.height = Math.round(Math.min(AXIS + top + GROUP_GAP, room + GROUP_GAP));
    this.canvas.style.height = `${this.height}px`;
    this.viewport.style.maxHeight = `${this.height + 2}px`;
    this.viewport.lastElementChild.style.height = `${Math.max(AXIS + top - this.height, 0)}px`;
    this.width = this.canvas.clientWidth;
    this.canvas.width = this.width * devicePixelRatio;
    this.canvas.height = this.height * devicePixelRatio;
    this.draw();
  }

  view(from, to) {
    const whole = Math.max(this.run.end * 1.02, SHORTEST_VIEW);
    const length = Math.min(Math.max(to - from, SHORTEST_VIEW), whole);
    this.from = Math.min(Math.max(from, 0), whole - length);
    this.to = this.from + length;
    this.draw();
  }

  frame(start, end) {
    this.view(start - (end - start) * 0.02, end + (end - start) * 0.02);
  }
  move(share) {
    const by = (this.to - this.from) * share;
    this.view(this.from + by, this.to + by);
  }
  zoom(factor, about = (this.from + this.to) / 2) {
    this.view(about - (about - this.from) * factor, about + (this.to - about) * factor);
  }

  colorOf(row, kind) {
    if (kind === KIND.wait) return COLORS.wait;
    if (kind === KIND.kernel) return COLORS.kernel;
    return kind === KIND.block ? COLORS.block : COLORS[row.sort];
  }

  clipped(left, top, width, height, paint) {
    this.pen.save();
    this.pen.beginPath();
    this.pen.rect(left, top, width, height);
    this.pen.clip();
    paint();
    this.pen.restore();
  }

  draw() {
    const pen = this.pen;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, this.width, this.height);
    pen.font = '11px system-ui, sans-serif';
    pen.textBaseline = 'middle';
    const rows = this.run.rows.filter(
        row =>
            row.shown && this.y(row.top) < this.height && this.y(row.top) + this.rowHeight > AXIS);
    this.clipped(0, AXIS, this.width, this.height, () => this.drawNames(rows));
    this.clipped(GUTTER, 0, this.width, this.height, () => this.drawAxis());
    this.clipped(GUTTER, AXIS, this.width, this.height, () => {
      for (const row of rows) this.drawRow(row);
      if (this.options.arrows) this.drawArrows();
      if (this.options.path) this.drawPath();
    });
    this.onView(this.from, this.to);
  }

  drawNames(rows) {
    const pen = this.pen;
    this.groups.forEach((group, index) => {
      const top = this.y(group.top), bottom = this.y(group.bottom);
      pen.fillStyle = index % 2 ? '#f1f3f7' : '#fafbfc';
      pen.fillRect(0, top - GROUP_GAP / 2, this.width, bottom - top + GROUP_GAP);
      pen.fillStyle = COLORS.signal;
      pen.fillText(
          `${group.folded ? '▸' : '▾'} ${group.name}`, 4,
          Math.min(Math.max(top, AXIS) + 8, bottom - 8), 56);
    });
    if (this.rowHeight < 9) return;
    pen.save();
    pen.font = `${Math.min(this.rowHeight, 11)}px system-ui, sans-serif`;
    pen.textAlign = 'right';
    pen.fillStyle = '#5d6675';
    for (const row of rows) pen.fillText(row.name, GUTTER - 6, this.middleOf(row), GUTTER - 68);
    pen.restore();
  }

  drawAxis() {
    const least = (this.to - this.from) * 110 / (this.width - GUTTER);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * [1, 2, 5, 10].find(factor => factor * power >= least);
    for (let tick = Math.ceil(this.from / step); tick * step < this.to; ++tick) {
      const x = Math.round(this.x(tick * step));
      this.pen.fillStyle = '#dde1e7';
      this.pen.fillRect(x, 4, 1, this.height);
      this.pen.fillStyle = '#5d6675';
      this.pen.fillText(timeText(tick * step, step), x + 4, AXIS / 2);
    }
  }

  drawRow(row) {
    const {start, kind, label} = this.slices, pen = this.pen;
    const top = this.y(row.top), height = this.rowHeight - (this.rowHeight > 3 ? 1 : 0);
    let i = search(row.first, row.last, slice => this.endOf(slice) >= this.from);
    while (i < row.last && start[i] <= this.to) {
      const left = Math.max(Math.round(this.x(start[i])), GUTTER);
      const right = Math.max(Math.round(Math.min(this.x(this.endOf(i)), this.width)), left + 1);
      const color = pen.fillStyle = this.colorOf(row, kind[i]);
      pen.fillRect(left, top, right - left - (right - left > 4 ? 1 : 0), height);
      if (right - left > 36 && height >= 11) {
        pen.fillStyle = PALE.has(color) ? COLORS.signal : 'white';
        this.clipped(
            left, top, right - left - 3, height,
            () => pen.fillText(this.run.labels[label[i]][0], left + 3, top + height / 2 + 0.5));
      }
      const drawn = this.timeAt(right);
      i = search(i + 1, row.last, slice => this.endOf(slice) > drawn);
    }
  }

  // Where there are too many to tell apart, an even sample of them.
  drawArrows() {
    const {start, time, from, to} = this.arrows, pen = this.pen;
    const first = search(0, time.length, i => time[i] >= this.from);
    const last = search(first, time.length, i => time[i] > this.to);
    const rows = this.run.rows, wanted = [];
    for (let i = first; i < last; ++i) {
      if (rows[from[i]].shown && rows[to[i]].shown) wanted.push(i);
    }
    pen.strokeStyle = pen.fillStyle = COLORS.signal;
    pen.globalAlpha = wanted.length > 60 ? 0.22 : 0.6;
    pen.lineWidth = 1;
    for (let n = 0; n < wanted.length; n += Math.ceil(wanted.length / MOST_ARROWS)) {
      const i = wanted[n], x = this.x(time[i]), y = this.middleOf(rows[to[i]]);
      const sourceX = Math.max(this.x(start[i]), x - 24), sourceY = this.middleOf(rows[from[i]]);
      const back = sourceY < y ? -5 : 5;
      pen.beginPath();
      pen.moveTo(sourceX, sourceY);
      pen.lineTo(x, y);
      pen.stroke();
      pen.fill(new Path2D(`M${x} ${y}l-2.5 ${back}h5z`));
    }
    pen.globalAlpha = 1;
  }

  drawPath() {
    const {start, end, row} = this.path, pen = this.pen;
    const clamped = time => Math.min(Math.max(this.x(time), 0), this.width + 2);
    pen.beginPath();
    let before;
    let i = search(0, end.length, stretch => end[stretch] >= this.from);
    while (i < end.length && start[i] <= this.to) {
      const on = this.run.rows[row[i]];
      if (on.shown) {
        const y = this.y(on.top + this.rowHeight) - 1;
        // Steps between the pipes of one core are too many to join.
        const sameCore = on.core && on.core === before?.core && on.owner === before.owner;
        pen[sameCore ? 'moveTo' : 'lineTo'](clamped(start[i]), y);
        before = on;
        pen.lineTo(clamped(end[i]), y);
      }
      const drawn = this.timeAt(this.x(end[i]) + 0.5);
      i = search(i + 1, end.length, stretch => end[stretch] > drawn);
    }
    pen.strokeStyle = COLORS.path;
    pen.lineWidth = 2;
    pen.stroke();
  }

  // The group, row and slice at a point of the canvas, as far as there are any.
  hit(x, y) {
    const offset = y - this.y(0);
    const group = y < AXIS ?
        undefined :
        this.groups.find(group => offset >= group.top && offset < group.bottom);
    const row = group?.rows.find(row => row.shown && offset < row.top + this.rowHeight);
    if (!row || x < GUTTER) return {group, row};
    let slice = search(row.first, row.last, i => this.endOf(i) >= this.timeAt(x));
    if (slice === row.last || this.slices.start[slice] > this.timeAt(x + 2)) --slice;
    const near = slice >= row.first && this.endOf(slice) >= this.timeAt(x - 2);
    return {group, row, slice: near ? slice : undefined};
  }

  describe({row, slice}) {
    if (!row) return '';
    if (slice === undefined) return `${row.group} ${row.name}`;
    const {start, length, amount, label, kind} = this.slices;
    const [title, name, place] = this.run.labels[label[slice]];
    const count = amount[slice].toLocaleString('en');
    const detail = {
      [KIND.operation]: `${count} bytes`,
      [KIND.accesses]: `${count} accesses`,
      [KIND.kernel]: `${count} blocks`,
      [KIND.block]: `block ${count}`,
      [KIND.wait]: this.causeOf(row, slice),
    }[kind[slice]];
    return [
      title === name ? title : `${title} (${name})`,
      place,
      `${row.group} ${row.name}`,
      `${timeText(length[slice])} from ${timeText(start[slice], (this.to - this.from) / 1000)}`,
      detail,
    ].filter(line => line)
        .join('\n');
  }

  causeOf(row, slice) {
    const {time, from, to} = this.arrows;
    // A length has only the digits of a 32-bit float.
    const end = this.endOf(slice), slack = this.slices.length[slice] * 1e-6;
    for (let i = search(0, time.length, i => time[i] >= end - slack); time[i] <= end + slack; ++i) {
      const cause = this.run.rows[from[i]];
      if (this.run.rows[to[i]] === row) return `waited for ${cause.group} ${cause.name}`;
    }
    return 'waiting';
  }
}
