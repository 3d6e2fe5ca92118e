// Slides cards to their new places when a ranking arrives, and says how far each moved.

const cards = () => [...document.querySelectorAll(".card[data-row]")];
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** `places` gives every rally's current place, by row. */
export function showMoves(places) {
  let tops, before;
  let moves = [];

  document.addEventListener("redrawing", () => {
    tops = new Map(cards().map((card) => [card.id, card.offsetTop]));
    before = places();
  });

  document.addEventListener("redrawn", () => {
    const after = places();
    const reranked = before.length === after.length && String(before) !== String(after);
    // Leaving a rally out, or restoring one, shifts all below it, which is no news.
    const sameRallies = before.length === after.length && after.every((place, row) => !place === !before[row]);
    if (!sameRallies) moves = [];
    else if (reranked) moves = after.map((place, row) => before[row] - place);

    for (const card of cards()) {
      const move = moves[card.dataset.row];
      const label = card.querySelector(".moved");
      label.textContent = move ? `${move > 0 ? "↑" : "↓"}${Math.abs(move)}` : "";
      label.classList.toggle("up", move > 0);
    }
    if (!reranked || calm.matches) return;
    const inView = cards().filter((card) => {
      const { top, bottom } = card.getBoundingClientRect();
      return bottom > 0 && top < innerHeight;
    });
    for (const [card, top] of inView.map((card) => [card, card.offsetTop])) {
      const from = tops.has(card.id) ? { translate: `0 ${tops.get(card.id) - top}px` } : { opacity: 0 };
      card.animate([{ ...from, offset: 0 }], { duration: 450, easing: "cubic-bezier(.2, .8, .2, 1)" });
    }
  });
}
