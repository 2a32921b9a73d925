// The findings, the tables and the traffic matrix.

const LEAST_RANGE = 200e3;  // A view of one short slice alone would say nothing.

function rangeOf(marks) {
  const start = Math.min(...marks.map(mark => mark.start));
  const end = Math.max(...marks.map(mark => mark.end));
  const wider = Math.max(LEAST_RANGE - (end - start), 0) / 2;
  return [start - wider, end + wider];
}

function makeLink(element, follow) {
  element.classList.add('link');
  Object.assign(element, {tabIndex: 0, title: 'Show on the timeline', onclick: follow});
  element.onkeydown = event => {
    if (event.key === 'Enter') follow();
  };
}

// Returns the element of each row.
function showTable(section, {title, columns, rows, omitted, notes}) {
  add(section, 'h2', title);
  const table = rows.length > 0 && add(add(section, 'div', '', 'scroller'), 'table');
  const addRow = (tag, cells) => {
    const line = add(table, 'tr');
    cells.forEach((text, i) => add(line, tag, text, columns[i].numeric ? 'numeric' : ''));
    return line;
  };
  const hasBars = rows.some(row => row.share > 0);
  if (table) {
    const head = addRow('th', columns.map(column => column.title));
    if (hasBars) add(head, 'th');
  } else {
    add(section, 'p', 'None.', 'hint');
  }
  const lines = rows.map(({cells, share}) => {
    const line = addRow('td', cells);
    if (hasBars)
      add(add(line, 'td', '', 'bar'), 'div').style.width = `${Math.min(share, 1) * 100}%`;
    return line;
  });
  if (omitted) add(section, 'p', `And ${omitted} more.`, 'hint');
  for (const note of notes) add(section, 'p', note, 'note');
  return lines;
}

// For a table whose rows are slices.
function linkSlices(selection, name, {rows}, lines) {
  const stops = [...rows.keys()].filter(i => rows[i].place?.slice !== undefined);
  const tour = tourOf(name, stops, i => markOf(rows[i].place.slice), i => lines[i]);
  stops.forEach((i, stop) => makeLink(lines[i], () => {
                  selection.set(tour, stop);
                  selection.reveal(rangeOf([selection.mark]));
                }));
}

// For a table whose rows are times of the critical path. Each leads to its longest step.
function linkSteps(selection, {rows}, lines) {
  const {stops} = pathTour, lengthAt = stop => path.end[stops[stop]] - path.start[stops[stop]];
  rows.forEach(({place}, i) => {
    let best;
    for (let stop = stopAfter(place.start); path.start[stops[stop]] < place.end; ++stop) {
      if (best === undefined || lengthAt(stop) > lengthAt(best)) best = stop;
    }
    if (best === undefined) return;
    makeLink(lines[i], () => {
      selection.set(pathTour, best);
      selection.reveal(rangeOf([place, selection.mark]));
    });
  });
}

// Returns what shows it on the timeline, if anything can.
function showFinding(selection, parent, {error, remarks}) {
  const box = add(parent, 'div', '', error ? 'finding error' : 'finding');
  const lines = remarks.map(({text, line, source, party}, i) => {
    const element = add(box, 'div', '', party ? 'remark party' : 'remark');
    add(element, 'div', text);
    // Later notes often return to a line.
    if (source &&
        !remarks.slice(0, i).some(other => other.line === line && other.source === source)) {
      add(element, 'pre', `${String(line).padStart(5)} | ${source}`);
    }
    return element;
  });
  const stops = [...remarks.keys()].filter(i => remarks[i].slice !== undefined);
  const tour = tourOf('Place of the finding', stops, i => markOf(remarks[i].slice), i => lines[i]);
  const parties = stops.filter(i => remarks[i].party).map(tour.markAt);
  const show = stop => {
    selection.set(tour, stop);
    const marks = remarks[stops[stop]].party ? parties : [selection.mark];
    for (const {row} of marks) selection.unhide(row);
    selection.view.bringTogether(marks.map(mark => mark.row));
    selection.reveal(rangeOf(marks), marks);
  };
  stops.forEach((i, stop) => makeLink(lines[i], () => show(stop)));
  return parties.length > 0 ? () => show(0) : undefined;
}

// A table of figures for a few PEs, and a picture for many.
function showTraffic(section, showTooltip) {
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
    showTrafficPicture(section, pes, links, showTooltip);
  }
}

function showTrafficPicture(section, pes, links, showTooltip) {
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
  picture.onpointerleave = () => showTooltip('');
  add(section, 'p', 'Senders run down, and receivers across.', 'hint');
}

// No column is cut off: a table that is too wide takes the page's whole width, and then wraps.
function fitTables() {
  const tables = [...document.querySelectorAll('section > .scroller')];
  for (const {parentElement} of tables) parentElement.classList.remove('widened', 'wrapped');
  for (const remedy of ['widened', 'wrapped']) {
    for (const {parentElement} of tables.filter(table => table.scrollWidth > table.clientWidth)) {
      parentElement.classList.add(remedy);
    }
  }
}
