// Says what of a table or a figure is off the screen.

for (const frame of document.querySelectorAll(".scrolls")) {
  const note = Object.assign(document.createElement("p"), { className: "overflow", hidden: true });
  frame.before(note);

  const update = () => {
    const { right } = frame.getBoundingClientRect();
    const cut = [...frame.querySelectorAll("th[scope=col]")].filter((th) => th.getBoundingClientRect().right > right + 1);
    const names = cut.slice(0, 3).map((th) => `“${th.textContent}”`);
    if (cut.length > names.length) names.push(`${cut.length - names.length} more`);
    note.hidden = frame.scrollWidth <= frame.clientWidth + 1;
    note.textContent = names.length ? `Scroll sideways for ${new Intl.ListFormat("en").format(names)}.` : "This scrolls sideways.";
  };
  new ResizeObserver(update).observe(frame);
  frame.addEventListener("scrollend", update);
}
