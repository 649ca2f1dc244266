// Reads one file of Pagefind's word index. Pagefind's own reader would take a third of a search's
// bytes, and it takes a file that failed to load for an empty one.
const SIGNATURE = "pagefind_dcd";
const DAMAGED = "This is not a whole file of Pagefind's index.";
const decoder = new TextDecoder();

/** The part of CBOR that the file uses: whole numbers, strings and arrays. */
function decode(bytes) {
  let at = SIGNATURE.length;
  const next = () => {
    const type = bytes[at] >> 5;
    const short = bytes[at++] & 31;
    if (at > bytes.length || short > 27) throw new Error(DAMAGED);
    let number = short < 24 ? short : 0;
    for (let left = short < 24 ? 0 : 2 ** (short - 24); left > 0; left--) {
      number = number * 256 + bytes[at++];
    }
    if (type === 0) return number;
    if (type === 1) return -1 - number;
    if (type === 4) return Array.from({ length: number }, next);
    at += number;
    return decoder.decode(bytes.subarray(at - number, at));
  };
  const content = next();
  if (at !== bytes.length) throw new Error(DAMAGED);
  return content;
}

/** Each number becomes the sum of those up to it. */
export function sums(steps) {
  let sum = 0;
  return steps.map((step) => (sum += step));
}

/** token → its positions. The index has one page, and a negative number there is a weight. */
export function postingsOf(buffer) {
  const bytes = new Uint8Array(buffer);
  if (decoder.decode(bytes.subarray(0, SIGNATURE.length)) !== SIGNATURE) {
    throw new Error(DAMAGED);
  }
  const [words] = decode(bytes);
  return new Map(words.map(([token, [[, steps]]]) => [token, sums(steps.filter((n) => n >= 0))]));
}
