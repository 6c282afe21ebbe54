// The totals, the distribution, and what is proven.

function showFigures() {
  const weighted = nodes.weight ? "weighted " : "";
  const mass = data.masses.reduce((sum, more) => sum + more);
  const figures = {
    secrets: figure(nodes.size[0]),
    [`${weighted}total`]: figure(data.total),
    [`${weighted}average`]: data.average,
    worst: data.distribution.length,
  };
  for (const [name, value] of Object.entries(figures)) {
    byId("figures").append(element("div", {}, element("dt", {}, name), element("dd", {}, value)));
  }
  byId("chance").hidden = !weighted;
  data.distribution.forEach((count, index) => {
    const bar = element("div", { class: count ? "count" : "" });
    bar.style.width = `${(100 * data.masses[index]) / Math.max(...data.masses)}%`;
    const chance = weighted ? [count ? percent(data.masses[index] / mass) : ""] : [];
    const cells = [index + 1, figure(count), ...chance, bar].map((cell) => element("td", {}, cell));
    byId("distribution").append(element("tr", {}, ...cells));
  });
}

showFigures();
byId("proof").textContent = data.proof;

// The game of a secret that is typed in.

const SECRETS = candidatesOf(START);

/** The node that finds a secret. */
function readSecret(typed) {
  const symbols = readSymbols(typed);
  const text = findText(symbols, SECRETS);
  if (!text) throw new RangeError(whyNoSecret(data.words ? letters(symbols.join("").toLowerCase()) : symbols));
  return WINNERS[SECRETS.indexOf(text)];
}

function trace() {
  byId("traced").replaceChildren();
  explaining(byId("verdict"), () => {
    const won = { node: readSecret(byId("secret").value), won: true };
    byId("traced").replaceChildren(...drawTurns(won));
    byId("verdict").replaceChildren(
      `Found in ${plural(nodes.depth[won.node] + 1, "guess", "guesses")}. `,
      drawLink(won, "Open this game"),
    );
  });
}

function drawSecretByWeight() {
  let draw = Math.random() * massOf(SECRETS);
  return SECRETS.find((secret) => (draw -= weightOf(secret)) < 0);
}

byId("secret").placeholder = SECRETS[SECRETS.length >> 1];
byId("trace").onsubmit = (event) => {
  event.preventDefault();
  trace();
};
byId("random").onclick = () => {
  byId("secret").value = drawSecretByWeight();
  trace();
};

// The tree, opened branch by branch. Only what has been opened is in the document.

function drawBranches(node) {
  const guess = nodes.guess[node];
  const rows = branchesOf(node).map(({ id, node: child, won }) =>
    won
      ? drawLeaf(drawFeedback(guess, id), element("span", { class: "left" }, "found"))
      : drawNode(child, drawFeedback(guess, id), element("span", { class: "arrow" }, "→")),
  );
  const link = drawLink({ node, won: false }, "Play from here");
  return element("ul", {}, ...rows, ...(node ? [drawLeaf(link)] : []));
}

function drawLeaf(...parts) {
  return element("li", {}, element("div", { class: "line leaf" }, ...parts));
}

function drawNode(node, ...before) {
  const left = element("span", { class: "left" }, plural(nodes.size[node], NOUN));
  const parts = [...before, element("span", { class: "line" }, drawCode(nodes.guess[node]), left)];
  if (endOf(node) === node + 1) return drawLeaf(...parts);
  return element("li", {}, drawLazily([element("span", { class: "line" }, ...parts)], () => drawBranches(node)));
}

byId("outline").append(drawNode(0));
