// The strategy. A node is an index into the columns of `nodes`, which are in preorder; 0 is the root.

const nodes = data.nodes;

// A candidate is known by its winner: the node that finds it.
const weightOf = (winner) => nodes.weight?.[winner] ?? 1;
const massOf = (winners) => winners.reduce((mass, winner) => mass + weightOf(winner), 0);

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

function likeliestFirst(winners) {
  const byText = (one, other) => (nodes.guess[one] < nodes.guess[other] ? -1 : 1);
  return [...winners].sort((one, other) => weightOf(other) - weightOf(one) || byText(one, other));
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
  const texts = likeliestFirst(candidates).map((winner) => nodes.guess[winner]);
  if (candidates.length <= 2) return texts[0];
  const [secrets, weights] = [candidates.map((winner) => pegsOf(nodes.guess[winner])), candidates.map(weightOf)];
  const most = Math.min(MOST_TRIED, Math.floor(MOST_PAIRS / secrets.length));
  const hints = data.hard ? earlier.map(pegsOf) : [];
  const masses = new Float64Array(data.win + 1);
  let [best, least] = [null, Infinity];
  for (const text of [
    ...spread(texts.length, Math.ceil(most / 2)).map((index) => texts[index]),
    ...spread(own.codes, most).map(textAt),
  ]) {
    const [guess, ids] = [pegsOf(text), []];
    if (!hints.every((hint) => keepsHints(guess, hint, secrets[0]))) continue;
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

const START = { node: 0, won: false };

const candidatesOf = (position) => position.candidates ?? winnersBelow(position.node);
const sizeOf = (position) => position.candidates?.length ?? nodes.size[position.node];

function turnsTo({ node, won, detour }) {
  return detour ? [...turnsInTree(node, false), ...detour] : turnsInTree(node, won);
}

function guessAt(position) {
  if (!position.detour) return nodes.guess[position.node];
  const earlier = [...data.history.map(([guess]) => guess), ...turnsTo(position).map(({ guess }) => guess)];
  return (position.guess ??= suggest(position.candidates, earlier));
}

/** The position with another guess up. `chosen` says that it is the player's own. */
function withGuess(position, guess, chosen) {
  const { node, detour = [] } = position;
  if (!detour.length && guess === nodes.guess[node]) return { node, won: false };
  return { node, won: false, detour, candidates: candidatesOf(position), guess, chosen };
}

/** What can follow the guess: for each feedback id, the position and its number of candidates. */
function branchesAt(position) {
  if (!position.detour) return branchesOf(position.node);
  const { node, detour, chosen = false } = position;
  const [guess, parts] = [guessAt(position), new Map()];
  const pegs = pegsOf(guess);
  for (const winner of position.candidates) {
    const id = score(pegs, pegsOf(nodes.guess[winner]));
    (parts.get(id) ?? parts.set(id, []).get(id)).push(winner);
  }
  return [...parts]
    .sort(([one], [other]) => one - other)
    .map(([id, candidates]) => {
      const [turn, won] = [{ guess, chosen, id, left: candidates.length }, id === data.win];
      return { id, left: turn.left, node, won, detour: [...detour, turn], candidates, guess: won ? guess : null };
    });
}

// A position's link names the feedback that leads to it: #1b0w/0b1w. Off the tree it names each guess too, by
// its number: #own8/1b0w/try93/0b1w has one that the player chose, and one that the page worked out.

const GUESS_STEP = /^(own|try)(\d+)$/i;

function stepsTo(position) {
  const naming = ({ guess, chosen }) => (chosen === undefined ? [] : [(chosen ? "own" : "try") + numberOf(guess)]);
  const steps = turnsTo(position).flatMap((turn) => [...naming(turn), feedbackOf(turn.id).link]);
  return position.chosen ? [...steps, ...naming(position)] : steps;
}

const linkTo = (position) => "#" + stepsTo(position).join("/");

/** The link to where the player was before the last answer, or before the guess of their own. */
function linkBefore(position) {
  const steps = stepsTo(position).slice(0, -1);
  return "#" + (steps.at(-1)?.startsWith("try") ? steps.slice(0, -1) : steps).join("/");
}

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

/** The position that a link leads to. If a step is not possible, `stray` is that step. */
function follow(link) {
  // Older pages wrote `short`, whose last dashes chat programs cut: all of them, if it has nothing else.
  const bare = (step) => step.toUpperCase().replace(/-+$/, "");
  let position = START;
  for (const step of stepsOf(link)) {
    const [, kind, number] = GUESS_STEP.exec(step) ?? [];
    if (own && kind && number < own.codes && !position.won) {
      position = withGuess(position, textAt(Number(number)), kind.toLowerCase() === "own");
      continue;
    }
    const branches = position.won ? [] : branchesAt(position);
    const spelled = (way) => branches.find(({ id }) => bare(feedbackOf(id)[way]) === bare(step));
    const next = spelled("link") ?? spelled("short");
    if (!next && step) return { ...position, stray: step };
    position = next ?? position;
  }
  return position;
}
