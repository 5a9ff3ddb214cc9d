// Follows the dashboard's own links without loading the page again, and makes a whole table row a link.
export default function () {
  const follow = (event) => {
    const path = event.composedPath();
    const link =
      path.find((node) => node.matches?.("a[href]")) ??
      path.find((node) => node.matches?.("tr"))?.querySelector("a.tm-opener");
    if (!link || !/^(\.\/|\?)/.test(link.getAttribute("href"))) return;
    if (link.closest(".stPageLink")) return; // the menu is Streamlit's to follow
    const isOnLink = path.includes(link);
    if (!isOnLink && String(getSelection())) return; // the user is selecting text in a row
    if (event.metaKey || event.ctrlKey || event.shiftKey) {
      if (!isOnLink) open(link.href);
      return;
    }
    event.preventDefault();
    event.stopPropagation();
    const isAnotherPage = link.pathname !== location.pathname;
    history.pushState({}, "", link.href);
    dispatchEvent(new PopStateEvent("popstate"));
    if (isAnotherPage) document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
  };
  document.addEventListener("click", follow, true);
  return () => document.removeEventListener("click", follow, true);
}
