// What only the browser can do. `requestParameters` names the address parameters that hold a request.
function setUp(requestParameters) {
  if (window.planscopeReady) return;
  window.planscopeReady = true;

  // Back undoes one step. Left alone, Streamlit adds an empty entry on the way to another page, and writes a new
  // request over the old one. So a click or a key adds at most one entry, and a new request always adds one.
  const [push, replace] = [history.pushState.bind(history), history.replaceState.bind(history)];
  const requestIn = (url) => requestParameters.map((name) => new URL(url, location).searchParams.get(name)).join();
  let mayAddEntry = false;
  const write = (isStep, ...entry) => {
    const adds = isStep && mayAddEntry;
    mayAddEntry &&= !adds;
    (adds ? push : replace)(...entry);
  };
  history.pushState = (...entry) => write(true, ...entry);
  history.replaceState = (state, title, url) =>
    write(Boolean(url) && requestIn(url) !== requestIn(location), state, title, url);
  for (const gesture of ["pointerdown", "keydown", "input"]) addEventListener(gesture, () => (mayAddEntry = true), true);
  addEventListener("click", ({ detail }) => (mayAddEntry ||= detail === 0), true); // From a screen reader.
  addEventListener("popstate", () => (mayAddEntry = false), true);

  // The second click of a double click must not press whichever button has taken the first one's place.
  const nameOf = (button) => `${button.closest("[class*=st-key-]")?.className.match(/st-key-\S+/)} ${button.innerText}`;
  let firstPressed = null;
  addEventListener(
    "click",
    (event) => {
      const button = event.target.closest?.(".stButton button");
      if (event.detail < 2) firstPressed = button && nameOf(button);
      else if (button && nameOf(button) !== firstPressed) event.stopImmediatePropagation();
    },
    true,
  );

  // A slide that is too tall for the window is scaled down. Its charts arrive late, so it is measured repeatedly.
  const MARGIN_PX = 12;
  setInterval(() => {
    const slide = location.search.includes("slide=") && document.querySelector(".st-key-slide_body");
    if (!slide) return;
    const top = slide.getBoundingClientRect().top + slide.closest("[data-testid=stMain]").scrollTop;
    const scale = Math.min(1, (innerHeight - top - MARGIN_PX) / slide.offsetHeight);
    slide.style.setProperty("--scale", scale);
    slide.style.setProperty("--saved", `${(scale - 1) * slide.offsetHeight}px`);
  }, 100);
}
