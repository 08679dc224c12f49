// Matches what is typed against what a card shows: by parts of words, and by whole phrases in quotes.

// A number keeps its decimals. A script that is written without spaces counts sign by sign.
const WORD = /[✓✗\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]|\d+\.\d+|[\p{L}\p{M}\p{N}]+/gu;
// "not" goes with the word after it, or "not crossed" would find a run that crossed.
const TERM = /["“”„][^"“”„]*["“”„]?|\bnot\s+[^\s"“”„]+|[^\s"“”„]+/giu;

const spelled = (text) => ` ${(text.normalize("NFKC").toLowerCase().match(WORD) ?? []).join(" ")} `;
// The spaces at a term's ends tie it to the ends of words. A part of a number would be another number.
const isWhole = (term) => /^["“”„]|^not\s|\d/iu.test(term);
const searchTerms = (typed) => (typed.match(TERM) ?? [])
  .map((term) => (isWhole(term) ? spelled(term) : spelled(term).trim()))
  .filter((term) => term.trim());

// One line for each block of text, so that a phrase does not run from one into the next.
function shownText(node) {
  const text = (one) => {
    if (one.nodeType === Node.TEXT_NODE) return one.data;
    if (one.matches("button")) return "";
    const inside = [...one.childNodes].map(text).join("");
    return one.matches("b") ? ` ${inside} ` : `\n${inside}\n`;
  };
  return text(node).split("\n").map(spelled).join("\n");
}
