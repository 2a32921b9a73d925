// Which times and rows are in sight, and where. Rows that are hidden, by a fold or by the choice of
// a core, share one strip at the foot of their PE, so whatever leads to them still leads there.

const GUTTER = 184, PE_COLUMN = 64, AXIS = 22, GROUP_GAP = 4;
const NAMED_ROW = 14, TALLEST_ROW = 20, THINNEST_ROW = 2, SHORTEST_VIEW = 100;
const ROOM_AROUND = 215, LEAST_ROOM = 260;  // What the controls and the selection need of a window.

class View {
  constructor(viewport, canvas, onChange) {
    Object.assign(this, {viewport, canvas, onChange});
    this.options = {core: '', fit: false, arrows: true, path: true};
    this.from = 0;
    this.to = Math.max(run.end, SHORTEST_VIEW);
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
    return this.y(row.lane.top + row.lane.height / 2);
  }
  shows(lane) {
    return this.y(lane.top) < this.height && this.y(lane.top + lane.height) > AXIS;
  }
  get precision() {
    return (this.to - this.from) / 1000;
  }

  // Gives each row its lane. The canvas keeps its size, so that the page below does not jump.
  arrange() {
    const {core, fit} = this.options;
    const room = Math.max(innerHeight - ROOM_AROUND, LEAST_ROOM);
    const frame = AXIS + (groups.length + 1) * GROUP_GAP;
    this.height = Math.min(frame + run.rows.length * TALLEST_ROW, room);
    const isShown = row => !row.owner.folded && (!core || !row.core || row.core === core);
    // A fold changes the height of no other row.
    const count = run.rows.filter(row => !core || !row.core || row.core === core).length +
        (core ? groups.length : 0);
    const height = Math.min(
        Math.max(Math.floor((this.height - frame) / count), fit ? THINNEST_ROW : NAMED_ROW),
        TALLEST_ROW);
    let top = 0;
    const addLane = (group, name, rows, drawn, height) => {
      group.lanes.push({name, top, height, drawn});
      for (const row of rows) row.lane = group.lanes.at(-1);
      top += height;
    };
    for (const group of groups) {
      Object.assign(group, {top: top += GROUP_GAP, lanes: []});
      for (const row of group.rows.filter(isShown)) addLane(group, row.name, [row], [row], height);
      const hidden = group.rows.filter(row => !isShown(row));
      if (group.folded) {
        const streams = hidden.filter(row => row.sort === 'stream');
        addLane(group, 'all rows', hidden, streams, Math.max(height, NAMED_ROW));
      } else if (hidden.length > 0) {
        const blocks = hidden.filter(row => slices.kind[row.first] === KIND.block);
        addLane(group, 'other cores', hidden, blocks, height);
      }
      group.bottom = top = Math.max(top, group.top + NAMED_ROW);
    }
    this.contentHeight = AXIS + top + GROUP_GAP;
    this.canvas.style.height = this.viewport.style.height = `${this.height}px`;
    this.width = this.canvas.clientWidth;
    this.canvas.width = Math.round(this.width * devicePixelRatio);
    this.canvas.height = Math.round(this.height * devicePixelRatio);
  }

  // There may be blank space at the end, where that keeps a row in its place.
  scrollTo(offset) {
    offset = Math.max(Math.round(offset), 0);
    const beyond = Math.max(this.contentHeight - this.height, offset);
    this.viewport.lastElementChild.style.height = `${beyond}px`;
    this.viewport.scrollTop = offset;
    this.onChange();
  }

  // Arranges the rows anew after `change`. One stays where it is: `kept` if that is in sight, and
  // else the first that is.
  rearrange(change, kept) {
    const inSight = row => row?.lane && this.shows(row.lane);
    const row = inSight(kept) ? kept : run.rows.find(inSight);
    const y = row ? row.lane.top - this.viewport.scrollTop : 0;
    change();
    this.arrange();
    const allFit = this.options.fit && this.contentHeight <= this.height;
    this.scrollTo(row && !allFit ? row.lane.top - y : 0);
  }

  // The PE's name stays under the pointer.
  toggle(group) {
    const y = Math.max(group.top - this.viewport.scrollTop, 0);
    group.folded = !group.folded;
    this.arrange();
    this.scrollTo(group.top - y);
  }

  // Brings the first row into sight, and the others if they fit beside it. Below long findings,
  // only the top of the canvas is in the window at first.
  reveal(rows) {
    const spanOf = rows =>
        [Math.max(Math.min(...rows.map(row => row.lane.top)) - NAMED_ROW, 0),
         Math.max(...rows.map(row => row.lane.top + row.lane.height)) + GROUP_GAP,
    ];
    const room = this.height - AXIS, offset = this.viewport.scrollTop;
    const inWindow = Math.min(innerHeight - this.canvas.getBoundingClientRect().top - AXIS, room);
    const [top, bottom] =
        [spanOf(rows)].find(([top, bottom]) => bottom - top <= room) ?? spanOf(rows.slice(0, 1));
    const used = bottom - top <= inWindow ? inWindow : room;
    if (top < offset || bottom > offset + used) {
      this.scrollTo(Math.min((top + bottom - used) / 2, this.contentHeight - used));
    }
  }

  // Folds the PEs between some rows, if those are too far apart to be seen together.
  bringTogether(rows) {
    const tops = rows.map(row => row.lane.top), top = Math.min(...tops), bottom = Math.max(...tops);
    if (bottom - top + 2 * TALLEST_ROW <= this.height - AXIS) return;
    this.rearrange(() => {
      for (const group of groups) group.folded ||= group.top > top && group.bottom <= bottom;
    });
  }

  show(from, to) {
    const whole = Math.max(run.end * 1.02, SHORTEST_VIEW);
    const length = Math.min(Math.max(to - from, SHORTEST_VIEW), whole);
    this.from = Math.min(Math.max((from + to - length) / 2, 0), whole - length);
    this.to = this.from + length;
    this.onChange();
  }
  frame(start, end, margin = 0.02) {
    this.show(start - (end - start) * margin, end + (end - start) * margin);
  }
  move(share) {
    const by = (this.to - this.from) * share;
    this.show(this.from + by, this.to + by);
  }
  zoom(factor, about = (this.from + this.to) / 2) {
    factor = Math.max(factor, SHORTEST_VIEW / (this.to - this.from));
    this.show(about - (about - this.from) * factor, about + (this.to - about) * factor);
  }
  // Moves no further than it must, and zooms only out.
  include(start, end) {
    const length = this.to - this.from, middle = (start + end) / 2;
    if (end - start > length) {
      this.frame(start, end, 0.25);
    } else if (start < this.from || end > this.to) {
      this.show(middle - length / 2, middle + length / 2);
    }
  }

  // The group, lane and slice at a point of the canvas, as far as there are any.
  hit(x, y) {
    const offset = y - this.y(0);
    const group =
        y < AXIS ? undefined : groups.find(group => offset >= group.top && offset < group.bottom);
    const lane = group?.lanes.find(lane => offset < lane.top + lane.height);
    const found = x < GUTTER ? [] : lane?.drawn.map(row => this.sliceAt(row, x));
    return {group, lane, slice: found?.find(slice => slice !== undefined)};
  }

  // A signal is far shorter than a pixel, so a sliver near the pointer goes before a wait under it.
  sliceAt(row, x) {
    const REACH = 3, MOST_NEAR = 64;
    const first = search(row.first, row.last, i => endOf(i) >= this.timeAt(x - REACH));
    const under = search(first, row.last, i => endOf(i) >= this.timeAt(x));
    const rank = slice => {
      const left = this.x(slices.start[slice]), right = this.x(endOf(slice));
      const distance = Math.max(left - x, x - right, 0);
      return distance > REACH ? Infinity : distance + (isWait(slice) ? 2 * REACH : 0);
    };
    let best;
    for (let i = Math.max(first, under - MOST_NEAR); i < Math.min(row.last, under + MOST_NEAR);
         ++i) {
      if (rank(i) < (best === undefined ? Infinity : rank(best))) best = i;
    }
    return best;
  }
}
