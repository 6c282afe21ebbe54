// The strategy. A node is an index into the columns of `nodes`, which are in preorder; 0 is the root.

const nodes = data.nodes;

const WINNERS = winnersBelow(0); // the node that finds each secret
const WEIGHTS = nodes.weight && new Map(WINNERS.map((winner) => [nodes.guess[winner], nodes.weight[winner]]));

const weightOf = (text) => WEIGHTS?.get(text) ?? 1;
const massOf = (texts) => texts.reduce((mass, text) => mass + weightOf(text), 0);

function likeliestFirst(texts) {
  return [...texts].sort((one, other) => weightOf(other) - weightOf(one) || (one < other ? -1 : 1));
}

/** The first node after `node` that is not below it. */
function endOf(node) {
  let end = node + 1;
  while (nodes.depth[end] > nodes.depth[node]) end++;
  return end;
}

/** What can follow the guess at `node`: each feedback id, with its position and its number of candidates. */
function branchesOf(node) {
  const branches = [];
  for (let child = node + 1; nodes.depth[child] > nodes.depth[node]; child = endOf(child)) {
    branches.push({ id: nodes.feedback[child], node: child, won: false, left: nodes.size[child] });
  }
  if (nodes.wins[node]) branches.push({ id: data.win, node, won: true, left: 1 });
  return branches;
}

function winnersBelow(node) {
  const winners = [];
  for (let below = node, end = endOf(node); below < end; below++) {
    if (nodes.wins[below]) winners.push(below);
  }
  return winners;
}

/** The turns from the root to `node`, and its own if that has `won`. */
function turnsInTree(node, won) {
  const turns = won ? [{ guess: nodes.guess[node], id: data.win, left: 1 }] : [];
  for (let child = node, above = node; child > 0; child = above) {
    while (nodes.depth[above] >= nodes.depth[child]) above--;
    turns.unshift({ guess: nodes.guess[above], id: nodes.feedback[child], left: nodes.size[child] });
  }
  return turns;
}

// A good guess where the strategy has none, by the rule expected-guesses.

const MOST_PAIRS = 8e6; // of a guess and a candidate, so that an answer takes a fraction of a second
const MOST_TRIED = 20000;
const WIN_BITS = 2;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** The numbers below `size`, or `most` of them. Even steps would give a board's codes all one last peg. */
function spread(size, most) {
  const pick = (index) => (size <= most ? index : Math.floor(((index * GOLDEN_RATIO) % 1) * size));
  return Array.from({ length: Math.min(size, most) }, (_, index) => pick(index));
}

/** The best of the guesses that are tried, after the `earlier` ones. Candidates come first, and so win ties. */
function suggest(candidates, earlier) {
  const texts = likeliestFirst(candidates);
  if (candidates.length <= 2) return texts[0];
  const [secrets, weights] = [candidates.map(pegsOf), candidates.map(weightOf)];
  const most = Math.min(MOST_TRIED, Math.floor(MOST_PAIRS / secrets.length));
  const hints = data.hard ? earlier.map(pegsOf) : [];
  const masses = new Float64Array(data.win + 1);
  let [best, least] = [null, Infinity];
  for (const text of [
    ...spread(texts.length, Math.ceil(most / 2)).map((index) => texts[index]),
    ...spread(own.codes, most).map(textAt),
  ]) {
    const [guess, ids] = [pegsOf(text), []];
    if (hints.some((hint) => brokenHint(guess, hint, secrets[0]))) continue;
    for (let index = 0; index < secrets.length; index++) {
      const id = score(guess, secrets[index]);
      if (!masses[id]) ids.push(id);
      masses[id] += weights[index];
    }
    let cost = -WIN_BITS * masses[data.win];
    for (const id of ids) {
      cost += masses[id] * Math.log2(masses[id]);
      masses[id] = 0;
    }
    if (cost + 1e-12 * Math.abs(cost) < least) [best, least] = [text, cost];
  }
  return best;
}

// A position is a node, and whether its guess has won. Once the player has left the tree at that node, it also
// has a `detour`: the turns since; the `candidates`; and the `guess` that is up, if one was `chosen` or worked out.
// It is `unlisted` if no secret fits, so that its candidates are words that the strategy takes for none.

const START = { node: 0, won: false };

function candidatesOf({ node, won, candidates }) {
  return candidates ?? (won ? [node] : winnersBelow(node)).map((winner) => nodes.guess[winner]);
}

const sizeOf = (position) => position.candidates?.length ?? nodes.size[position.node];

function turnsTo({ node, won, detour }) {
  return detour ? [...turnsInTree(node, false), ...detour] : turnsInTree(node, won);
}

const rowsTo = (position) => [...data.history, ...turnsTo(position).map(({ guess, id }) => [guess, id])];
const guessesTo = (position) => rowsTo(position).map(([guess]) => guess);

function guessAt(position) {
  if (!position.detour) return nodes.guess[position.node];
  return (position.guess ??= suggest(position.candidates, guessesTo(position)));
}

/** The position with another guess up. `chosen` says that it is the player's own. */
function withGuess(position, guess, chosen) {
  const { node, unlisted, detour = [] } = position;
  if (!detour.length && guess === nodes.guess[node]) return { node, won: false };
  return { node, won: false, unlisted, detour, candidates: candidatesOf(position), guess, chosen };
}

/** The allowed words that fit the turns, secrets or not. */
function wordsAt(position) {
  const fitting = (words, [guess, id]) => words.filter((word) => score(pegsOf(guess), pegsOf(word)) === id);
  return rowsTo(position).reduce(fitting, WORDS ?? []);
}

/** For each feedback id that these codes give the guess, the position off the tree and its number of candidates. */
function split(position, codes, unlisted) {
  const { node, detour = [] } = position;
  const [guess, parts] = [guessAt(position), new Map()];
  const [pegs, chosen] = [pegsOf(guess), position.detour && Boolean(position.chosen)];
  for (const code of codes) {
    const id = score(pegs, pegsOf(code));
    (parts.get(id) ?? parts.set(id, []).get(id)).push(code);
  }
  return [...parts]
    .sort(([one], [other]) => one - other)
    .map(([id, candidates]) => {
      const [left, won] = [candidates.length, id === data.win];
      const turns = [...detour, { guess, chosen, id, left }];
      return { id, left, node, won, unlisted, detour: turns, candidates, guess: won ? guess : null };
    });
}

/** What can follow the guess: the feedback of the candidates, and then any that only other words give. */
function branchesAt(position) {
  const { node, detour, candidates, unlisted } = position;
  const branches = detour ? split(position, candidates, unlisted) : branchesOf(node);
  if (!WORDS || unlisted) return branches;
  const ids = new Set(branches.map(({ id }) => id));
  return [...branches, ...split(position, wordsAt(position), true).filter(({ id }) => !ids.has(id))];
}

// A position's link names the feedback that leads to it: #1b0w/0b1w. Off the tree it names each guess too, by
// its number: #own8/1b0w/try93/0b1w has one that the player chose, and one that the page worked out.

const GUESS_STEP = /^(own|try)(\d+)$/i;
const END = "end"; // follows a last step that could be the start of a longer one: #own8/end

const naming = ({ guess, chosen }) => (chosen === undefined ? [] : [(chosen ? "own" : "try") + numberOf(guess)]);
const stepsTo = (position) => turnsTo(position).flatMap((turn) => [...naming(turn), feedbackOf(turn.id).link]);

function mayBeCut(step) {
  const isLonger = ({ link }) => link.length > step.length && link.toUpperCase().startsWith(step.toUpperCase());
  return GUESS_STEP.test(step) || (data.marks ? step.length < data.pegs : Object.values(data.feedbacks).some(isLonger));
}

const linkOf = (steps) => "#" + (steps.length && mayBeCut(steps.at(-1)) ? [...steps, END] : steps).join("/");
const linkTo = (position) => linkOf([...stepsTo(position), ...(position.chosen ? naming(position) : [])]);

/** The link to where the player was before the last of these steps. */
const linkBefore = (steps) => linkOf(steps.slice(0, steps.at(-2)?.startsWith("try") ? -2 : -1));

function unescaped(link) {
  try {
    return decodeURIComponent(link);
  } catch {
    return link;
  }
}

/** A link's steps, without the escapes and the last punctuation that it may have gained on its way. */
function stepsOf(link) {
  const steps = unescaped(link).replace(/^[#/]+|[^a-z\d/-]+$/gi, "");
  // Only in a link with dashes can an empty step be one of dashes that was cut off.
  return steps.split(/[#/]/).filter((step) => step || steps.includes("-"));
}

/** The branch that a step names. Older pages wrote `short`, of which chat programs cut all the last dashes. */
function branchNamed(position, step, mayBeOld) {
  const bare = (text) => text.toUpperCase().replace(/-+$/, "");
  const branches = position.won ? [] : branchesAt(position);
  const spelled = (way, some) => some.find(({ id }) => bare(feedbackOf(id)[way]) === bare(step));
  return spelled("link", branches) ?? spelled("short", mayBeOld ? branches.filter(({ unlisted }) => !unlisted) : []);
}

/**
 * The position that a link leads to, with the `steps` that were taken.
 * `stray` is the step that was not possible, if any; and `cut` says that the last one may have lost its end.
 */
function follow(link) {
  const [written, steps] = [stepsOf(link), []];
  const mayBeOld = !(data.marks && /x/i.test(link));
  let [position, cut] = [START, false];
  for (const [index, step] of written.entries()) {
    const [, kind, number] = GUESS_STEP.exec(step.toLowerCase()) ?? [];
    const isLast = index === written.length - 1;
    if (own && kind && number < own.codes && !position.won) {
      if (kind === "try" && isLast) return { ...position, steps, cut: true }; // its feedback always follows
      position = withGuess(position, textAt(Number(number)), kind === "own");
      steps.push(kind + number);
    } else {
      const next = branchNamed(position, step, mayBeOld);
      if (!next && (!step || (isLast && step.toLowerCase() === END))) continue;
      if (!next) return { ...position, steps, stray: step };
      position = next;
      steps.push(feedbackOf(next.id).link);
    }
    cut = isLast && mayBeCut(step);
  }
  return { ...position, steps, cut };
}
