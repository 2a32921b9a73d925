// The tables, the traffic matrix and the controls. Names go into the page only as text.

const byId = id => document.getElementById(id);
const run = JSON.parse(byId('run').textContent);
const canvas = byId('timeline');
const timeline = new Timeline(run, byId('viewport'), canvas, (from, to) => {
  const step = (to - from) / 1000;
  byId('range').textContent = `Showing ${timeText(from, step)} to ${timeText(to, step)}`;
});

function add(parent, tag, textContent = '', className = '') {
  const child = Object.assign(document.createElement(tag), {textContent});
  if (className) child.className = className;
  return parent.appendChild(child);
}

function showTooltip(text, event) {
  const tooltip = Object.assign(byId('tooltip'), {textContent: text, hidden: !text});
  tooltip.style.left = `${Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 20)}px`;
  tooltip.style.top = `${Math.min(event.clientY + 14, innerHeight - tooltip.offsetHeight - 4)}px`;
}

function goTo({row, start, end}) {
  const target = run.rows[row];
  if (target) {
    target.owner.folded = false;
    if (target.core && timeline.options.core) {
      timeline.options.core = byId('cores').value = target.core;
    }
    timeline.layOut();
    byId('viewport').scrollTop = target.top - timeline.height / 2;
  }
  timeline.frame(start, end);
  byId('controls').scrollIntoView({block: 'nearest'});
}

function showTable(section, {title, columns, rows, omitted}) {
  add(section, 'h2', title);
  if (rows.length === 0) {
    add(section, 'p', 'None.', 'hint');
    return;
  }
  const table = add(add(section, 'div', '', 'scroller'), 'table');
  const addRow = (tag, cells) => {
    const line = add(table, 'tr');
    cells.forEach((text, i) => add(line, tag, text, columns[i].numeric ? 'numeric' : ''));
    return line;
  };
  add(addRow('th', columns.map(column => column.title)), 'th');
  for (const {cells, share, place} of rows) {
    const line = addRow('td', cells);
    add(add(line, 'td', '', 'bar'), 'div').style.width = `${Math.min(share, 1) * 100}%`;
    if (place) {
      Object.assign(line, {className: 'link', tabIndex: 0, title: 'Show on the timeline'});
      line.onclick = () => goTo(place);
      line.onkeydown = event => {
        if (event.key === 'Enter') goTo(place);
      };
    }
  }
  if (omitted) add(section, 'p', `And ${omitted} more.`, 'hint');
}

// A table of figures for a few PEs, and a picture for many.
function showTraffic(section) {
  const pes = [...new Set(run.links.flatMap(([from, to]) => [from, to]))].sort((a, b) => a - b);
  const most = run.links.reduce((most, [, , bytes]) => Math.max(most, bytes), 0);
  const links = new Map();
  for (const [from, to, bytes, text] of run.links) {
    links.set(`${from} ${to}`, {text, shade: `rgba(59, 125, 216, ${0.08 + 0.5 * bytes / most})`});
  }
  if (pes.length === 0) {
    add(section, 'p', 'None.', 'hint');
  } else if (pes.length <= 16) {
    const table = add(add(section, 'div', '', 'scroller'), 'table');
    const head = add(table, 'tr');
    for (const title of ['', ...pes.map(pe => `to ${pe}`)]) add(head, 'th', title);
    for (const from of pes) {
      const line = add(table, 'tr');
      add(line, 'th', `from ${from}`);
      for (const link of pes.map(to => links.get(`${from} ${to}`))) {
        add(line, 'td', link?.text).style.background = link?.shade ?? '';
      }
    }
  } else {
    showTrafficPicture(section, pes, links);
  }
}

function showTrafficPicture(section, pes, links) {
  const picture = Object.assign(add(section, 'canvas'), {width: pes.length, height: pes.length});
  const pen = picture.getContext('2d');
  pes.forEach((from, y) => pes.forEach((to, x) => {
    pen.fillStyle = links.get(`${from} ${to}`)?.shade ?? 'white';
    pen.fillRect(x, y, 1, 1);
  }));
  picture.onpointermove = event => {
    const [from, to] = [event.offsetY, event.offsetX].map(
        offset => pes[Math.floor(offset / picture.clientWidth * pes.length)]);
    showTooltip(`PE ${from} to PE ${to}\n${links.get(`${from} ${to}`)?.text ?? '0 B'}`, event);
  };
  picture.onpointerleave = event => showTooltip('', event);
  add(section, 'p', 'Senders run down, and receivers across.', 'hint');
}

function showLegend() {
  const used = new Set(['kernel', 'block', 'wait', ...run.rows.map(row => row.sort)]);
  for (const name of Object.keys(COLORS).filter(name => used.has(name))) {
    const entry = add(byId('legend'), 'span');
    add(entry, 'i').style.background = COLORS[name];
    entry.append(name);
  }
}

function connectControls() {
  const cores = byId('cores');
  cores.add(new Option('all cores', ''));
  for (const core of new Set(run.rows.map(row => row.core).filter(core => core))) {
    cores.add(new Option(`${core} of each PE`, core));
  }
  const readOptions = () => {
    timeline.options.core = cores.value;
    for (const name of ['tall', 'arrows', 'path']) timeline.options[name] = byId(name).checked;
    timeline.layOut();
  };
  byId('controls').onchange = readOptions;
  readOptions();
  byId('zoom-in').onclick = () => timeline.zoom(0.5);
  byId('zoom-out').onclick = () => timeline.zoom(2);
  byId('show-kernels').onclick = () => timeline.frame(...timeline.kernelRange());
  byId('show-all').onclick = () => timeline.frame(0, run.end);
  byId('viewport').onscroll = () => timeline.draw();
  const keys = {
    w: () => timeline.zoom(0.8),
    s: () => timeline.zoom(1.25),
    a: () => timeline.move(-0.1),
    d: () => timeline.move(0.1),
  };
  byId('viewport').onkeydown = event => keys[event.key]?.();
  addEventListener('resize', () => timeline.layOut());
}

function connectPointer() {
  const hit = event => timeline.hit(event.offsetX, event.offsetY);
  canvas.addEventListener('wheel', event => {
    if (event.ctrlKey || event.metaKey) {
      timeline.zoom(Math.exp(event.deltaY / 300), timeline.timeAt(Math.max(event.offsetX, GUTTER)));
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      timeline.move(event.deltaX / timeline.width);
    } else {
      return;
    }
    event.preventDefault();
  }, {passive: false});
  canvas.onpointerdown = event => canvas.setPointerCapture(event.pointerId);
  canvas.onpointermove = event => {
    if (event.buttons === 1) {
      byId('viewport').scrollTop -= event.movementY;
      timeline.move(-event.movementX / (timeline.width - GUTTER));
    }
    showTooltip(event.buttons ? '' : timeline.describe(hit(event)), event);
  };
  canvas.onpointerleave = event => showTooltip('', event);
  canvas.onclick = event => {
    const {group} = hit(event);
    if (group && event.offsetX < GUTTER) {
      group.folded = !group.folded;
      timeline.layOut();
    }
  };
  canvas.ondblclick = event => {
    const {slice} = hit(event);
    if (slice !== undefined) timeline.frame(timeline.slices.start[slice], timeline.endOf(slice));
  };
}

document.title = byId('headline').textContent = run.headline;
for (const notice of run.notices) add(byId('notices'), 'p', notice, 'notice');
for (const {error, lines} of run.findings) {
  add(byId('findings'), 'pre', lines.join('\n'), error ? 'finding error' : 'finding');
}
byId('findings').hidden = run.findings.length === 0;
for (const [id, table] of Object.entries(run.tables)) showTable(byId(id), table);
add(byId('pipes'), 'p', run.l2, 'hint');
showTraffic(byId('traffic'));
showLegend();
connectControls();
connectPointer();
timeline.frame(...timeline.kernelRange());
