import { sameName } from '@rowloom/expression';
import { BIGINT, type DataType, present, STRING, TIMESTAMP } from '@rowloom/values';
import type { Analysis } from '../analysis/resolved.ts';
import { cursorOf } from '../incremental/load-setting.ts';
import { stateItemsOf, stateName } from '../incremental/saved-state.ts';
import { sequenceStateName } from '../nodes/sequence.ts';
import { LAST_RUN_NAMES } from '../parameters/supplied.ts';
import type { StateChange } from '../reports/run.ts';
import { incrementalSourcesOf } from '../tasks/load.ts';

export const LAST_RUN = LAST_RUN_NAMES[0];

/** Something that is saved from run to run. */
export interface TestState {
  readonly kind: StateChange['kind'] | 'sequence';
  /** What a test calls it. */
  readonly label: string;
  /** Its name in the state table. */
  readonly name: string;
  readonly type: DataType;
}

/** @param owner the mapping, or the task if that has settings of its own */
export function testStateOf(
  analysis: Analysis,
  mapping: string,
  owner: string = mapping,
): TestState[] {
  const typeOf = (label: string, [source]: readonly string[] = []): DataType => {
    const node = incrementalSourcesOf(analysis).find(({ name }) => name === source);
    if (!node) return analysis.parameters.get(label.toUpperCase())?.type ?? STRING;
    const { type } = present(cursorOf(node));
    return type.kind === 'decimal' ? { ...type, floating: true } : type;
  };
  const saved = stateItemsOf(analysis, owner).flatMap(({ kind, label, name, sources }) =>
    kind === 'refresh' ? [] : { kind, label, name, type: typeOf(label, sources) },
  );
  const sequences = [...analysis.nodes.values()].flatMap(({ bound }) =>
    bound.kind === 'sequence'
      ? {
          kind: bound.kind,
          label: bound.name,
          name: sequenceStateName(mapping, bound),
          type: BIGINT,
        }
      : [],
  );
  const name = stateName('refresh', owner);
  return [...saved, ...sequences, { kind: 'refresh', label: LAST_RUN, name, type: TIMESTAMP }];
}

export function findTestState(all: readonly TestState[], label: string): TestState | undefined {
  return all.find((one) => sameName(one.label, label));
}

/** Of what a run saves, only these depend on the rows alone. */
export function isComparable({ kind }: TestState): boolean {
  return kind === 'watermark' || kind === 'variable';
}
