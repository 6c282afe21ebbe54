// The game. Its whole state is the link in the address bar, so Back, reloading and sharing all work.

const FEW = 12; // so many candidates are drawn
const FEW_IN_A_CHOICE = 3;
const MOST_LISTED = 20000;

const position = () => follow(location.hash);
const offered = () => [...byId("choices").querySelectorAll(".choice:not([hidden])")];

const textOf = (winner) => nodes.guess[winner];

function drawCandidates(here) {
  const size = sizeOf(here);
  if (size > MOST_LISTED) return [];
  const winners = likeliestFirst(candidatesOf(here));
  if (size === 1 && textOf(winners[0]) === guessAt(here)) return [];
  const mass = massOf(winners);
  const chanceOf = (winner) => (nodes.weight ? ` ${percent(weightOf(winner) / mass)}` : "");
  const drawOne = (winner) =>
    data.colours
      ? element("span", {}, drawCode(textOf(winner)), chanceOf(winner))
      : drawChip(textOf(winner) + chanceOf(winner));
  if (size <= FEW) return [element("p", {}, "Still possible:"), ...winners.map(drawOne)];
  const listed = () => winners.map((winner) => textOf(winner) + chanceOf(winner)).join(", ");
  return [drawLazily([`List the ${NOUN}s`], () => element("p", { tabindex: 0 }, listed()))];
}

/** `mass` is that of all the candidates, if the secrets are weighted. */
function drawChoice(guess, branch, mass) {
  const winners = () => (branch.won && !branch.detour ? [branch.node] : candidatesOf(branch));
  const few = !branch.won && branch.left <= FEW_IN_A_CHOICE ? likeliestFirst(winners()).map(textOf) : [];
  const chance = mass ? ` · ${percent(massOf(winners()) / mass)}` : "";
  const choice = element(
    "button",
    { class: branch.won ? "choice win" : "choice", "data-feedback": feedbackOf(branch.id).short },
    drawFeedback(guess, branch.id),
    element("span", { class: "left" }, branch.won ? "That's it!" : plural(branch.left, NOUN), chance),
    element("span", { class: "few" }, ...few.map(drawChip)),
  );
  choice.onclick = () => (location.hash = linkTo(branch));
  return choice;
}

/** With marks there can be hundreds of choices, so each peg gets a button that steps through the marks. */
function drawFilter(guess, choices) {
  const steps = ["", ...MARKS.keys()];
  const wanted = Array(data.pegs).fill("");
  const fits = (choice) => wanted.every((mark, place) => !mark || mark === choice.dataset.feedback[place]);
  const buttons = symbolsOf(guess).map((symbol, place) => {
    const button = element("button", {}, drawPeg(symbol));
    const label = () => button.setAttribute("aria-label", `${symbol}: ${MARKS.get(wanted[place]) ?? "not marked"}`);
    button.onclick = (event) => {
      wanted[place] = button.firstChild.dataset.mark = steps[(steps.indexOf(wanted[place]) + 1) % steps.length];
      label();
      for (const choice of choices) choice.hidden = !fits(choice);
      showQuestion(wanted);
      if (event.detail) byId("now").focus({ preventScroll: true }); // after a click, Enter answers
    };
    label();
    return button;
  });
  return element("span", { class: "code", dir: data.words ? "auto" : "ltr" }, ...buttons);
}

/** Names the words that fit the turns and these marks, though the strategy takes none for a secret. */
function allowedFits(marks) {
  if (!WORDS || !marks?.every(Boolean)) return "";
  const here = position();
  const last = [guessAt(here), parseInt(marks.map((mark) => "-YG".indexOf(mark)).join(""), 3)];
  const turns = [...data.history, ...turnsTo(here).map(({ guess, id }) => [guess, id]), last];
  const fitting = (words, [guess, id]) => words.filter((word) => score(pegsOf(guess), pegsOf(word)) === id);
  const fits = turns.reduce(fitting, WORDS);
  const more = fits.length > FEW ? ` and ${figure(fits.length - FEW)} more` : "";
  return fits.length ? `Of the other allowed words, these fit: ${fits.slice(0, FEW).join(", ")}${more}.` : "";
}

function showQuestion(marks) {
  const count = offered().length;
  const hint = data.marks && count > 1 && `${figure(count)} are listed. Press the tiles above to narrow the list.`;
  byId("question").className = count ? "" : "fault";
  byId("question").textContent = count
    ? sentences("Which feedback does it get?", hint)
    : sentences(`No ${NOUN} that is still possible gets those marks.`, allowedFits(marks));
  byId("missing").open = !count;
}

function showNotice({ won, stray }, turn) {
  const fault = won
    ? `The link goes on after guess ${turn}, which wins.`
    : `The link answers guess ${turn} with “${stray}”, which is not possible here, so you are at that guess.`;
  byId("notice").textContent = stray ? `${fault} The link may be damaged, or meant for another strategy.` : "";
}

function showDetour({ node, won, detour }) {
  byId("detour").replaceChildren();
  if (!detour) return;
  const advice = "From there the page works out a good guess at each turn, and the strategy's figures do not apply.";
  byId("detour").append(
    element("b", {}, `You left the saved strategy at guess ${nodes.depth[node] + 1}.`),
    won ? " " : ` ${advice} `,
    drawLink({ node, won: false }, "Go back to it"),
  );
}

function showPosition() {
  const here = position();
  const { won, chosen, detour } = here;
  const [guess, answers] = [guessAt(here), turnsTo(here).length];
  const [turn, mass] = [won ? answers : answers + 1, nodes.weight && massOf(candidatesOf(here))];
  const choices = won ? [] : branchesAt(here).map((branch) => drawChoice(guess, branch, mass));
  const filtered = data.marks && !won;
  const source = chosen ? " · your own" : detour ? " · off the strategy" : "";
  showNotice(here, turn);
  showDetour(here);
  byId("turns").replaceChildren(...drawTurns(here));
  byId("own").hidden = won || !own;
  byId("own-verdict").textContent = won ? "" : data.noOwn;
  byId("now").className = won ? "won" : "";
  byId("status").textContent = won
    ? `Found in ${plural(turn, "guess", "guesses")}`
    : `Guess ${turn} · ${plural(sizeOf(here), NOUN)} ${answers ? "left" : "possible"}${source}`;
  byId("guess").dataset.guess = guess;
  byId("guess").replaceChildren(filtered ? drawFilter(guess, choices) : drawCode(guess));
  byId("candidates").replaceChildren(...(won ? [] : drawCandidates(here)));
  byId("asking").hidden = won;
  byId("choices").replaceChildren(...choices);
  byId("choices").className = filtered ? "many" : "";
  byId("choices").scrollTop = 0;
  showQuestion();
  byId("why").replaceChildren(...whyNotOffered(answers).map((reason) => element("li", {}, reason)));
  byId("back").hidden = !answers;
  byId("undo").disabled = byId("restart").disabled = !answers && !detour;
  byId("shared").hidden = true;
}

addEventListener("hashchange", () => {
  showPosition();
  byId("now").focus();
});
showPosition();
byId("now").focus({ preventScroll: true });

// The game's buttons and keys.

const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 20;

function undo() {
  location.hash = linkBefore(position());
}

function share() {
  const [caption, field] = byId("shared").children;
  byId("shared").hidden = false;
  caption.textContent = "The link to this position";
  field.value = location.href.split("#")[0] + linkTo(position()).replace(/#$/, "");
  field.focus();
  field.select();
  // Where the browser keeps the clipboard shut, the link is there to be copied by hand.
  navigator.clipboard?.writeText(field.value).then(() => caption.append(", copied"), () => {});
}

function pressKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("form input")) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const choices = offered();
  if (event.key.toLowerCase() === "u") undo();
  else if (step && choices.length) {
    const at = choices.indexOf(event.target);
    choices.at(at < 0 ? Math.min(step, 0) : (at + step) % choices.length).focus();
  } else if (event.key === "Enter" && choices.length === 1 && !event.target.matches("a, button, summary")) {
    if (!event.repeat) choices[0].click(); // a key that is held down has answered already
  } else return;
  event.preventDefault();
}

// An answer redraws the game, so the rest of a double click would fall on whatever took its place.
let lastAnswer = null;

/** Not every browser counts the taps of a finger, so their times and places are compared too. */
function repeatsAnswer({ detail, timeStamp, clientX, clientY }) {
  if (!lastAnswer || !detail) return false;
  const distance = Math.hypot(clientX - lastAnswer.clientX, clientY - lastAnswer.clientY);
  return detail > 1 || (timeStamp - lastAnswer.timeStamp < DOUBLE_TAP_MS && distance < DOUBLE_TAP_PIXELS);
}

function dropSecondClick(event) {
  if (repeatsAnswer(event)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.type === "click") lastAnswer = event.target.closest(".choice") && event;
}

byId("undo").onclick = byId("back").onclick = undo;
byId("restart").onclick = () => (location.hash = linkTo(START));
byId("share").onclick = share;
addEventListener("keydown", pressKey);
for (const type of ["mousedown", "click"]) addEventListener(type, dropSecondClick, { capture: true });

// A guess of the player's own, in place of the one that is shown.

function readGuess(typed) {
  const symbols = readSymbols(typed);
  const text = symbols.join(data.joiner);
  const twice = symbols.find((symbol, place) => symbols.indexOf(symbol) < place);
  const refuse = (reason) => {
    throw new RangeError(`“${text}” ${reason}.`);
  };
  if (WORDS) return findText(symbols, WORDS) ?? refuse(`is not among the ${plural(WORDS.length, NOUN)} of this game`);
  if (twice && !own.repeats) refuse(`repeats “${twice}”, and no guess here may`);
  if (COLOURS.get(symbols[0]) === own.barred) refuse("starts with 0, and no guess here may");
  return text;
}

byId("own").onsubmit = (event) => {
  event.preventDefault();
  explaining(byId("own-verdict"), () => {
    location.hash = linkTo(withGuess(position(), readGuess(byId("own-guess").value), true));
    byId("own-guess").value = byId("own-verdict").textContent = "";
    byId("now").focus(); // the game may be there already
  });
};
