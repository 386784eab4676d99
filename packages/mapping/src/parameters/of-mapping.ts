import { foldName, type Parameters, portNamesIn, withValues } from '@rowloom/expression';
import { familyOf, groupBy } from '@rowloom/values';
import type { ConnectionFacts, Surroundings } from '../analysis/project-scope.ts';
import type { Graph } from '../files/mapping.ts';
import { typeOf } from '../files/names.ts';
import { cursorOf, watermarkValues } from '../incremental/load-setting.ts';
import type { MappingNode } from '../nodes/index.ts';
import type { TableColumn } from '../nodes/table-settings.ts';
import {
  type Layer,
  type ResolvedParameter,
  type ResolvedParameters,
  resolveParameters,
  withFragments,
} from './resolve.ts';
import { lastRunValues, monthFirst } from './supplied.ts';

export function environmentLayers({ overrides }: Surroundings): Layer[] {
  if (!overrides) return [];
  const { environment, parameters } = overrides;
  return [{ origin: `the environment ${environment}`, parameters, from: 'project' }];
}

/** The scopes that are wider than a workflow, the narrowest first. */
export function projectLayers(
  { parameters = [], overrides }: Surroundings,
  systems: readonly ConnectionFacts[] = [],
): Layer[] {
  return [
    ...environmentLayers({ overrides }),
    ...systemLayers(systems),
    { origin: 'the project', parameters, from: 'project' },
  ];
}

export function swapped(connection: string, { swaps = {} }: Surroundings): string {
  return Object.hasOwn(swaps, connection) ? (swaps[connection] ?? connection) : connection;
}

/** Where two source systems give one parameter different values, neither is taken. */
function systemLayers(systems: readonly ConnectionFacts[]): Layer[] {
  const all = systems.flatMap(({ name: system, parameters = [] }) =>
    parameters.map((one) => ({ ...one, system })),
  );
  const alike = groupBy(all, ({ name }) => foldName(name));
  return systems.map(({ name, parameters = [] }) => ({
    origin: `the source system ${name}`,
    from: 'project',
    parameters: parameters.map((one) => {
      const rival = alike.get(foldName(one.name))?.find(({ value }) => value !== one.value);
      return {
        ...one,
        problem: rival && `${rival.system} gives it another value. Set it in a task`,
      };
    }),
  }));
}

export function parametersOf(
  { nodes, parameters: declared = [], conversions }: Graph,
  around: Surroundings,
): ResolvedParameters {
  const { layers = [], connections = [], state } = around;
  // The parameters of a mapplet take the mapping's values for their names.
  const own: Layer = {
    origin: 'the mapping',
    from: 'project',
    parameters: declared.filter((one) => !('aliases' in one)),
  };
  const resolve = (systems: readonly ConnectionFacts[]): ResolvedParameters =>
    resolveParameters({
      declared,
      layers: [...layers, ...projectLayers(around, systems), own],
      supplied: lastRunValues(state?.lastRun, { source: systems[0]?.timeZone }),
      saved: state?.variables,
    });
  const written = nodes.flatMap((node) => (node.kind === 'source' ? node.connection : []));
  const early = written.some((name) => name.includes('$')) ? resolve([]) : undefined;
  const read = new Set(written.map((name) => swapped(withValues(name, early), around)));
  const resolved = resolve(
    [...read].flatMap((name) => connections.find((one) => one.name === name) ?? []),
  );
  return conversions
    ? new Map([...resolved].map(([key, one]) => [key, withMonthFirst(one)]))
    : resolved;
}

/** Within quotes, PowerCenter spells a date as MM/DD/YYYY HH24:MI:SS. */
function withMonthFirst(parameter: ResolvedParameter): ResolvedParameter {
  const { name, type, value } = parameter;
  if (familyOf(type) !== 'date' || value === null || !name.startsWith('$$')) return parameter;
  return { ...parameter, inText: monthFirst(`${value} 00:00:00`) };
}

export function withSupplied(
  parameters: ResolvedParameters,
  supplied: Parameters,
): ResolvedParameters {
  const added = [...supplied].map(([key, one]): [string, ResolvedParameter] => [
    key,
    { ...one, origin: 'Rowloom', written: one.value, needs: new Set() },
  ]);
  return new Map([...parameters, ...added]);
}

/** A source with a cursor can also mention its watermark. */
export function parametersAt(
  node: MappingNode,
  parameters: ResolvedParameters,
  { state }: Surroundings,
): ResolvedParameters {
  const cursor = node.kind === 'source' ? cursorOf(node) : undefined;
  return cursor
    ? withSupplied(parameters, watermarkValues(cursor, state?.windows?.[node.name]))
    : parameters;
}

/**
 * In a portable filter, the last run's time is that of the connection's zone, unless the filter's times
 * have a zone of their own. Undefined if it reads both kinds.
 */
export function parametersInFilter(
  filter: string,
  columns: readonly TableColumn[],
  parameters: ResolvedParameters,
  { timeZone, lastRun }: { timeZone?: string; lastRun?: string },
): ResolvedParameters | undefined {
  const text = withFragments(filter, parameters);
  if (timeZone === undefined || !/\$LastRun/i.test(text)) return parameters;
  const read = portNamesIn(text);
  const zonings = new Set(
    columns
      .filter(({ name }) => read.has(foldName(name)))
      .map(({ type }) => typeOf(type))
      .flatMap((type) =>
        familyOf(type) === 'date' ? type.kind === 'timestamp' && type.zoned : [],
      ),
  );
  if (zonings.has(true)) return zonings.size === 1 ? parameters : undefined;
  return withSupplied(parameters, lastRunValues(lastRun, { shown: timeZone, source: timeZone }));
}
