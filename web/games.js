// Steps through a game. Without scripts, the page shows its last scene and all of its steps.

/**
 * A line of a picture, as a part; or so many lines of the last picture, from the first on.
 * @typedef {number | [first: number, count: number]} Edit
 *
 * @typedef {object} View
 * @property {string} name
 * @property {[frame: number, turn: number, text: number, picture: Edit[]][]} steps
 *
 * @typedef {object} Film
 * @property {string[]} parts Texts and lines of markup, each kept once however many steps have it.
 * @property {View[]} views The first has everything, unless it is the only one.
 * @property {number} opening The frame to show first.
 */

const MILLISECONDS_A_STEP = 600;

/** @param {string} textContent */
const button = (textContent) => Object.assign(document.createElement("button"), { textContent });

/**
 * A view's steps, each with its item for the list and the lines of its picture.
 * @param {View} view
 * @param {string[]} parts
 */
function unpack(view, parts) {
  /** @type {string[]} */
  let lines = [];
  return view.steps.map(([frame, turn, text, edits], place) => {
    lines = edits.flatMap((edit) => (typeof edit === "number" ? parts[edit] : lines.slice(edit[0], edit[0] + edit[1])));
    const item = Object.assign(document.createElement("li"), { textContent: parts[text] });
    if (turn && turn !== view.steps[place - 1]?.[1]) item.dataset.turn = String(turn);
    return { frame, item, lines };
  });
}

/**
 * @param {Element} game
 * @param {Element} board
 * @param {Film} film
 */
function animate(game, board, { parts, views, opening }) {
  const [scene, list] = board.children;
  const [back, play, forward] = ["Back", "Play", "Forward"].map(button);
  const slider = Object.assign(document.createElement("input"), { type: "range", min: "0", ariaLabel: "Step" });
  const counter = document.createElement("output");
  const chooser = Object.assign(document.createElement("select"), { ariaLabel: "Whose view" });
  chooser.append(...views.map(({ name }) => new Option(name)));
  const piles = Object.assign(document.createElement("label"), { className: "piles", textContent: " Spread the piles" });
  piles.prepend(Object.assign(document.createElement("input"), { type: "checkbox" }));

  /** @type {ReturnType<typeof unpack>} */
  let steps = [];
  /** The reader's place in the game. A view that lacks this frame shows the last before it. */
  let now = opening;
  let timer = 0;

  function show() {
    const place = Math.max(0, steps.findLastIndex(({ frame }) => frame <= now));
    const { frame, item, lines } = steps[place];
    slider.value = String(place);
    // The steps of a seat are counted without those that it never saw.
    counter.value = chooser.selectedIndex ? `${place + 1} of ${steps.length}` : `${frame + 1} of ${(steps.at(-1)?.frame ?? 0) + 1}`;
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    item.ariaCurrent = "step";
    list.scrollTop = item.offsetTop - list.clientHeight / 2;
    scene.innerHTML = lines.join("\n");
    game.querySelector(".curves line")?.setAttribute("transform", `translate(${frame})`);
  }

  function changeView() {
    steps = unpack(views[chooser.selectedIndex], parts);
    steps.forEach(({ item }, place) => item.addEventListener("click", () => stopAt(place)));
    list.replaceChildren();
    for (const { item } of steps) list.append(item);
    slider.max = String(steps.length - 1);
    game.classList.toggle("as-seat", chooser.selectedIndex > 0);
    show();
  }

  /** @param {number} place Among the view's steps. */
  function go(place) {
    now = steps[Math.max(0, Math.min(steps.length - 1, place))].frame;
    show();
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

  const isAtEnd = () => slider.valueAsNumber >= steps.length - 1;
  play.addEventListener("click", () => {
    if (timer) return pause();
    if (isAtEnd()) go(0);
    play.textContent = "Pause";
    timer = setInterval(() => (isAtEnd() ? pause() : go(slider.valueAsNumber + 1)), MILLISECONDS_A_STEP);
  });
  back.addEventListener("click", () => stopAt(slider.valueAsNumber - 1));
  forward.addEventListener("click", () => stopAt(slider.valueAsNumber + 1));
  slider.addEventListener("input", () => stopAt(slider.valueAsNumber));
  chooser.addEventListener("change", changeView);
  for (const link of game.querySelectorAll("button")) {
    link.addEventListener("click", () => stopAt(steps.findLastIndex(({ frame }) => frame <= Number(link.dataset.frame))));
  }
  // A list that is folded away has no height, and so could not be scrolled to its step.
  game.addEventListener("toggle", show);

  const controls = Object.assign(document.createElement("div"), { className: "controls" });
  controls.append(slider, back, play, forward, counter);
  if (views.length > 2) controls.append(chooser);
  if (parts.some((part) => part.startsWith('<div class="row pile'))) controls.append(piles);
  board.before(controls);
  changeView();
}

/** A link to a game unfolds it, which not every browser does by itself. */
function unfold() {
  const game = document.getElementById(location.hash.slice(1))?.closest("details");
  if (!game) return;
  game.open = true;
  game.scrollIntoView();
}

for (const game of document.querySelectorAll(".game")) {
  const [board, data] = [game.querySelector(".board"), game.querySelector("script")];
  if (board?.querySelector("li") && data) animate(game, board, JSON.parse(data.text));
}
addEventListener("hashchange", unfold);
unfold();
