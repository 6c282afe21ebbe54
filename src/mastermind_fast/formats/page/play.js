// The game. Its whole state is the link in the address bar, so Back, reloading and sharing all work.

const FEW = 12; // so many candidates are drawn
const FEW_IN_A_CHOICE = 3;
const MOST_LISTED = 20000;

const LEGEND = {
  "black-white": data.colours
    ? "Black is the right colour in the right place, and white the right colour in another place."
    : "A bull is in the right place, and a cow belongs in another place.",
  black: "The feedback counts only what is in the right place.",
  total: "The feedback counts what the guess and the secret have in common, in any place.",
  "by-place": "G is in the right place, Y belongs in another place, and – is absent.",
};

const position = () => follow(location.hash);

function showRules() {
  const kind = data.words ? "letter" : data.colours ? "peg" : "digit";
  const which = data.listed ? `one of the strategy's ${plural(nodes.size[0], NOUN)}` : "a code";
  const repeats = data.listed ? "" : data.repeats ? ", repeats allowed" : ", all different";
  const given = data.history.length ? " It must fit the given turns." : "";
  const task = `Think of ${which} of ${plural(data.pegs, kind)}${repeats}.${given}`;
  byId("rules").append(element("p", {}, element("b", {}, task), element("br", {}), LEGEND[data.scoring]));
  if (!data.words) byId("rules").append(element("p", { class: "code" }, ...data.symbols.map(drawPeg)));
}

function drawCandidates(node) {
  const size = nodes.size[node];
  if (size === 1 && nodes.wins[node]) return [];
  if (size <= FEW) {
    return [element("p", {}, "Still possible:"), ...candidatesAt(node).map(data.colours ? drawCode : drawChip)];
  }
  if (size > MOST_LISTED) return [];
  return [drawLazily([`List the ${NOUN}s`], () => element("p", { tabindex: 0 }, candidatesAt(node).join(", ")))];
}

function drawChoice(guess, branch) {
  const few = !branch.won && branch.left <= FEW_IN_A_CHOICE ? candidatesAt(branch.node) : [];
  const choice = element(
    "button",
    { class: branch.won ? "choice win" : "choice", "data-feedback": data.feedbacks[branch.id].short },
    drawFeedback(guess, branch.id),
    element("span", { class: "left" }, branch.won ? "That's it!" : plural(branch.left, NOUN)),
    element("span", { class: "few" }, ...few.map(drawChip)),
  );
  choice.onclick = () => (location.hash = linkTo(branch));
  return choice;
}

/** By place there can be hundreds of choices, so each peg gets a button that steps through its possible marks. */
function drawFilter(guess, choices) {
  const wanted = Array(data.pegs).fill("");
  const fits = (marks, choice) => marks.every((mark, place) => !mark || mark === choice.dataset.feedback[place]);
  const buttons = symbolsOf(guess).map((symbol, place) => {
    const button = element("button", {}, drawPeg(symbol));
    const label = () => button.setAttribute("aria-label", `${symbol}: ${MARKS[wanted[place]] ?? "not marked"}`);
    button.onclick = () => {
      const marks = ["-", "Y", "G", ""].filter((mark) => choices.some((one) => fits(wanted.with(place, mark), one)));
      wanted[place] = button.firstChild.dataset.mark = marks[(marks.indexOf(wanted[place]) + 1) % marks.length];
      label();
      for (const choice of choices) choice.hidden = !fits(wanted, choice);
    };
    label();
    return button;
  });
  return element("span", { class: "code", dir: data.words ? "auto" : "ltr" }, ...buttons);
}

function showPosition() {
  const { node, won, strayed } = position();
  const [guess, turn] = [nodes.guess[node], nodes.depth[node] + 1];
  const choices = won ? [] : branchesOf(node).map((branch) => drawChoice(guess, branch));
  const filtered = BY_PLACE && choices.length > 1;
  byId("notice").textContent = strayed ? "That link leaves this strategy, so the game stops where it left." : "";
  byId("turns").replaceChildren(...drawTurns({ node, won }));
  byId("now").className = won ? "won" : "";
  byId("status").textContent = won
    ? `Found in ${plural(turn, "guess", "guesses")}`
    : `Guess ${turn} · ${plural(nodes.size[node], NOUN)} ${node ? "left" : "possible"}`;
  byId("guess").dataset.guess = guess;
  byId("guess").replaceChildren(filtered ? drawFilter(guess, choices) : drawCode(guess));
  byId("candidates").replaceChildren(...(won ? [] : drawCandidates(node)));
  byId("question").textContent = won
    ? ""
    : `Which feedback does it get?${filtered ? " Press the tiles above to narrow the list." : ""}`;
  byId("choices").replaceChildren(...choices);
  byId("choices").className = filtered ? "many" : "";
  byId("choices").scrollTop = 0;
  byId("undo").disabled = byId("restart").disabled = !node && !won;
  byId("shared").hidden = true;
}

byId("undo").onclick = () => (location.hash = linkTo({ node: turnsTo(position()).at(-1).node, won: false }));
byId("restart").onclick = () => (location.hash = linkTo(START));
byId("share").onclick = () => {
  const [caption, field] = byId("shared").children;
  byId("shared").hidden = false;
  caption.textContent = "The link to this position";
  field.value = location.href.split("#")[0] + linkTo(position());
  field.select();
  // Where the browser keeps the clipboard shut, the link is there to be copied by hand.
  navigator.clipboard?.writeText(field.value).then(() => caption.append(", copied"), () => {});
};

byId("play").onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, p")) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const choices = [...byId("choices").querySelectorAll(".choice:not([hidden])")];
  if (event.key.toLowerCase() === "u") byId("undo").click();
  if (step && choices.length) {
    const at = choices.indexOf(event.target);
    choices.at(at < 0 ? Math.min(step, 0) : (at + step) % choices.length).focus();
    event.preventDefault();
  }
};

addEventListener("hashchange", () => {
  showPosition();
  byId("now").focus();
});
showRules();
showPosition();
byId("now").focus({ preventScroll: true });
