"use strict";

// A sign-in link carries its token in the fragment, which is never sent or logged. A fragment that
// is shorter than any token names a place in the page that was asked for.
const SHORTEST_TOKEN = 12;
const signin = document.getElementById("signin");
if (signin) {
  const useFragment = () => {
    if (location.hash.length <= SHORTEST_TOKEN) return;
    signin.elements.token.value = location.hash.slice(1);
    history.replaceState(null, "", location.pathname + location.search);
    signin.submit();
  };
  addEventListener("hashchange", useFragment);
  useFragment();
}

const log = document.getElementById("log");
if (log) {
  const say = document.getElementById("say");
  const press = document.getElementById("press");
  const ended = document.getElementById("ended");
  press.addEventListener("submit", () => (press.elements.name.value = say.elements.name.value));

  const scrollToEnd = () => scrollTo(0, document.documentElement.scrollHeight);
  const isAtEnd = () => say.getBoundingClientRect().top < innerHeight;
  let shown = "";
  const refresh = async () => {
    const response = await fetch("/room/log").catch(() => null);
    if (response?.status === 401) return location.reload();
    // The server has escaped it, as it does a whole page.
    const markup = response?.ok ? await response.text().catch(() => shown) : shown;
    const follows = isAtEnd();
    const hasEnded = !response;
    if (markup !== shown || hasEnded === ended.hidden) {
      if (markup !== shown) log.innerHTML = shown = markup;
      ended.hidden = !hasEnded;
      document.getElementById("working")?.toggleAttribute("hidden", hasEnded);
      document.querySelectorAll("button").forEach((button) => (button.disabled = hasEnded));
      if (follows) scrollToEnd();
    }
    setTimeout(refresh, 500);
  };
  scrollToEnd();
  refresh();
}
