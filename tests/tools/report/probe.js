// Added to the end of a page by its test. It prints what the page shows as lines of "name: value".
{
  const seen = [];
  const see = (name, value) => seen.push(`${name}: ${value}`);
  const text = selector => document.querySelector(selector).innerText.replace(/\s+/g, ' ').trim();
  const pointOf = (group, name, time) => {
    const row = run.rows.find(row => row.group === group && row.name === name);
    return [view.x(time * 1000), view.middleOf(row)];
  };
  const send = (type, [x, y]) => {
    const box = canvas.getBoundingClientRect();
    canvas.dispatchEvent(new PointerEvent(type, {clientX: box.left + x, clientY: box.top + y}));
  };
  const hover = point => {
    send('pointermove', point);
    return text('#tooltip');
  };

  see('opened in ms', Math.round(performance.now()));
  for (const id of ['headline', 'notices', 'findings', 'traffic', 'path-route', 'lines']) {
    see(id, text(`#${id}`));
  }
  const put = pointOf('PE 0', 'core 5 MTE3', 500);
  see('color', canvas.getContext('2d').getImageData(...put, 1, 1).data);
  see('put', hover(put));
  see('kernel', hover(pointOf('PE 1', 'stream 0', 1500)));
  see('wait', hover(pointOf('PE 1', 'core 5 S', 500)));
  send('click', pointOf('PE 1', 'stream 0', 1500));
  see('selected', text('#selected'));
  see('images', document.images.length);
  see('requests', performance.getEntriesByType('resource').length);
  if (run.rows.some(row => row.group === 'PE 2')) {
    view.frame(765430e3, 765440e3);
    see('one of many', hover(pointOf('PE 2', 'core 5 V', 765432.5)));
  }
  document.documentElement.textContent = `\n${seen.join('\n')}\n`;
}
