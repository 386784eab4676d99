interface Goal {
  readonly work: string;
  readonly ratio: number;
  /** The greatest ratio that meets it. */
  readonly most: number;
  readonly megabytes?: number;
}

const MOST_MEGABYTES = 1024;
const measured: Goal[] = [];

export function noteGoal(goal: Goal): void {
  measured.push(goal);
}

/** Those of the parts that have run. */
export function printGoals(): void {
  const rows = measured.map(({ work, ratio, most, megabytes }) => [
    work,
    {
      measured: ratio.toFixed(2),
      'at most': String(most),
      memory: megabytes === undefined ? '' : `${megabytes.toFixed(0)} MB`,
      goal: ratio <= most && (megabytes ?? 0) <= MOST_MEGABYTES ? 'met' : 'missed',
    },
  ]);
  if (rows.length > 0) console.table(Object.fromEntries(rows));
}
