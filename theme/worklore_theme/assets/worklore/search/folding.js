// Folds text for matching. worklore/model/folding.py does the same to pages, and explains it.
export const UNSPACED =
  "\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u3005-\\u3007\\u3040-\\u30ff\\u3400-\\u9fff" +
  "\\uac00-\\ud7af\\uf900-\\ufaff\\u{20000}-\\u{3ffff}";

const INVISIBLE =
  /[\u00ad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufeff]|[\ufe00-\ufe0f]|[\u{e0000}-\u{e01ef}]/gu;
const LOOK_ALIKES = "‘’“”‐−⺎⺒⺟⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻗⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲戶黃靑";
const USUAL_FORMS = `''""--兀巳母民虎西见角贝车長长门雨青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀户黄青`;
const LOOK_ALIKE = new RegExp(`[${LOOK_ALIKES}]`, "g");
const FOLDABLE = new RegExp(`[A-Z]+|[^\\0-\\x7f\\u4e00-\\u9fff]|[${LOOK_ALIKES}]`, "gu");

export function fold(text) {
  const letters = text
    .replace(INVISIBLE, "")
    .replace(/(?<=[0-9])(?=[⁰¹²³⁴⁵⁶⁷⁸⁹])/g, "^")
    .normalize("NFKD")
    .replace(LOOK_ALIKE, (found) => USUAL_FORMS[LOOK_ALIKES.indexOf(found)]);
  const plain = letters.replace(/[\u0300-\u036f]/g, "").normalize("NFC");
  return plain.toLowerCase().replaceAll("ς", "σ").replaceAll("ß", "ss");
}

/** Folded letter by letter, so that a place in the result is the same place in `text`. */
export function foldInPlace(text) {
  return text.replace(FOLDABLE, (letters) => {
    const folded = fold(letters);
    return folded.length === letters.length ? folded : letters;
  });
}
