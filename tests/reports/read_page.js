// What a reader sees on a page, and what is wrong with its layout.
() => {
  const faults = [];
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  for (const svg of document.querySelectorAll("svg")) {
    const frame = svg.getBoundingClientRect();
    const texts = [...svg.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
    const fault = (words) => faults.push(`${svg.closest("figure").id}: ${words}`);
    texts.forEach(([words, a], i) => {
      if (a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom)
        fault(`${words} is clipped`);
      if (a.height < 9) fault(`${words} is too small`);
      for (const [other, b] of texts.slice(i + 1))
        if (a.left < b.right && b.left < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom)
          fault(`${words} overlaps ${other}`);
    });
  }
  const all = (parent, selector) => [...parent.querySelectorAll(selector)].map((node) => node.textContent);
  const exhibits = [...document.querySelectorAll("figure")].map((figure) => ({
    id: figure.id,
    title: figure.querySelector("h3").firstChild.textContent.trim(),
    reading: figure.querySelector("figcaption p").textContent,
    badges: all(figure, ".badge"),
    sql: figure.querySelector("pre").textContent,
    help: [...figure.querySelectorAll("th")].map((heading) => heading.title),
    texts: all(figure, "svg text"),
    columns: [...figure.querySelectorAll("th")].map((heading) => heading.dataset.column),
    rows: [...figure.querySelectorAll("tbody tr")].map((row) => all(row, "td")),
  }));
  const links = [...document.links].filter((link) => !link.hash).map((link) => decodeURIComponent(link.pathname));
  const [headline] = all(document, "h1");
  const opening = Object.fromEntries([...document.querySelectorAll(".opening > dd")].map((part) => [part.id, part.innerText]));
  return { faults, exhibits, links, headline, opening, text: document.body.textContent, bold: all(document, "b") };
}
