// What is marked on the timeline. It is always one stop of a tour, which gives it a next and a
// previous: the critical path, the rows of a table, the places of a finding, or a row's own slices.

// Shorter stretches of plain code lie between any two operations, and are not worth a stop.
const SHORTEST_GAP = 50e3;

// `markAt` gives the mark of a stop, and `link` the element of the page that stands for it.
const tourOf = (name, stops, markAt, link = () => undefined) => ({name, stops, markAt, link});

function markOfStep(step) {
  const kind = path.kind[step], start = path.start[step], end = path.end[step];
  const remark =
      `${timeText(end - start)} ${kind === STEP.onItsWay ? 'on its way' : 'on the path'}`;
  return path.slice[step] === NONE ?
      {row: run.rows[path.row[step]], start, end, title: run.stepKinds[kind]} :
      {...markOf(path.slice[step]), remark, until: end};
}

const pathTour = tourOf(
    'Step of the critical path',
    Uint32Array.from(path.start.keys())
        .filter(i => path.slice[i] !== NONE || path.end[i] - path.start[i] >= SHORTEST_GAP),
    markOfStep);

// The first stop that ends after a time.
const stopAfter = time => search(0, pathTour.stops.length, i => path.end[pathTour.stops[i]] > time);

// The slices of its row that are waits, or those that are not.
function tourAround(slice) {
  const row = rowOf(slice);
  const stops = Uint32Array.from({length: row.slices}, (_, i) => row.first + i)
                    .filter(other => isWait(other) === isWait(slice));
  return [
    tourOf(`${isWait(slice) ? 'Wait' : 'Slice'} of its row`, stops, markOf), stops.indexOf(slice)
  ];
}

class Selection {
  // `unhide` makes a row's core visible.
  constructor(view, unhide) {
    Object.assign(this, {view, unhide});
    this.clear();
  }

  clear() {
    this.set(undefined, 0);
  }

  set(tour, index) {
    this.link?.removeAttribute('aria-current');
    Object.assign(this, {tour, index, mark: tour?.markAt(tour.stops[index])});
    this.link = tour?.link(tour.stops[index]);
    this.link?.setAttribute('aria-current', 'true');
    const scroller = this.link?.closest('.scroller');
    if (scroller) {
      const top = this.link.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
      if (top < 24 || top > scroller.clientHeight - 24) {
        scroller.scrollTop += top - scroller.clientHeight / 2;
      }
    }
    this.describe();
  }

  get cause() {
    return this.mark?.slice === undefined ? undefined : causeOf(this.mark.slice);
  }

  describe() {
    const {tour, index, mark} = this;
    const words = mark ? wordsFor(mark, 1e3) : {};
    byId('selection').classList.toggle('made', !!mark);
    byId('position').textContent = tour ? `${tour.name}: ${index + 1} of ${tour.stops.length}` : '';
    byId('selected-title').textContent = words.title ??
        'Click a slice or a row of a table, or press Next to walk the critical path.';
    byId('selected-facts').textContent =
        [words.who, words.time, words.detail, mark?.remark].filter(text => text).join(' · ');
    byId('selected-source').textContent =
        [words.place, words.source].filter(text => text).join('  ');
    byId('previous').disabled = tour ? index === 0 : pathTour.stops.length === 0;
    byId('next').disabled = tour ? index === tour.stops.length - 1 : pathTour.stops.length === 0;
    byId('cause').disabled = this.cause === undefined;
  }

  // Brings the mark into sight, with other marks if there is room. Without `range` the zoom stays.
  reveal(range, others = this.cause === undefined ? [] : [markOf(this.cause)]) {
    const {view, mark} = this;
    const rows = [mark, ...others].map(each => each.row).filter(row => row);
    if (mark.row) {
      this.unhide(mark.row);
      view.reveal(rows);
    }
    if (range) {
      view.frame(...range, 0.25);
    } else {
      view.include(mark.start, Math.max(mark.end, mark.until ?? 0));
    }
    view.onChange();
    byId('timeline-section').scrollIntoView({block: 'nearest'});
  }

  // Without a tour, it joins the critical path at the edge of the view.
  step(by) {
    const {view} = this, tour = this.tour ?? pathTour;
    const index = this.tour ?
        this.index + by :
        Math.min(stopAfter(by > 0 ? view.from : view.to), tour.stops.length - 1);
    if (index < 0 || index >= tour.stops.length) return;
    this.set(tour, index);
    this.reveal();
  }

  // A slice that is on the critical path is a step of it.
  pick(slice) {
    const {start, end} = markOf(slice), {stops} = pathTour;
    let stop = stopAfter(start - 1);
    while (path.start[stops[stop]] <= end && path.slice[stops[stop]] !== slice) ++stop;
    this.set(...path.slice[stops[stop]] === slice ? [pathTour, stop] : tourAround(slice));
  }

  // For a click where there is no slice: the path may run through plain code there.
  pickAt(lane, time) {
    const stop = stopAfter(time), step = pathTour.stops[stop];
    const isOnPath = lane && path.start[step] <= time && path.slice[step] === NONE &&
        run.rows[path.row[step]]?.lane === lane;
    this.set(isOnPath ? pathTour : undefined, stop);
  }

  goToCause() {
    if (this.cause === undefined) return;
    const wait = this.mark;
    this.pick(this.cause);
    this.reveal(undefined, [wait]);
  }
}
