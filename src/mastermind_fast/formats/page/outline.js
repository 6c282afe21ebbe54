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
