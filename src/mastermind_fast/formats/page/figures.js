// The totals, the distribution, and what is proven.

function showFigures() {
  const figures = {
    secrets: figure(nodes.size[0]),
    total: figure(data.total),
    average: (data.total / nodes.size[0]).toFixed(4),
    worst: data.distribution.length,
  };
  for (const [name, value] of Object.entries(figures)) {
    byId("figures").append(element("div", {}, element("dt", {}, name), element("dd", {}, value)));
  }
  data.distribution.forEach((count, index, counts) => {
    const bar = element("div", { class: count ? "count" : "" });
    bar.style.width = `${(100 * count) / Math.max(...counts)}%`;
    const cells = [index + 1, figure(count), bar].map((cell) => element("td", {}, cell));
    byId("distribution").append(element("tr", {}, ...cells));
  });
}

function showProof() {
  const bound = data.lowerBound === null ? "" : ` No tree gets its objective below ${figure(data.lowerBound)}.`;
  byId("proof").append(
    element("b", {}, data.proven ? "Proven optimal" : "Not proven optimal."),
    data.proven ? " for the objective and the limits of its search." : bound,
    data.hard ? " Every guess keeps to hard mode." : "",
  );
}

showFigures();
showProof();
