// Scrolls the conversation, and only it, to the selected line. The line may arrive a moment after this script.
export default function () {
  document.querySelector(".tm-source:popover-open")?.hidePopover();
  let frames = 30;
  let shown;
  const reveal = () => {
    const line = document.querySelector(".tm-conversation .tm-selected");
    if (line && line !== shown) {
      shown = line;
      const list = line.closest(".tm-conversation");
      list.scrollTop += line.getBoundingClientRect().top - list.getBoundingClientRect().top - list.clientHeight / 3;
    }
    if (frames--) requestAnimationFrame(reveal);
  };
  reveal();
}
