'use strict';
// The run, and the words for its parts. Times are picoseconds. Slices, arrows and steps are indices
// into packed columns, and each row's slices are a sorted stretch of them.

const KIND = {
  operation: 0,
  accesses: 1,
  wait: 2,
  call: 4,
  kernel: 5,
  block: 6
};
const STEP = {
  span: 0,
  onItsWay: 1
};
const NONE = 0xFFFFFFFF;

const byId = id => document.getElementById(id);

// Names go into the page only as text.
function add(parent, tag, textContent = '', className = '') {
  const child = Object.assign(document.createElement(tag), {textContent});
  if (className) child.className = className;
  return parent.appendChild(child);
}

function columns(prefix, types) {
  const decode = text => {
    const characters = atob(text), bytes = new Uint8Array(characters.length);
    for (let i = 0; i < bytes.length; ++i) bytes[i] = characters.charCodeAt(i);
    return bytes.buffer;
  };
  return Object.fromEntries(Object.entries(types).map(
      ([name, Type]) => [name, new Type(decode(byId(`${prefix}-${name}`).textContent))]));
}

// The first index in [low, high) for which `after` holds.
function search(low, high, after) {
  while (low < high) {
    const middle = (low + high) >>> 1;
    [low, high] = after(middle) ? [low, middle] : [middle + 1, high];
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

const run = JSON.parse(byId('run').textContent);
// Work may begin by `lead` before its slice.
// The amount of a wait is the slice that ended it, or -1.
const slices = columns('slice', {
  start: Float64Array,
  length: Float32Array,
  lead: Float32Array,
  amount: Float32Array,
  label: Uint32Array,
  kind: Uint8Array,
});
// The few slices whose work ends at another time than they do.
const cut = columns('cut', {slice: Uint32Array, end: Float64Array});
const arrows =
    columns('arrow', {start: Float64Array, end: Float64Array, from: Uint32Array, to: Uint32Array});
const path = columns('path', {
  start: Float64Array,
  end: Float64Array,
  row: Uint32Array,
  slice: Uint32Array,
  kind: Uint8Array,
});

// One for each PE.
const groups = [];
run.rows.forEach((row, index) => {
  row.first = run.rows[index - 1]?.last ?? 0;
  row.last = row.first + row.slices;
  if (groups.at(-1)?.process !== row.process) {
    groups.push({process: row.process, name: row.group, rows: [], folded: false});
  }
  row.owner = groups.at(-1);
  row.owner.rows.push(row);
});

const endOf = slice => slices.start[slice] + slices.length[slice];
const rowOf = slice => run.rows[search(0, run.rows.length, i => run.rows[i].last > slice)];
const nameOf = row => `${row.group} ${row.name}`;
const labelOf = slice => run.labels[slices.label[slice]];
const isWait = slice => slices.kind[slice] === KIND.wait;
const causeOf = slice =>
    isWait(slice) && slices.amount[slice] >= 0 ? slices.amount[slice] : undefined;

// A mark is a time on a row, and mostly a slice too.
function markOf(slice) {
  const i = search(0, cut.slice.length, i => cut.slice[i] >= slice);
  const start = slices.start[slice] - slices.lead[slice];
  return {row: rowOf(slice), start, end: cut.slice[i] === slice ? cut.end[i] : endOf(slice), slice};
}

function kernelRange() {
  let start = Infinity, end = 0;
  for (const row of run.rows.filter(row => row.sort === 'stream')) {
    for (let i = row.first; i < row.last; ++i) {
      if (slices.kind[i] !== KIND.kernel) continue;
      start = Math.min(start, slices.start[i]);
      end = Math.max(end, endOf(i));
    }
  }
  return start < end ? [start, end] : [0, run.end];
}

function detailOf(slice) {
  const amount = slices.amount[slice], count = amount.toLocaleString('en');
  const cause = causeOf(slice);
  switch (slices.kind[slice]) {
    case KIND.operation:
      return amount ? `${count} bytes` : '';
    case KIND.accesses:
      return amount ? `${count} accesses` : 'the reply, after a wait';
    case KIND.kernel:
      return `${count} blocks`;
    case KIND.block:
      return `block ${count}`;
    case KIND.wait:
      return cause === undefined ? 'waiting' :
                                   `waited for ${labelOf(cause).title} on ${nameOf(rowOf(cause))}`;
    default:
      return '';
  }
}

// `precision` is the least difference between times that the view shows.
function wordsFor({row, start, end, slice, title}, precision) {
  const label = slice === undefined ? {title, name: title, place: '', source: ''} : labelOf(slice);
  return {
    title: label.title === label.name ? label.title : `${label.title} (${label.name})`,
    place: label.place,
    source: label.source,
    who: row ? nameOf(row) : '',
    time: `${end > start ? `${timeText(end - start)} from` : 'at'} ${timeText(start, precision)}`,
    detail: slice === undefined ? '' : detailOf(slice),
  };
}
