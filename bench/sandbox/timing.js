/** Runs the contenders in turn, so that a busy moment hits them alike, and returns each one's median in ms. */
export async function race(rounds, contenders, between = async () => {}) {
  const times = contenders.map(() => []);

  // The first round warms every cache, and is not counted.
  for (let round = 0; round <= rounds; round += 1) {
    for (const [index, contender] of contenders.entries()) {
      await between();
      const started = performance.now();
      await contender();
      if (round > 0) times[index].push(performance.now() - started);
    }
  }
  return times.map((list) => list.sort((a, b) => a - b)[Math.floor(list.length / 2)]);
}

export function report(work, [ours, theirs], peer) {
  const ratio =
    ours < theirs
      ? `${(theirs / ours).toFixed(1)} times faster`
      : `${(ours / theirs).toFixed(2)} times as long`;
  console.log(`${work}: ${ours.toFixed(1)} ms; ${peer}: ${theirs.toFixed(1)} ms; ${ratio}`);
}
