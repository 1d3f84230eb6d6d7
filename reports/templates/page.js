// Sorts tables, folds long lists, and pages the columns that do not fit. Without it, tables scroll and all rows show.
const FIRST_ROWS = 20;

function make(tag, properties, onInput) {
  const node = Object.assign(document.createElement(tag), properties);
  if (onInput) node.addEventListener(tag === "input" ? "input" : "click", onInput);
  return node;
}

// A long list shows its first rows, a filter, and a button that counts the rest. Returns the function that redraws it.
function fold(list, afterwards) {
  const total = list.children.length;
  if (total <= FIRST_ROWS + 5) return afterwards;
  let isOpen = false;
  const filter = make("input", { type: "search", placeholder: `Filter ${total.toLocaleString("en")} rows` }, draw);
  const more = make("button", { className: "more" }, () => {
    isOpen = true;
    draw();
  });
  function draw() {
    const words = filter.value.toLowerCase().split(" ");
    let found = 0;
    for (const row of list.children) {
      const text = row.textContent.toLowerCase();
      const matches = words.every((word) => text.includes(word));
      found += matches;
      row.classList.toggle("off", !matches || (!isOpen && found > FIRST_ROWS));
    }
    more.textContent = found ? `Show ${(found - FIRST_ROWS).toLocaleString("en")} more rows` : "No row matches";
    more.disabled = !found;
    more.hidden = found > 0 && (isOpen || found <= FIRST_ROWS);
    afterwards();
  }
  filter.setAttribute("aria-label", "Filter the rows");
  const whole = list.closest(".scroll") ?? list;
  whole.before(filter);
  whole.after(more);
  return draw;
}

// Only whole columns show, since half a number reads as another. The row's name is on every page of them.
function pageColumns(table) {
  const frame = table.parentElement;
  const headings = [...table.tHead.rows[0].cells];
  let page = 0;
  const turn = (step) =>
    make("button", { className: step > 0 ? "later" : "earlier" }, () => {
      page += step;
      draw();
    });
  const [earlier, later] = [turn(-1), turn(1)];
  const pager = make("div", { className: "pager" });
  pager.append(earlier, later);
  frame.prepend(pager);
  frame.classList.add("paged");
  const show = (isShown) => {
    for (const row of table.rows) [...row.cells].forEach((cell, i) => cell.classList.toggle("off", !isShown(i)));
  };
  function draw() {
    show(() => true);
    const widths = headings.map((heading) => heading.getBoundingClientRect().width);
    const isPinned = (i) => headings[i].classList.contains("pinned");
    const room = frame.clientWidth - widths.reduce((sum, width, i) => sum + width * isPinned(i), 0) + 0.5;
    const pages = [[]];
    let used = 0;
    widths.forEach((width, i) => {
      if (isPinned(i)) return;
      if (used && used + width > room) {
        pages.push([]);
        used = 0;
      }
      used += width;
      pages.at(-1).push(i);
    });
    page = Math.min(page, pages.length - 1);
    show((i) => isPinned(i) || pages[page].includes(i));
    const count = (some) => some.flat().length;
    const [before, after] = [count(pages.slice(0, page)), count(pages.slice(page + 1))];
    Object.assign(earlier, { textContent: `← ${before} earlier`, hidden: !before });
    Object.assign(later, { textContent: `${after} more column${after === 1 ? "" : "s"} →`, hidden: !after });
  }
  let width = frame.clientWidth;
  addEventListener("resize", () => width !== (width = frame.clientWidth) && draw());
  return draw;
}

// A click on a heading sorts its table, and a second click reverses it. Empty cells stay last.
function sortBy(heading, afterwards) {
  const table = heading.closest("table");
  const text = (row) => row.cells[heading.cellIndex].textContent;
  const number = (row) => parseFloat(text(row).replaceAll(",", ""));
  const words = new Intl.Collator("en", { numeric: true });
  const compare = heading.classList.contains("number")
    ? (a, b) => number(a) - number(b)
    : (a, b) => words.compare(text(a), text(b));
  const button = make("button", { textContent: heading.textContent }, () => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const rows = [...table.tBodies[0].rows].sort((a, b) => !text(a) - !text(b) || sign * compare(a, b));
    table.tBodies[0].replaceChildren(...rows);
    for (const other of table.querySelectorAll("th")) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    afterwards();
  });
  heading.replaceChildren(button);
}

for (const list of document.querySelectorAll(".rows")) {
  const table = list.closest("table");
  const draw = fold(list, table ? pageColumns(table) : () => {});
  for (const heading of table?.querySelectorAll("th") ?? []) sortBy(heading, draw);
  draw();
}
