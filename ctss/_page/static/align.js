// What two sequences have in common.

/** @typedef {(string | undefined)[]} Pair */

/**
 * Pairs of items in order, with undefined where a side has none: a longest common subsequence.
 * @param {string[]} left @param {string[]} right @returns {Pair[]}
 */
export function align(left, right) {
  const common = Array.from({ length: left.length + 1 }, () => new Uint16Array(right.length + 1));
  for (let i = left.length - 1; i >= 0; i--) {
    for (let j = right.length - 1; j >= 0; j--) {
      common[i][j] =
        left[i] === right[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const pairs = [];
  for (let i = 0, j = 0; i < left.length || j < right.length; ) {
    if (left[i] === right[j]) pairs.push([left[i++], right[j++]]);
    else if (j === right.length || (i < left.length && common[i + 1][j] >= common[i][j + 1]))
      pairs.push([left[i++]]);
    else pairs.push([undefined, right[j++]]);
  }
  return pairs;
}
