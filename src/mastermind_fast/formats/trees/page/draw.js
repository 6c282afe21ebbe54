// Codes, feedback and turns as elements. Text only ever enters the page as text, and colour only repeats it.

const NOUN = data.names ? "name" : data.words ? "word" : "code";
const MARKS = new Map(data.marks); // what each means; none unless every place gets one
const INKS = new Map(data.colours?.map((colour, index) => [data.symbols[index], colour]));

const byId = (id) => document.getElementById(id);
const figure = (number) => number.toLocaleString("en");
const plural = (count, one, many = one + "s") => `${figure(count)} ${count === 1 ? one : many}`;

function percent(share) {
  if (share < 0.001) return "<0.1%";
  return share > 0.999 && share < 1 ? ">99.9%" : `${(100 * share).toFixed(1)}%`;
}

function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function drawPeg(symbol) {
  return element("span", { class: data.colours ? `peg ${INKS.get(symbol)}` : "tile" }, symbol);
}

function drawCode(text) {
  const attributes = { class: data.names ? "code name" : "code", role: "img", "aria-label": text, dir: data.words || data.names ? "auto" : "ltr" };
  return element("span", attributes, ...symbolsOf(text).map(drawPeg));
}

function drawChip(text) {
  return element("span", { class: "chip" }, text);
}

function drawLink(position, text) {
  const link = element("a", { href: linkTo(position) }, text);
  link.onclick = () => byId("now").focus(); // the game may be there already
  return link;
}

/** A tile for each peg: its mark, under its letter if it has one. */
function drawMarks(guess, marks) {
  const code = drawCode(guess);
  const tiles = symbolsOf(guess).map((symbol, place) =>
    element("span", { class: "tile", "data-mark": marks[place] }, data.colours ? marks[place] : symbol),
  );
  if (data.colours) for (const tile of tiles) tile.classList.add("bare");
  code.replaceChildren(...tiles);
  code.setAttribute("aria-label", `${guess}: ${[...marks].map((mark) => MARKS.get(mark)).join(", ")}`);
  return code;
}

function drawKeys(black, white) {
  const kindAt = (place) => (place < black ? "black" : place < black + white ? "white" : "hole");
  const keys = Array.from({ length: data.pegs }, (_, place) => element("i", { class: `key-${kindAt(place)}` }));
  return element("span", { class: "keys" }, ...keys);
}

function drawFeedback(guess, id) {
  const { short, spoken, keys } = feedbackOf(id);
  const parts = [data.marks ? drawMarks(guess, short) : element("span", {}, spoken)];
  if (keys) parts.unshift(drawKeys(...keys));
  return element("span", { class: "feedback" }, ...parts);
}

function drawRow(label, guess, id, remark) {
  const shown = data.marks && !data.colours ? [] : [drawCode(guess)]; // marked tiles have the letters already
  return element(
    "li",
    { "data-guess": guess, "data-feedback": feedbackOf(id).short },
    element("span", { class: "number" }, label),
    element("span", { class: "turn" }, ...shown, drawFeedback(guess, id)),
    element("span", { class: "left" }, remark),
  );
}

function drawTurns(position) {
  return [
    ...data.history.map(([guess, id]) => drawRow("", guess, id, "given")),
    ...turnsTo(position).map(({ guess, id, left }, index) =>
      drawRow(index + 1, guess, id, id === data.win ? "found" : `${figure(left)} left`),
    ),
  ];
}

/** A disclosure whose contents are made when it is first opened. */
function drawLazily(summary, contents) {
  const details = element("details", {}, element("summary", {}, ...summary));
  details.addEventListener("toggle", () => details.append(contents()), { once: true });
  return details;
}

/** Do `job`, and if it cannot read something, say so in `place`. */
function explaining(place, job) {
  try {
    return job();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    place.replaceChildren(element("span", { class: "fault" }, error.message));
  }
}

// The rules in a player's words, and what they rule out.

const KIND = data.words ? "letter" : data.colours ? "colour" : "digit";
const LIST = `the strategy's ${plural(nodes.size[0], NOUN)}`;
const ALL_DIFFERENT = !data.names && !data.repeats && data.pegs > 1;
const OTHER_WORDS = Math.max(0, wordsAt(START).length - nodes.size[0]); // which the page can find too

const sentences = (...some) => some.filter(Boolean).join(" ");

function showRules() {
  const length = plural(data.pegs, data.colours ? "peg" : KIND);
  const repeats = ALL_DIFFERENT ? `, with no ${KIND} twice` : data.listed || data.pegs === 1 ? "" : ", repeats allowed";
  const task = sentences(
    data.names ? `Think of one of ${LIST}.` : `Think of ${data.listed ? `one of ${LIST}` : "a code"} of ${length}${repeats}.`,
    !data.leadingZero && "It must not start with 0.",
    data.history.length && "It must fit the given turns.",
  );
  const notes = sentences(
    data.legend,
    OTHER_WORDS && `Off the strategy, the page also finds ${plural(OTHER_WORDS, "other allowed word")}.`,
    !data.accents && "Accents do not count.",
    nodes.weight && "The secrets are weighted: the strategy takes some to be likelier than others.",
    ALL_DIFFERENT && data.guessRepeats && `A guess may repeat a ${KIND}.`,
    data.hard && `The strategy plays in hard mode: ${data.hardRule}.`,
  );
  byId("rules").append(element("p", {}, element("b", {}, task), element("br", {}), notes));
  if (!data.words && !data.names) byId("rules").append(element("p", { class: "code" }, ...data.symbols.map(drawPeg)));
}

/** Why the strategy has no game for a code of the right length. */
function whyNoSecret(symbols) {
  const quoted = `“${symbols.join(data.joiner)}”`;
  const twice = symbols.find((symbol, place) => symbols.indexOf(symbol) < place);
  if (ALL_DIFFERENT && twice) return `${quoted} repeats “${twice}”, and no secret here has a ${KIND} twice.`;
  if (!data.leadingZero && symbols[0] === "0") return `${quoted} starts with 0, and no secret here does.`;
  if (!data.listed) return `${quoted} does not fit the given turns.`;
  const given = data.history.length ? " that fit the given turns" : "";
  return `${quoted} is not among the secrets${given}: this strategy was made for a list of them.`;
}

/** The reasons why a player's feedback may be missing after so many `answers`. */
function whyNotOffered(answers) {
  const hasRules = ALL_DIFFERENT || !data.leadingZero || data.history.length;
  const trace = "Try it under “Trace a secret”.";
  return [
    `Your feedback to this guess has a slip. Compare it with your ${NOUN} again.`,
    answers && "An earlier answer was wrong. Check the turns above, and Undo back to it.",
    OTHER_WORDS && `Your word is not among the ${plural(WORDS.length, NOUN)} of this game, so it cannot be found.`,
    !OTHER_WORDS && data.listed && `Your ${NOUN} is not one of ${LIST}, so it cannot be found. ${trace}`,
    !data.listed && hasRules && `Your code breaks the rules above. ${trace}`,
  ].filter(Boolean);
}

showRules();
