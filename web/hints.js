// Shows a mark's value, or a card's row, to the pointer, to a finger and to the arrow keys.

const tooltip = Object.assign(document.createElement("div"), { className: "tooltip", hidden: true, role: "status" });
document.body.append(tooltip);

/** @type {Element | null} */
let current = null;

/** @param {Element | null} hint */
function show(hint) {
  current?.classList.remove("current");
  current = hint;
  tooltip.hidden = !hint;
  if (!(hint instanceof HTMLElement || hint instanceof SVGElement)) return;
  hint.classList.add("current");
  // A title is for readers without scripts, and would show beside the tooltip.
  hint.dataset.hint ??= hint.getAttribute("title") ?? hint.textContent;
  hint.removeAttribute("title");
  hint.querySelector("title")?.remove();
  tooltip.textContent = hint.dataset.hint;
  tooltip.style.left = "0";
  const mark = hint.getBoundingClientRect();
  const room = document.documentElement.clientWidth - tooltip.offsetWidth;
  const left = Math.max(0, Math.min(room, mark.x + (mark.width - tooltip.offsetWidth) / 2));
  tooltip.style.left = `${scrollX + left}px`;
  tooltip.style.top = `${scrollY + mark.top - tooltip.offsetHeight - 6}px`;
}

/** @type {Record<string, number | undefined>} */
const MOVES = { ArrowRight: 1, ArrowLeft: -1 };

document.addEventListener("pointerover", ({ target }) => show(target instanceof Element ? target.closest(".hint") : null));
document.addEventListener("keydown", ({ key }) => key === "Escape" && show(null));

for (const chart of document.querySelectorAll("figure")) {
  if (!chart.querySelector(".hint")) continue;
  chart.tabIndex = 0;
  chart.addEventListener("blur", () => show(null));
  chart.addEventListener("keydown", (event) => {
    const move = MOVES[event.key];
    if (!move) return;
    const drawing = [...chart.querySelectorAll("svg")].find((svg) => svg.checkVisibility());
    const hints = [...(drawing?.querySelectorAll(".hint") ?? [])];
    const place = current ? hints.indexOf(current) + move : 0;
    show(hints.at(place % hints.length) ?? null);
    event.preventDefault();
  });
}
