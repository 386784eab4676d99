import type { Typed } from '@rowloom/expression';
import type { Analysis, TableShape } from '@rowloom/mapping';
import { type Scalar, sql } from '@rowloom/sql';
import { present, STRING } from '@rowloom/values';
import { FIELD, identityFields } from './change-set/fields.ts';
import type { InstanceDraft } from './change-set/instance.ts';
import type { Cut } from './cuts.ts';
import type { ErrorSite } from './error-sites.ts';
import type { Generator } from './nodes/sequence.ts';
import { OperatorGraph } from './operator-graph.ts';
import type { BadRows, Count, Measure, Origin, Read, Relation } from './plan.ts';
import type { LookupTable } from './reading/lookup-table.ts';
import type { Constants } from './reading/pushdown.ts';
import type { RowIdentity } from './stream.ts';
import type { Setting } from './variables/setters.ts';

/** The table or query of each node that has one, by node. */
export type Catalogue = ReadonlyMap<string, TableShape>;

export interface Draw {
  readonly generator: Generator;
  readonly consumer: string;
  readonly rows: Relation;
}

/** All that the nodes of a stage add up to. */
export class StageDraft {
  readonly graph = new OperatorGraph();
  readonly reads: Read[] = [];
  readonly origins: Origin[] = [];
  readonly instances: InstanceDraft[] = [];
  readonly badRows: BadRows[] = [];
  readonly counts = new Map<string, Count>();
  readonly draws: Draw[] = [];
  readonly measures: Measure[] = [];
  readonly cuts: Cut[] = [];
  readonly settings = new Map<Typed, Setting>();
  readonly errorSites: ErrorSite[] = [];
  /** The tables that `:LKP` and LOOKUP have opened. */
  readonly calledTables = new Map<string, LookupTable>();
  /** A number for each call of a random function, so that two calls differ. */
  readonly salts = new Map<Typed, number>();
  readonly calls = new Map<string, string>();
  readonly analysis: Analysis;
  readonly catalogue: Catalogue;
  readonly constants: Constants;
  /** The nodes that lead to a target. */
  readonly live: ReadonlySet<string>;
  readonly #countedAs = new Map<Relation, Relation>();

  constructor(
    analysis: Analysis,
    catalogue: Catalogue,
    live: ReadonlySet<string>,
    constants: Constants = new Map(),
  ) {
    this.constants = constants;
    this.analysis = analysis;
    this.catalogue = catalogue;
    this.live = live;
  }

  get conversions(): Analysis['conversions'] {
    return this.analysis.conversions;
  }

  /** The reads from which the rows of an origin are made. */
  readsBehind(origin: number): Read[] {
    const all = new Set([origin]);
    for (const one of all)
      for (const parent of present(this.origins[one]).parents) all.add(parent.origin);
    const ids = new Set([...all].map((one) => this.origins[one]?.rows));
    return this.reads.filter(({ id }) => ids.has(id));
  }

  changeReads(origin: number, changed: Partial<Read>): void {
    for (const read of this.readsBehind(origin))
      this.reads[this.reads.indexOf(read)] = { ...read, ...changed };
  }

  /** Notes that a later relation has as many rows, so that the earlier one need not be kept to be counted. */
  countAs(earlier: Relation, later: Relation): void {
    if (!this.reads.some(({ id }) => id === earlier)) this.#countedAs.set(earlier, later);
  }

  finalCounts(): Count[] {
    const latest = (rows: Relation): Relation => {
      const later = this.#countedAs.get(rows);
      return later ? latest(later) : rows;
    };
    return [...this.counts.values()].map((count) => ({ ...count, rows: latest(count.rows) }));
  }

  /** Notes that the rows with an error leave the mapping at the node being compiled. */
  divertBadRows(rows: Relation, identity: RowIdentity, error: Scalar): void {
    const bad = this.graph.filter(rows, sql.notNull(error));
    const fields = [...identityFields(identity), { name: FIELD.error, type: STRING, value: error }];
    const { node } = this.graph;
    const read = this.reads.find(({ id }) => id === this.origins[identity.origin]?.rows);
    const ofRead = read?.node === node ? read.role : undefined;
    const owner = this.analysis.nodes.get(node)?.node;
    const areFatal = ofRead === 'lookup' || (owner?.kind === 'source' && owner.strict);
    this.badRows.push({ nodes: [node], rows: this.graph.project(bad, fields), ofRead, areFatal });
  }
}
