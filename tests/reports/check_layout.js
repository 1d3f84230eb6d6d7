// What is wrong with a page's tables, lists and colours at this size, on every page of each table's columns.
() => {
  const faults = [];
  const isShown = (node) => node.checkVisibility();
  const box = (node) => node.getBoundingClientRect();
  const textBox = (node) => {
    const range = document.createRange();
    range.selectNodeContents(node);
    return box(range);
  };
  const spills = (node) => node.textContent && (textBox(node).left < box(node).left - 1 || textBox(node).right > box(node).right + 1);
  const counted = (button) => (button && isShown(button) ? Number(button.textContent.replace(/\D/g, "")) : 0);
  for (const folded of document.querySelectorAll("details")) folded.open = true;
  for (const node of document.querySelectorAll("dt, dd")) if (spills(node)) faults.push(`${node.textContent} spills`);

  for (const table of document.querySelectorAll("table")) {
    const frame = table.parentElement;
    const headings = [...table.tHead.rows[0].cells];
    const [earlier, later] = [".earlier", ".later"].map((name) => frame.querySelector(name));
    const fault = (words) => faults.push(`${table.closest("figure")?.id ?? headings[0].textContent}: ${words}`);
    const seen = new Set();
    while (true) {
      const shown = headings.filter(isShown);
      shown.forEach((heading) => seen.add(heading));
      if (!isShown(headings[0])) fault("the row's name is hidden");
      if (counted(earlier) + shown.length + counted(later) !== headings.length) fault("hidden columns are not counted");
      if (document.documentElement.scrollWidth > innerWidth) fault("the page scrolls sideways");
      for (const row of [...table.rows].filter(isShown))
        for (const cell of row.cells) {
          const heading = headings[cell.cellIndex];
          if (isShown(cell) !== isShown(heading)) fault(`${cell.textContent} and its heading part`);
          if (!isShown(cell)) continue;
          if (Math.abs(box(cell).left - box(heading).left) > 1) fault(`${cell.textContent} is under another heading`);
          if (spills(cell) || box(cell).right > box(frame).right + 1) fault(`${cell.textContent} is covered or clipped`);
        }
      if (!counted(later)) break;
      later.click();
    }
    while (counted(earlier)) earlier.click();
    if (seen.size < headings.length) fault("a column cannot be reached");
  }

  for (const list of document.querySelectorAll(".rows")) {
    const hidden = [...list.children].filter((row) => !isShown(row)).length;
    const next = (list.closest(".scroll") ?? list).nextElementSibling;
    if (hidden !== counted(next?.matches(".more") && next)) faults.push(`${hidden} hidden rows are not counted`);
  }

  // WCAG's contrast ratio, of every colour of text against the page.
  const luminance = (colour) =>
    colour.match(/\d+/g).slice(0, 3).map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4)
      .reduce((sum, value, i) => sum + value * [0.2126, 0.7152, 0.0722][i], 0.05);
  const paper = luminance(getComputedStyle(document.body).backgroundColor);
  const inks = new Set([...document.querySelectorAll("h1, p, a, th, span, button")].map((node) => getComputedStyle(node).color));
  for (const ink of inks) if (Math.max(luminance(ink) / paper, paper / luminance(ink)) < 4.5) faults.push(`${ink} is faint`);
  if (paper < 0.5 !== matchMedia("(prefers-color-scheme: dark)").matches) faults.push("the theme is not the system's");
  return [...new Set(faults)];
}
