// Added to the end of a page by its test. It uses the page as a reader would, and prints what it
// sees as lines of "name: value".
{
  const seen = [];
  const see = (name, value) => seen.push(`${name}: ${value}`);
  const text = selector => document.querySelector(selector).innerText.replace(/\s+/g, ' ').trim();
  const pointOf = (group, name, time) => {
    const row = run.rows.find(row => row.group === group && row.name === name);
    return [timeline.x(time * 1000), timeline.middleOf(row)];
  };
  const send = (Kind, type, [x, y], more = {}) => {
    const box = canvas.getBoundingClientRect();
    canvas.dispatchEvent(new Kind(type, {clientX: box.left + x, clientY: box.top + y, ...more}));
  };
  const hover = point => {
    send(PointerEvent, 'pointermove', point);
    return text('#tooltip');
  };

  see('opened in ms', Math.round(performance.now()));
  for (const id of ['headline', 'notices', 'findings', 'traffic', 'path-route', 'lines']) {
    see(id, text(`#${id}`));
  }
  see('images', document.images.length);
  see('requests', performance.getEntriesByType('resource').length);
  const put = pointOf('PE 0', 'core 5 MTE3', 500);
  see('color', canvas.getContext('2d').getImageData(...put, 1, 1).data);
  see('put', hover(put));
  see('kernel', hover(pointOf('PE 1', 'stream 0', 1500)));
  see('wait', hover(pointOf('PE 1', 'core 5 S', 500)));
  send(MouseEvent, 'dblclick', put);
  see('double click', text('#range'));
  byId('zoom-in').click();
  see('button', text('#range'));
  send(WheelEvent, 'wheel', put, {ctrlKey: true, deltaY: -100});
  see('wheel zooms in', timeline.to - timeline.from < 200e3);
  document.querySelector('#waits .link').click();
  see('table row', text('#range'));
  send(MouseEvent, 'click', [10, put[1]]);
  see('rows of a folded PE', run.rows.filter(row => row.shown && row.group === 'PE 0').length);
  if (run.rows.some(row => row.group === 'PE 2')) {
    timeline.frame(765430e3, 765440e3);
    see('one of many', hover(pointOf('PE 2', 'core 5 V', 765432.5)));
  }
  document.documentElement.textContent = `\n${seen.join('\n')}\n`;
}
