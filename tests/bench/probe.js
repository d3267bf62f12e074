// Runs in the page before its own scripts, and notes when things happen, on the page's clock.
window.moments = {};
window.longestTask = 0;
{
  const note = (element, what, time = performance.now()) => {
    const testId = element.closest?.("[data-testid]")?.dataset.testid;
    if (testId) window.moments[`${testId} ${what}`] = time / 1000;
  };
  for (const type of ["click", "change", "pointerup"]) {
    addEventListener(type, (event) => note(event.target, type, event.timeStamp), true);
  }
  new MutationObserver((changes) => {
    for (const { target, attributeName: name, oldValue } of changes) {
      const value = target.getAttribute(name);
      if (!target.dataset.testid || value === oldValue) continue;
      note(target, name === "disabled" ? (target.disabled ? "disabled" : "enabled") : value);
    }
  }).observe(document, {
    subtree: true,
    attributeOldValue: true,
    attributeFilter: ["data-state", "data-ready", "disabled"],
  });
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) {
      window.longestTask = Math.max(window.longestTask, duration);
    }
  }).observe({ type: "longtask" });
}
