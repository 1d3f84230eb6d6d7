// A click on a column's heading sorts its table, and a second click reverses it. Empty cells stay last.
for (const heading of document.querySelectorAll("th")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  button.addEventListener("click", () => {
    const table = heading.closest("table");
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const text = (row) => row.cells[heading.cellIndex].textContent;
    const number = (row) => parseFloat(text(row).replaceAll(",", ""));
    const words = new Intl.Collator("en", { numeric: true });
    const compare = heading.classList.contains("number")
      ? (a, b) => number(a) - number(b)
      : (a, b) => words.compare(text(a), text(b));
    const rows = [...table.tBodies[0].rows].sort((a, b) => !text(a) - !text(b) || sign * compare(a, b));
    table.tBodies[0].replaceChildren(...rows);
    for (const other of table.querySelectorAll("th")) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  });
}
