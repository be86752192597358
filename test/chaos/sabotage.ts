/** For each promise, an edit to a copy of the built Worker that breaks it, and the count that must then rise. */
export const SABOTAGE = {
  lost: {
    does: "an agent forgets its open events when it restarts",
    find: /this\.inbox = new Inbox\((\w+),/,
    put: '$1.exec("DELETE FROM events WHERE stage <= 3"); $&',
    caughtBy: "acknowledged events lost",
  },
  overspend: {
    does: "a daily cap ignores what has been spent",
    find: /(\.daily \?\? Infinity\)) - \w+\.daily/,
    put: "$1",
    caughtBy: "caps passed",
  },
  leak: {
    does: "the redactor is told no secrets",
    find: /function createRedactor\((\w+)\) \{/,
    put: "$& $1 = [];",
    caughtBy: "secrets seen",
  },
  repeat: {
    does: "a write without a result is made again after a restart",
    find: /const isSafeToRepeat = (\w+) &&/,
    put: "const isSafeToRepeat = $1 ??",
    caughtBy: "writes repeated",
  },
  silence: {
    does: "a failed run sends no notice",
    find: /function noticeOutcome\(.*\) \{/,
    put: "$& return;",
    caughtBy: "failures without a notice",
  },
};

export function sabotaged(source, { find, put, does }) {
  if (!find.test(source)) throw new Error(`The built Worker no longer has ${find}, by which ${does}.`);
  return source.replace(find, put);
}
