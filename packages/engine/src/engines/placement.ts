import type { Obstacle } from '@rowloom/compiler';
import {
  type Analysis,
  nodeScriptsOf,
  proceduresOf,
  SCRIPT_LABELS,
  scriptsOf,
  stagesOf,
  tablesOf,
  targetsOf,
} from '@rowloom/mapping';
import { groupBy } from '@rowloom/values';
import { connectorIn, type Environment, settingsIn } from '../environment.ts';
import type { Variant } from '../load-start.ts';
import { writerSeenBy } from '../unseen-writes.ts';

type Connections = Pick<Environment, 'connections'>;

interface Place {
  readonly node: string;
  readonly connection: string;
}

function placesIn(nodes: readonly { name: string; connection: string }[]): Place[] {
  return nodes.map(({ name, connection }) => ({ node: name, connection }));
}

/** The targets come first. */
function tablesIn(analysis: Analysis): Place[] {
  return placesIn([...targetsOf(analysis), ...tablesOf(analysis)]);
}

export function usesPostgres({ analysis }: Variant, { connections }: Connections): boolean {
  return tablesIn(analysis).some(({ connection }) => connections[connection]?.kind === 'postgres');
}

function notPostgres(analysis: Analysis, environment: Connections): Obstacle | undefined {
  const other = tablesIn(analysis).find(
    ({ connection }) => settingsIn(environment, connection).kind !== 'postgres',
  );
  return (
    other && { node: other.node, message: `Connection ${other.connection} is not PostgreSQL.` }
  );
}

function twoDatabases(places: readonly Place[], environment: Connections): Obstacle | undefined {
  const identityOf = ({ connection }: Place): string =>
    connectorIn(environment, connection).identity;
  const [first, second] = groupBy(places, identityOf).values();
  if (!first || !second) return undefined;
  const message = `Connections ${first[0].connection} and ${second[0].connection} lead to different databases, or as different users.`;
  return { node: second[0].node, message };
}

/** What keeps one session of one database from doing all of a load. */
export function whyNotInside(
  { analysis }: Variant,
  environment: Connections,
): Obstacle | undefined {
  return notPostgres(analysis, environment) ?? twoDatabases(tablesIn(analysis), environment);
}

/** What a second try of a load would repeat. A rollback does not take back all that SQL can do, such as `nextval`. */
export function whyNotTwice({ load, analysis }: Variant): Obstacle | undefined {
  const repeated = (node: string | undefined, what: string): Obstacle => ({
    node,
    message: `The ${what} would run twice if the database failed to compute the mapping.`,
  });
  const [before] = scriptsOf(load, analysis, ['preSql']);
  const [procedure] = proceduresOf(analysis, 'before');
  const [between] = stagesOf(analysis)
    .slice(0, -1)
    .flatMap(({ nodes }) => nodeScriptsOf(analysis, 'postSql', nodes));
  return (
    (before && repeated(before.node, SCRIPT_LABELS.preSql)) ??
    (procedure && repeated(procedure.name, 'procedure')) ??
    (between && repeated(between.node, SCRIPT_LABELS.postSql))
  );
}

/** A cluster has connections of its own, which see nothing that the load has yet to commit. */
export function whyNotOnCluster(
  { load, analysis }: Variant,
  environment: Connections,
): Obstacle | undefined {
  const unseen = (node: string | undefined, what: string): Obstacle => ({
    node,
    message: `Trino would not see what ${what} before the load commits.`,
  });
  const [script] = scriptsOf(load, analysis, ['preSql']);
  const [procedure] = proceduresOf(analysis, 'before');
  const late = [...analysis.nodes.keys()].find((name) => writerSeenBy(analysis, name));
  return (
    notPostgres(analysis, environment) ??
    twoDatabases(placesIn(targetsOf(analysis)), environment) ??
    (script && unseen(script.node, `the ${SCRIPT_LABELS.preSql} does`)) ??
    (procedure && unseen(procedure.name, 'the procedure does')) ??
    (late === undefined ? undefined : unseen(late, `${writerSeenBy(analysis, late)?.name} writes`))
  );
}
