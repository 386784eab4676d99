import { type ConnectionSettings, hasSucceeded, placeOf, type TaskReport } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import type { Workspace } from '../workspace.ts';
import { shortDigest } from './short-digest.ts';

/** As digests, since an address may come from an environment variable and a report is shown. */
export function placesOf(
  connections: Readonly<Record<string, ConnectionSettings>>,
): Record<string, string> {
  const digestOf = (settings: ConnectionSettings): string =>
    shortDigest(`${settings.kind}:${placeOf(settings)}`);
  return Object.fromEntries(
    Object.entries(connections).map(([name, settings]) => [name, digestOf(settings)]),
  );
}

/** A restart keeps the work of the tasks that are done, which is not where their connections lead now. */
export function requireSamePlaces(tasks: readonly TaskReport[], workspace: Workspace): void {
  for (const { name, places = {} } of tasks.filter(
    (task) => task.committed || hasSucceeded(task),
  )) {
    const now = placesOf(workspace.settingsOf(Object.keys(places)));
    const moved = Object.keys(now).find((connection) => now[connection] !== places[connection]);
    if (moved === undefined) continue;
    const message = `Connection ${moved} led somewhere else when ${name} ran, and a restart would not run that again. Start a new run, or restart with --force.`;
    throw new RowloomError('wrong-connection', message);
  }
}
