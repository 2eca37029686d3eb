"use strict";

// A sign-in link carries its token in the fragment, which is never sent or logged.
const signin = document.getElementById("signin");
if (signin && location.hash) {
  signin.elements.token.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  signin.submit();
}

const log = document.getElementById("log");
if (log) {
  const [say, press] = [document.getElementById("say"), document.getElementById("press")];
  press.addEventListener("submit", () => (press.elements.name.value = say.elements.name.value));
  let shown = "";
  const refresh = async () => {
    const response = await fetch("/room/log").catch(() => null);
    // The server has escaped it, as it does a whole page.
    const markup = response?.ok ? await response.text() : shown;
    if (markup !== shown) {
      log.innerHTML = shown = markup;
      say.scrollIntoView({ block: "end" });
    }
    setTimeout(refresh, 500);
  };
  refresh();
}
