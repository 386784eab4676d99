import { FIELD } from '@rowloom/compiler';
import {
  downstreamOf,
  filtersOf,
  type GroupRef,
  groupKey,
  kindOf,
  MAIN_GROUP,
  previewableGroups,
  type RowQuestion,
  type SourceNode,
  type Trace,
  tableLabel,
  upstreamOf,
} from '@rowloom/mapping';
import { sql } from '@rowloom/sql';
import { countOf, formatCount, present, RowloomError } from '@rowloom/values';
import { showValue } from '../bad-rows.ts';
import type { Computation, ComputeOptions } from '../computation.ts';
import type { LoadRequest } from '../prepared-load.ts';
import { changedCells } from '../preview/changed-cells.ts';
import { openTrial, type Trial, withComputation } from '../preview/trial.ts';
import { withReaders } from '../readers.ts';
import { unseenWrites } from '../unseen-writes.ts';
import { narrowingTo, takesCounted } from './narrow-read.ts';
import { MOST_RELATIVES, Relatives } from './relatives.ts';
import { sightingsOf } from './sightings.ts';
import { blockedAt, stepsOf, verdictOf } from './steps.ts';
import { type Clue, cluesOf, hasClues } from './wanted-row.ts';

export interface TraceRequest extends LoadRequest {
  readonly question: RowQuestion;
}

/** All that the sources behind a node lead to, and what that needs. */
function nodesAround({ analysis, shown, nodes }: Trial): Set<string> {
  const sources = [...shown].filter(
    (name) => kindOf(present(analysis.nodes.get(name)).node).role === 'origin',
  );
  const reached = sources.flatMap((node) => [node, ...downstreamOf(analysis, { node })]);
  return upstreamOf(
    analysis.nodes,
    reached.filter((name) => nodes.has(name)),
  );
}

class Tracer {
  readonly #trial: Trial;
  readonly #question: RowQuestion;
  readonly #group: GroupRef;
  readonly #nodes: ReadonlySet<string>;
  readonly clues: readonly Clue[];

  constructor(trial: Trial, question: RowQuestion, nodes: ReadonlySet<string>) {
    this.#trial = trial;
    this.#question = question;
    this.#group = { node: question.node, group: question.group ?? MAIN_GROUP };
    this.#nodes = nodes;
    const resolved = trial.analysis.nodes.get(question.node);
    if (!resolved || !previewableGroups(resolved).some(({ group }) => group === this.#group.group))
      throw new RowloomError(
        'unknown-node',
        `The mapping has no node ${groupKey(this.#group)} with rows.`,
      );
    this.clues = cluesOf(trial.analysis, this.#group, question);
    if (question.ordinal === undefined && this.clues.length === 0)
      throw new RowloomError(
        'no-key',
        `Nothing tells this row from the others of ${question.node}.`,
      );
  }

  /** Undefined if there is no such row. What a list shows may have been fitted to its target, and so miss in the source. */
  async find(): Promise<Trace | undefined> {
    const { sample, key } = this.#question;
    const adapt = narrowingTo(this.#trial, this.clues, this.#nodes);
    const narrowed = adapt && (await this.#follow({ adapt }));
    return narrowed ?? (adapt && key ? undefined : this.#follow({ sample }));
  }

  #follow(reading: Pick<ComputeOptions, 'adapt' | 'sample'>): Promise<Trace | undefined> {
    const [{ analysis }, nodes] = [this.#trial, this.#nodes];
    const groups = [...nodes].flatMap((name) =>
      previewableGroups(present(analysis.nodes.get(name))),
    );
    const options = { ...reading, nodes, taps: new Set(groups.map(groupKey)) };
    return withComputation(this.#trial, options, async (computation) => {
      const found = await this.#firstMatch(computation);
      if (!found) return undefined;
      const relatives = await Relatives.of(computation, found.origin, found.ordinal);
      const cells = await changedCells(this.#trial, computation, nodes, {
        isSample: reading.sample !== undefined,
        withDeletes: true,
      });
      const sightings = await sightingsOf(computation, relatives, cells);
      const steps = stepsOf(analysis, nodes, sightings);
      const isCut = computation.extracted.some(({ cut }) => cut);
      const notes = [
        found.count > 1 &&
          `${countOf(found.count, 'row')} of ${this.#group.node} match. This is the first.`,
        isCut && `This is within the sample of ${formatCount(reading.sample ?? 0)} rows.`,
        reading.adapt &&
          steps.some(({ node }) => takesCounted(analysis, present(analysis.nodes.get(node)))) &&
          'In a run, sequences and generated keys give it other values.',
        sightings.groups.some(({ count }) => count >= MOST_RELATIVES) &&
          `Only ${formatCount(MOST_RELATIVES)} of the rows that belong with it are followed.`,
        ...unseenWrites(analysis, new Set(steps.map(({ node }) => node))),
      ];
      return {
        verdict: verdictOf(steps, blockedAt(analysis, nodes, steps)),
        steps,
        notes: notes.filter((note) => typeof note === 'string'),
      };
    });
  }

  async #firstMatch(
    computation: Computation,
  ): Promise<{ origin: number; ordinal: string; count: number } | undefined> {
    const { ordinal, values } = this.#question;
    const tap = present(computation.stage.taps.find(({ key }) => key === groupKey(this.#group)));
    const isIt =
      ordinal === undefined ? sql.TRUE : sql.equal(sql.column(FIELD.row), sql.bigint(ordinal));
    const [[count, first] = []] = await computation.rows(tap.rows, {
      columns: [
        { value: sql.call('countRows') },
        { value: sql.call('min', sql.column(FIELD.row)) },
      ],
      where: sql.and([isIt, hasClues(tap, this.clues, values !== undefined)]),
    });
    return first ? { origin: tap.origin, ordinal: first, count: Number(count) } : undefined;
  }
}

/** Looks for the row in a source's table as a whole, to tell one that is left out from one that is not there. */
async function leftOut(
  trial: Trial,
  question: RowQuestion,
  source: SourceNode,
): Promise<Trace | undefined> {
  const filters = filtersOf(source).map(({ text }) => text);
  const isIncremental = trial.analysis.state.windows?.[source.name] !== undefined;
  const inner = source.joins?.filter(({ type }) => type === 'inner') ?? [];
  if (filters.length + inner.length === 0 && !isIncremental) return undefined;
  const joins = source.joins?.map((join) => ({ ...join, type: 'left' as const }));
  const bare = { ...source, joins, filter: undefined, load: undefined, uniqueKey: undefined };
  const request = {
    ...trial.request,
    mapping: { ...trial.request.mapping, nodes: [bare], links: [] },
    variant: undefined,
    full: undefined,
  };
  const whole = await openTrial(request, [source.name], trial.readers);
  const [step] = (await new Tracer(whole, question, new Set([source.name])).find())?.steps ?? [];
  if (!step) return undefined;
  const isEmpty = (port: string): boolean =>
    step.values.some((one) => one.port === port && one.value === null);
  const alone = inner.find(({ on }) =>
    on.some(({ left, right }) => isEmpty(left) || isEmpty(right)),
  );
  const causes = alone
    ? [`it has no partner in ${tableLabel(alone)}`]
    : [
        filters.length > 0 && 'its filter does not hold',
        isIncremental && 'it has not changed since the watermark',
      ];
  const summary = `It is in ${tableLabel(source)}, but is not read: ${causes.filter(Boolean).join(', or ')}.`;
  const conditions = alone || isIncremental ? [] : [{ text: filters.join(' AND '), holds: false }];
  const steps = [{ ...step, summary, conditions, groups: [], fate: 'dropped' } as const];
  const notes = (trial.saved?.shown(trial.analysis) ?? []).flatMap(({ remark }) => remark ?? []);
  return { verdict: verdictOf(steps), steps, notes };
}

/** Follows one row through a mapping, as the data is now. Takes no lock, and writes nothing. */
export function traceRow(request: TraceRequest): Promise<Trace> {
  const { question } = request;
  return withReaders(request, async (readers) => {
    const trial = await openTrial(request, [question.node], readers);
    const isKnown = trial.analysis.nodes.has(question.node);
    const tracer = new Tracer(trial, question, isKnown ? nodesAround(trial) : new Set());
    const { node } = present(trial.analysis.nodes.get(question.node));
    const isByKey = node.kind === 'source' && question.ordinal === undefined;
    const found =
      (await tracer.find()) ?? (isByKey ? await leftOut(trial, question, node) : undefined);
    if (found) return found;
    const clues = tracer.clues
      .slice(0, 4)
      .map(({ port, value }) => `${port} = ${showValue(value)}`);
    const verdict = question.key
      ? `${groupKey({ node: node.name, group: question.group ?? MAIN_GROUP })} has no row with ${clues.join(' and ')}.`
      : `This row no longer reaches ${node.name}. The data or the mapping has changed since.`;
    return { verdict, steps: [], notes: [] };
  });
}
