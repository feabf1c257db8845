// Shows kanji numerals as digits. Many words have a numeral in them (一般, 第三者, 十分, 四半期), so only a number
// that stands with a unit is changed.

const DIGITS = "〇一二三四五六七八九";
const POWERS = { 十: 10, 百: 100, 千: 1000 };
const SMALL = "[〇一二三四五六七八九十百千]+";
const LARGE = `${SMALL}(?:[万億兆](?:${SMALL})?)*`;
const DECIMAL = `${LARGE}(?:、[〇一二三四五六七八九]{3})*(?:・[〇一二三四五六七八九]+)?`;
const UNITS = "円|銭|年|月|日(?!市|町)|週|時間|時(?=から|まで|[前後以])|歳|人(?!親方)|倍|回|割|[箇かヶケ][月年所]|親等|個|株|名|件|" +
  "パーセント|[ァ-ヶー]*(?:メートル|グラム|リットル|ワット)|平方|立方|トン|ルクス";
// A branch number (の二) is followed by kana, punctuation or one of these words. 第五条の二以上 is none.
const BRANCH = `の(?!一(?![〇一二三四五六七八九十百千]))${SMALL}(?=$|[^\\p{sc=Han}]|[第中各本前後及又並若但柱関])`;

const NUMBERS = new RegExp([
  `第${SMALL}[編章節款目条項号](?:${BRANCH})*`,
  `(?<=別表|様式|別記)第${SMALL}(?:${BRANCH})*`,
  `第${SMALL}(?=[種類級期表欄])`,
  `${LARGE}分の${DECIMAL}(?![般部定切方])`,
  `(?<=[前次])${SMALL}(?=[条項号章節款])`,
  `(?<![〇一二三四五六七八九十百千万億兆数何])(?!(?<=[同唯統均単画])一)${DECIMAL}(?=${UNITS})`,
].join("|"), "gu");

/** Returns the digits of a number below 万: 千五十 or 二〇二六. */
function value(kanji) {
  if (!/[十百千]/.test(kanji)) return [...kanji].map((digit) => DIGITS.indexOf(digit)).join("");
  // 二三十 is "twenty or thirty", and no number.
  if (/[〇一二三四五六七八九]{2}/.test(kanji)) return kanji;
  let total = 0;
  for (const [, digit, power] of kanji.matchAll(/([一二三四五六七八九])?([十百千])?/g)) {
    if (digit || power) total += (digit ? DIGITS.indexOf(digit) : 1) * (POWERS[power] ?? 1);
  }
  return String(total);
}

export function toDigits(text) {
  return text.replace(NUMBERS, (number) => number.replace(new RegExp(SMALL, "g"), value).replaceAll("、", ",").replaceAll("・", "."));
}
