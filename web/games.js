// Steps through a game. Without scripts, the page shows its last scene and all of its steps.

/**
 * @typedef {object} Step
 * @property {number | null} scene Its place among the scenes.
 * @property {(string | null)[]} known By seat, what that player learns of it.
 *
 * @typedef {object} Film
 * @property {string[]} parts Lines of markup, each kept once however many scenes have it.
 * @property {[number, number][][]} scenes Each as runs of parts: the first, and how many.
 * @property {Step[]} steps
 */

const MILLISECONDS_A_STEP = 600;

/** @param {string} textContent */
function button(textContent) {
  return Object.assign(document.createElement("button"), { textContent });
}

/**
 * @param {Element} board
 * @param {Film} film
 */
function animate(board, film) {
  const [scene, list] = board.children;
  const items = [...list.querySelectorAll("li")];
  const texts = items.map((item) => item.textContent);
  const [back, play, forward] = ["Back", "Play", "Forward"].map(button);
  const slider = Object.assign(document.createElement("input"), { type: "range", min: "0", ariaLabel: "Step" });
  const counter = document.createElement("output");
  const view = Object.assign(document.createElement("select"), { ariaLabel: "Whose view" });
  const seats = Math.max(0, ...film.steps.map((step) => step.known.length));
  view.append(new Option("Everything"), ...Array.from({ length: seats }, (_, seat) => new Option(`What player ${seat + 1} knows`)));

  /** The steps that the view has. */
  let shown = items.map((_, step) => step);
  let timer = 0;

  /** @param {number} wanted A place among those. */
  function go(wanted) {
    const place = Math.max(0, Math.min(shown.length - 1, wanted));
    const step = shown[place] ?? 0;
    slider.max = String(shown.length - 1);
    slider.value = String(place);
    counter.value = `${shown.length && place + 1} of ${shown.length}`;
    items.forEach((item, index) => (item.ariaCurrent = index === step ? "step" : null));
    list.scrollTop = items[step].offsetTop - list.clientHeight / 2;
    // A scene shows everything, so no one player's view has it.
    const latest = view.selectedIndex ? null : film.steps.findLast((found, index) => index <= step && found.scene !== null)?.scene;
    const runs = film.scenes[latest ?? -1] ?? [];
    scene.innerHTML = runs.flatMap(([first, count]) => film.parts.slice(first, first + count)).join("\n");
  }

  function pause() {
    clearInterval(timer);
    timer = 0;
    play.textContent = "Play";
  }

  /** @param {number} place */
  function stopAt(place) {
    pause();
    go(place);
  }

  const isAtEnd = () => slider.valueAsNumber >= shown.length - 1;
  play.addEventListener("click", () => {
    if (timer) return pause();
    if (isAtEnd()) go(0);
    play.textContent = "Pause";
    timer = setInterval(() => (isAtEnd() ? pause() : go(slider.valueAsNumber + 1)), MILLISECONDS_A_STEP);
  });
  back.addEventListener("click", () => stopAt(slider.valueAsNumber - 1));
  forward.addEventListener("click", () => stopAt(slider.valueAsNumber + 1));
  slider.addEventListener("input", () => stopAt(slider.valueAsNumber));
  items.forEach((item, step) => item.addEventListener("click", () => stopAt(shown.indexOf(step))));
  view.addEventListener("change", () => {
    const now = shown[slider.valueAsNumber] ?? 0;
    items.forEach((item, step) => {
      item.textContent = (view.selectedIndex ? film.steps[step].known[view.selectedIndex - 1] : texts[step]) ?? "";
      item.hidden = !item.textContent;
    });
    shown = items.flatMap((item, step) => (item.hidden ? [] : [step]));
    stopAt(shown.findLastIndex((step) => step <= now));
  });

  const controls = Object.assign(document.createElement("div"), { className: "controls" });
  controls.append(back, play, forward, slider, counter, ...(seats > 1 ? [view] : []));
  board.before(controls);
  go(0);
}

for (const game of document.querySelectorAll(".game")) {
  const [board, data] = [game.querySelector(".board"), game.querySelector("script")];
  if (board?.querySelector("li") && data) animate(board, JSON.parse(data.text));
}
