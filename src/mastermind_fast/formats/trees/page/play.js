// The game. Its whole state is the link in the address bar, so Back, reloading and sharing all work.

const FEW = 12; // so many candidates are drawn
const FEW_IN_A_CHOICE = 3;
const MOST_LISTED = 20000;
const OTHERS_CAPTION = "If your word is allowed, but is none of the strategy's:";
const IS_LARGE = own && own.codes * nodes.size[0] > MOST_PAIRS / 4; // so that a guess takes time to work out

let here = { ...START, steps: [] }; // the position that is shown
let remark = ""; // to go before the next position's question

const offered = () => [...byId("choices").querySelectorAll(".choice:not([hidden])")];

/** The mass of the candidates, if they have weights. */
const massAt = (position) => nodes.weight && !position.unlisted && massOf(candidatesOf(position));

function drawCandidates() {
  const size = sizeOf(here);
  if (size > MOST_LISTED) return [];
  const [texts, mass] = [likeliestFirst(candidatesOf(here)), massAt(here)];
  if (size === 1 && texts[0] === guessAt(here)) return [];
  const chanceOf = (text) => (mass ? ` ${percent(weightOf(text) / mass)}` : "");
  const drawOne = (text) =>
    data.colours ? element("span", {}, drawCode(text), chanceOf(text)) : drawChip(text + chanceOf(text));
  if (size <= FEW) return [element("p", {}, "Still possible:"), ...texts.map(drawOne)];
  const listed = () => texts.map((text) => text + chanceOf(text)).join(", ");
  return [drawLazily([`List the ${NOUN}s`], () => element("p", { tabindex: 0 }, listed()))];
}

/** `mass` is that of all the candidates, if they have weights. */
function drawChoice(guess, branch, mass) {
  const few = !branch.won && branch.left <= FEW_IN_A_CHOICE ? likeliestFirst(candidatesOf(branch)) : [];
  const chance = mass && !branch.unlisted ? ` · ${percent(massAt(branch) / mass)}` : "";
  const choice = element(
    "button",
    { class: branch.won ? "choice win" : "choice", "data-feedback": feedbackOf(branch.id).short },
    drawFeedback(guess, branch.id),
    element("span", { class: "left" }, branch.won ? "That's it!" : plural(branch.left, NOUN), chance),
    element("span", { class: "few" }, ...few.map(drawChip)),
  );
  choice.classList.toggle("other", Boolean(branch.unlisted && !here.unlisted));
  choice.onclick = () => isForShownGuess() && go(linkTo(branch));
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
      if (!isForShownGuess()) return;
      wanted[place] = button.firstChild.dataset.mark = steps[(steps.indexOf(wanted[place]) + 1) % steps.length];
      label();
      for (const choice of choices) choice.hidden = !fits(choice);
      showQuestion();
      if (event.detail) byId("now").focus({ preventScroll: true }); // after a click, Enter answers
    };
    label();
    return button;
  });
  return element("span", { class: "code", dir: data.words ? "auto" : "ltr" }, ...buttons);
}

function showQuestion(preface) {
  const count = offered().length;
  const hint = data.marks && count > 1 && `${figure(count)} are listed. Press the tiles above to narrow the list.`;
  byId("question").className = count ? "" : "fault";
  byId("question").replaceChildren(
    ...(preface ? [element("b", {}, preface), " "] : []),
    count ? sentences("Which feedback does it get?", hint) : `No ${NOUN} that is still possible gets those marks.`,
  );
  byId("missing").open = !count;
}

function showNotice({ won, stray, cut }, turn) {
  const fault = won
    ? `The link goes on after guess ${turn}, which wins.`
    : `The link answers guess ${turn} with “${stray}”, which is not possible here, so you are at that guess.`;
  byId("notice").textContent = sentences(
    stray && `${fault} The link may be cut short, damaged, or meant for another strategy.`,
    cut && "The link may have been cut short. Check that the turns and the guess below are yours.",
  );
}

function showDetour({ node, won, detour, unlisted }) {
  byId("detour").replaceChildren();
  if (!detour) return;
  const advice = sentences(
    unlisted && `None of ${LIST} fits${won ? "." : ", so the game goes on among the other allowed words."}`,
    !won && "The page works out a good guess at each turn, and the strategy's figures do not apply.",
  );
  byId("detour").append(
    element("b", {}, `You left the saved strategy at guess ${nodes.depth[node] + 1}.`),
    ` ${advice} `,
    drawLink({ node, won: false }, "Go back to it"),
  );
}

function showPosition() {
  here = follow(location.hash);
  const { won, chosen, detour } = here;
  const [guess, answers] = [guessAt(here), turnsTo(here).length];
  const [turn, mass] = [won ? answers : answers + 1, massAt(here)];
  const choices = won ? [] : branchesAt(here).map((branch) => drawChoice(guess, branch, mass));
  const filtered = data.marks && !won;
  const source = chosen ? " · your own" : detour ? " · off the strategy" : "";
  showNotice(here, turn);
  showDetour(here);
  byId("turns").replaceChildren(...drawTurns(here));
  byId("own").hidden = won || !own;
  byId("own-guess").value = "";
  byId("own-verdict").textContent = won ? "" : data.noOwn;
  byId("now").className = won ? "won" : "";
  byId("status").textContent = won
    ? `Found in ${plural(turn, "guess", "guesses")}`
    : `Guess ${turn} · ${plural(sizeOf(here), NOUN)} ${answers ? "left" : "possible"}${source}`;
  byId("guess").dataset.guess = guess;
  byId("guess").replaceChildren(filtered ? drawFilter(guess, choices) : drawCode(guess));
  byId("candidates").replaceChildren(...(won ? [] : drawCandidates()));
  byId("asking").hidden = won;
  byId("choices").replaceChildren(...choices);
  byId("choices").querySelector(".other")?.before(element("p", { id: "others" }, OTHERS_CAPTION));
  byId("choices").className = filtered ? "many" : "";
  byId("choices").scrollTop = 0;
  showQuestion(remark);
  remark = "";
  byId("why").replaceChildren(...whyNotOffered(answers).map((reason) => element("li", {}, reason)));
  byId("back").hidden = !answers;
  byId("undo").disabled = byId("restart").disabled = !here.steps.length;
  byId("shared").hidden = true;
}

let arrivedAt = null; // the last link that was followed
let busyUntil = 0; // a click or a key from before this time was aimed at a position that is gone

const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

/** Show the position of the address bar. Where that takes time, a sign of work is painted first. */
async function arrive(focusing) {
  arrivedAt = location.hash;
  const isSlow = IS_LARGE && (/own|try/i.test(location.hash) || follow(location.hash).detour);
  if (isSlow) {
    [busyUntil, byId("working").hidden] = [Infinity, false];
    await painted();
  }
  showPosition();
  if (isSlow) [busyUntil, byId("working").hidden] = [performance.now(), true];
  byId("now").focus(focusing);
}

function go(link) {
  location.hash = link;
  arrive(); // at once, so that the next key finds the new position
}

addEventListener("hashchange", () => location.hash === arrivedAt || arrive());
arrive({ preventScroll: true });

// A guess of the player's own, in place of the one that is shown.

function checkHardMode(guess) {
  const secret = pegsOf(candidatesOf(here)[0]);
  for (const earlier of guessesTo(here)) {
    const hint = brokenHint(pegsOf(guess), pegsOf(earlier), secret);
    if (!hint) continue;
    const symbol = `“${symbolsOf(earlier)[hint.place]}”`;
    const often = hint.times > 1 ? ` at least ${hint.times} times` : "";
    const duty = hint.times ? `use ${symbol}${often}` : `keep ${symbol} in place ${hint.place + 1}`;
    throw new RangeError(`Hard mode forbids “${guess}”: after “${earlier}”, a guess must ${duty}.`);
  }
}

/** The guess in the field. If it cannot be played, the page says why instead. */
function typedGuess() {
  return explaining(byId("own-verdict"), () => {
    const guess = readGuess(byId("own-guess").value);
    if (data.hard && guess !== guessAt(here)) checkHardMode(guess);
    return guess;
  });
}

const playOwn = (guess) => go(linkOf([...here.steps, ...naming({ guess, chosen: true })]));

/** Whether an answer is surely to the guess that is shown. If another was typed, that is put up and asked about. */
function isForShownGuess() {
  if (!byId("own-guess").value.trim()) return true;
  const guess = typedGuess();
  if (guess === guessAt(here)) return true;
  if (guess) {
    remark = `You typed “${guess}”, so that is now the guess.`;
    playOwn(guess);
  } else byId("own-guess").focus();
  return false;
}

byId("own").onsubmit = (event) => {
  event.preventDefault();
  const guess = typedGuess();
  if (guess) playOwn(guess);
};

// The game's buttons and keys.

const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 20;

const undo = () => go(linkBefore(here.steps));

function share() {
  const [caption, field] = byId("shared").children;
  byId("shared").hidden = false;
  caption.textContent = "The link to this position";
  field.value = location.href.split("#")[0] + linkTo(here).replace(/#$/, "");
  field.focus();
  field.select();
  // Where the browser keeps the clipboard shut, the link is there to be copied by hand.
  navigator.clipboard?.writeText(field.value).then(() => caption.append(", copied"), () => {});
}

function pressKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input")) return;
  if (event.timeStamp < busyUntil) return;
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

// Nearly every control redraws or moves something, so the rest of a double click would fall on what took its place.
let lastPress = null;

/** Not every browser counts the taps of a finger, so their times and places are compared too. */
function repeatsPress({ detail, timeStamp, clientX, clientY, target }) {
  if (!lastPress || !detail) return false;
  if (lastPress.isTile && target.closest("#guess button")) return false; // quick presses step through the marks
  const distance = Math.hypot(clientX - lastPress.clientX, clientY - lastPress.clientY);
  return detail > 1 || (timeStamp - lastPress.shownAt < DOUBLE_TAP_MS && distance < DOUBLE_TAP_PIXELS);
}

function dropStrayClick(event) {
  const { type, detail, timeStamp, clientX, clientY, target } = event;
  if (timeStamp < busyUntil || repeatsPress(event)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (type === "click") {
    const isTile = target.closest("#guess button") && !byId("own-guess").value.trim();
    const press = { shownAt: Infinity, clientX, clientY, isTile };
    lastPress = detail && target.closest("a, button, summary") && press;
    painted().then(() => (press.shownAt = performance.now())); // nobody aims at what a slow device has yet to show
  }
}

byId("undo").onclick = undo;
byId("back").onclick = () => go(linkBefore(stepsTo(here)));
byId("restart").onclick = () => go(linkTo(START));
byId("share").onclick = share;
addEventListener("keydown", pressKey);
for (const type of ["mousedown", "click"]) addEventListener(type, dropStrayClick, { capture: true });
