// What search knows of English: which words say little, and which are forms of one word.
const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being but by can
  could did do does doing for from had has have how i if in into is it its just me my no not of on or
  our should so some than that the their them then there these they this those to us was
  we were what when where which while who why will with would you your
  cant didnt doesnt dont isnt wasnt wont`.split(/\s+/),
);

// One short syllable, where a final e makes another word: plan and plane, not and note.
const SHORT = /^[^aeiou]*[aeiouy][^aeiouwxy]$/;
// In the order in which they come off: configur-at-ion. Each leaves at least five letters.
const ENDINGS = [/(?<=.{4}[st])ion$/, /(?<=.{5})at$/, /(?<=.{5})(?:ment|abl|ability|ly|ness)$/];

export function isStopWord(word) {
  return STOP_WORDS.has(word);
}

function withoutInflection(word) {
  const singular = word.replace(/(?<=..)ie[sd]$/, "y").replace(/(?<=..[^su])s$/, "");
  const base = /^(.*[aeiouy].*)(?:(?<!e)ed|ing)$/.exec(singular)?.[1];
  if (!base || base.length < 2) return singular;
  return SHORT.test(base) ? `${base}e` : base.replace(/(?<=..)([^aeiouflsz])\1$/, "$1");
}

function withoutFinalE(word) {
  return word.endsWith("e") && !SHORT.test(word.slice(0, -1)) ? word.slice(0, -1) : word;
}

/** The same for `skip`, `skips` and `skipping`, or `migrate` and `migration`. */
export function stem(word) {
  if (!/^[a-z]{4,}$/.test(word)) return word;
  const bare = withoutFinalE(withoutInflection(word)).replace(/(?<=.{4}l)l$/, "");
  return withoutFinalE(ENDINGS.reduce((rest, ending) => rest.replace(ending, ""), bare));
}

/** Every form of the word starts with one of these. */
export function formStarts(word) {
  const common = stem(word);
  if (common.endsWith("y")) return [common, `${common.slice(0, -1)}ie`];
  return common.endsWith("e") ? [common, `${common.slice(0, -1)}ing`] : [common];
}
