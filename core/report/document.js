const dark = matchMedia("(prefers-color-scheme: dark)");

function draw() {
  const page = getComputedStyle(document.body);
  for (const chart of document.querySelectorAll("[data-figure]")) {
    let json = chart.dataset.figure;
    for (const [name, standIn] of Object.entries(document.body.dataset)) {
      json = json.replaceAll(standIn, page.getPropertyValue(`--${name}`).trim());
    }
    const { data, layout } = JSON.parse(json);
    layout.clickmode = "event";
    layout.font.family = page.fontFamily;
    Plotly.newPlot(chart, data, layout, { displayModeBar: false, responsive: true });
    chart.on("plotly_click", ({ points }) => {
      const details = document.getElementById(`box-${points[0].customdata?.[0]}`);
      if (details) {
        details.open = true;
        details.scrollIntoView({ behavior: "smooth", block: "nearest" });
      }
    });
  }
}

dark.addEventListener("change", draw);
draw();
