// uPlot hands the browser's language to Intl as it loads, and Intl throws on what some Linux
// browsers report, such as "C" or "en-US@posix". Import this first.
try {
  Intl.getCanonicalLocales(navigator.language);
} catch {
  Object.defineProperty(navigator, "language", { value: "en" });
}
