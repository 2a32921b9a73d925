// Puts the page together, and connects the controls, the pointer and the keys.

const DRAG_PIXELS = 4;

const canvas = byId('timeline');
const view = new View(byId('viewport'), canvas, redraw);
const painter = new Painter(view);
const selection = new Selection(view, unhide);

function showTooltip(text, event) {
  const tooltip = Object.assign(byId('tooltip'), {textContent: text, hidden: !text});
  if (!text) return;
  tooltip.style.left = '0';  // Near the edge it would be measured as narrower than it is.
  const left = Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 20);
  const below = event.clientY + 14, above = event.clientY - tooltip.offsetHeight - 8;
  tooltip.style.left = `${Math.max(left, 0)}px`;
  tooltip.style.top = `${below + tooltip.offsetHeight < innerHeight ? below : above}px`;
}

// What was under the pointer may have moved.
function redraw() {
  showTooltip('');
  painter.draw(selection.mark);
  const [from, to] = [view.from, view.to].map(time => timeText(time, view.precision));
  byId('range').textContent = `Showing ${from} to ${to}`;
  byId('fold').textContent = groups.every(group => group.folded) ? 'Unfold all' : 'Fold all';
}

const rearrange = change => view.rearrange(change, selection.mark?.row);

function unhide(row) {
  rearrange(() => {
    row.owner.folded = false;
    if (row.core && view.options.core) view.options.core = byId('cores').value = row.core;
  });
}

function showTables() {
  for (const [id, table] of Object.entries(run.tables)) {
    const lines = showTable(byId(id), table);
    if (id.startsWith('path-')) {
      linkSteps(selection, table, lines);
    } else {
      linkSlices(selection, table.title, table, lines);
    }
    if (id === 'path-route') {
      const visitOf = step => table.rows.findIndex(({place}) => place.end > path.start[step]);
      pathTour.link = step => lines[visitOf(step)];
    }
  }
  for (const table of run.profiles) {
    const section = Object.assign(document.createElement('section'), {className: 'profile'});
    byId('lines').before(section);
    showTable(section, table);
  }
  add(byId('pipes'), 'p', run.l2, 'hint');
  showTraffic(byId('traffic'), showTooltip);
}

function showLegend() {
  const used =
      new Set(['kernel', 'block', 'wait', 'critical path', ...run.rows.map(row => row.sort)]);
  if (painter.faults.length > 0) used.add('finding');
  for (const name of Object.keys(COLORS).filter(name => used.has(name))) {
    const entry = add(byId('legend'), 'span');
    add(entry, 'i').style.background = COLORS[name];
    entry.append(name);
  }
}

// About what is marked, if that is in sight.
function zoom(factor) {
  const middle = (selection.mark?.start + selection.mark?.end) / 2;
  view.zoom(factor, middle > view.from && middle < view.to ? middle : undefined);
}

function connectControls() {
  const cores = byId('cores');
  cores.add(new Option('all cores', ''));
  for (const core of new Set(run.rows.map(row => row.core).filter(core => core))) {
    cores.add(new Option(`${core} of each PE`, core));
  }
  const readOptions = () => rearrange(() => {
    view.options.core = cores.value;
    for (const name of ['fit', 'arrows', 'path']) view.options[name] = byId(name).checked;
  });
  byId('controls').onchange = readOptions;
  readOptions();
  const buttons = {
    'zoom-in': () => zoom(0.5),
    'zoom-out': () => zoom(2),
    'show-kernels': () => view.frame(...kernelRange()),
    'show-all': () => view.frame(0, run.end),
    'fold': () => rearrange(() => {
      const folded = !groups.every(group => group.folded);
      for (const group of groups) group.folded = folded;
    }),
    'previous': () => selection.step(-1),
    'next': () => selection.step(1),
    'cause': () => selection.goToCause(),
  };
  for (const [id, act] of Object.entries(buttons)) byId(id).onclick = act;
  byId('viewport').onscroll = redraw;
  addEventListener('scroll', () => showTooltip(''));
  addEventListener('resize', () => {
    fitTables();
    rearrange(() => {});
  });
}

// They work wherever the focus is, as the page has nothing to type into.
function connectKeys() {
  const keys = {
    w: () => zoom(0.8),
    s: () => zoom(1.25),
    a: () => view.move(-0.1),
    d: () => view.move(0.1),
    n: () => selection.step(1),
    p: () => selection.step(-1),
    c: () => selection.goToCause(),
    escape: () => {
      selection.clear();
      redraw();
    },
  };
  addEventListener('keydown', event => {
    const act = keys[event.key.toLowerCase()];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  });
}

function tooltipFor({group, lane, slice}) {
  if (slice === undefined) return lane ? `${group.name} ${lane.name}` : '';
  const {title, place, who, time, detail} = wordsFor(markOf(slice), view.precision);
  return [title, place, who, time, detail].filter(line => line).join('\n');
}

function connectPointer() {
  const pointOf = event => {
    const {left, top} = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  canvas.addEventListener('wheel', event => {
    if (event.ctrlKey || event.metaKey) {
      view.zoom(Math.exp(event.deltaY / 300), view.timeAt(Math.max(pointOf(event)[0], GUTTER)));
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      view.move(event.deltaX / view.width);
    } else {
      return;
    }
    event.preventDefault();
  }, {passive: false});

  // A press that has moved is a drag, and no click, wherever it ends.
  let press;
  canvas.onpointerdown = event => {
    canvas.setPointerCapture(event.pointerId);
    const [x, y] = pointOf(event);
    press = {x, y, lastX: x, scrollTop: view.viewport.scrollTop, drags: false};
  };
  canvas.onpointermove = event => {
    const [x, y] = pointOf(event);
    if (event.buttons !== 1 || !press) {
      const hit = view.hit(x, y);
      canvas.classList.toggle(
          'over-target', hit.slice !== undefined || (!!hit.group && x < GUTTER));
      return showTooltip(tooltipFor(hit), event);
    }
    press.drags ||= Math.hypot(x - press.x, y - press.y) > DRAG_PIXELS;
    if (!press.drags) return;
    view.viewport.scrollTop = press.scrollTop - (y - press.y);
    view.move((press.lastX - x) / (view.width - GUTTER));
    press.lastX = x;
  };
  canvas.onpointerleave = () => showTooltip('');
  canvas.onclick = event => {
    if (press?.drags) return;
    const [x, y] = pointOf(event), {group, lane, slice} = view.hit(x, y);
    if (x < GUTTER) return group && view.toggle(group);
    if (slice === undefined) {
      selection.pickAt(lane, view.timeAt(x));
    } else {
      selection.pick(slice);
    }
    redraw();
  };
  canvas.ondblclick = event => {
    const {mark} = selection;
    if (mark && mark.end > mark.start && pointOf(event)[0] >= GUTTER)
      view.frame(mark.start, mark.end);
  };
}

document.title = byId('headline').textContent = run.headline;
for (const notice of run.notices) add(byId('notices'), 'p', notice, 'notice');
byId('findings').hidden = run.findings.length === 0;
const showFindings =
    run.findings.map(finding => showFinding(selection, byId('finding-list'), finding));
showTables();
showLegend();
fitTables();
connectControls();
connectKeys();
connectPointer();
view.frame(...kernelRange());
showFindings.find(show => show)?.();
scrollTo(0, 0);
