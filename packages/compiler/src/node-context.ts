import { converted, type Typed } from '@rowloom/expression';
import {
  defaultField,
  groupKey,
  isLinkedOutput,
  MAIN_GROUP,
  type ReadWindow,
  type ResolvedNode,
  type TableShape,
} from '@rowloom/mapping';
import { type Scalar, sql } from '@rowloom/sql';
import { type DataType, present, STRING } from '@rowloom/values';
import type { Flow, Value } from './flow.ts';
import type { Assigned } from './lowering/assign.ts';
import { lower, type Surroundings } from './lowering/lower.ts';
import { Scope } from './lowering/scope.ts';
import type { OperatorGraph } from './operator-graph.ts';
import { callLookup } from './reading/lookup-call.ts';
import type { StageDraft } from './stage-draft.ts';
import type { Stream } from './stream.ts';
import { lowerSetter } from './variables/setters.ts';

export interface NodeCompiler<Node> {
  /** Returns a flow for each output group, from one for each input group. */
  compile(node: Node, context: NodeContext, inputs: readonly Flow[]): readonly (Flow | undefined)[];
  /** For a generator: the values of the ports that are linked into a stream, for each of its rows. */
  draw?(
    node: Node,
    ports: readonly string[],
    scope: Scope,
    draft: StageDraft,
  ): ReadonlyMap<string, Value>;
}

/** What the compiler of a node kind works with. */
export class NodeContext {
  readonly draft: StageDraft;
  readonly graph: OperatorGraph;
  readonly resolved: ResolvedNode;
  /** The flag of the rows that arrive. */
  flag: Scalar | undefined;
  readonly #tapped: ReadonlySet<string>;

  constructor(draft: StageDraft, resolved: ResolvedNode, tapped: ReadonlySet<string>) {
    this.draft = draft;
    this.graph = draft.graph;
    this.resolved = resolved;
    this.#tapped = tapped;
  }

  get name(): string {
    return this.resolved.node.name;
  }

  /** The node's table or query, as its database describes it. */
  get shape(): TableShape {
    return present(this.draft.catalogue.get(this.name), `the table of ${this.name}`);
  }

  /** What an incremental source is to read. */
  get window(): ReadWindow | undefined {
    const { windows = {} } = this.draft.analysis.state;
    return Object.hasOwn(windows, this.name) ? windows[this.name] : undefined;
  }

  /** @param rowError that of the arriving row, which running functions then pass over */
  scope(stream: Stream, port?: string, rowError?: Scalar): Scope {
    return new Scope(stream, this.draft, { node: this.name, port }, rowError);
  }

  /** The context of another node, whose table this one reads. */
  of(node: string): NodeContext {
    return new NodeContext(this.draft, present(this.draft.analysis.nodes.get(node)), this.#tapped);
  }

  /** @param known the parts that are computed already, to which shared ones are added */
  lower(
    expression: Typed,
    ports: Surroundings['ports'],
    scope: Scope,
    known: Map<Typed, Value> = new Map(),
  ): Value {
    const lookUp: Surroundings['lookUp'] = (call, args) =>
      callLookup(call, args, scope, this.of(call.node));
    const set: Surroundings['set'] = (call, args) =>
      lowerSetter(call, args, scope, this.flag, this.draft);
    return lower(expression, { ports, known, lookUp, set }, scope);
  }

  /** Lowers the expression of a field over the ports of a flow. */
  expression(field: string, flow: Flow, port: string = field): Value {
    const typed = present(this.resolved.expressions.get(field), field);
    return this.lower(typed, flow.ports, this.scope(flow.stream, port, flow.error));
  }

  /** The default value of a port, in the port's type, if it has one. */
  defaultOf(port: string, type: DataType, scope: Scope): Value | undefined {
    const typed = this.resolved.expressions.get(defaultField(port));
    return typed && this.lower(converted(typed, type), new Map(), scope);
  }

  /** Has the run count the rows in which a port's text was cut to fit. */
  counted({ isCut, ...value }: Assigned, port: string, stream: Stream): Value {
    if (isCut) this.draft.cuts.push({ stream, place: `${this.name}.${port}`, isCut });
    return value;
  }

  isLinked(port: string, group: string = MAIN_GROUP): boolean {
    return isLinkedOutput(this.draft.analysis, { node: this.name, group, port });
  }

  /** Whether anything, a preview included, looks at the rows of an output group. */
  isWanted(group: string): boolean {
    const ports = this.resolved.outputs.find((output) => output.name === group)?.ports ?? [];
    return (
      this.#tapped.has(groupKey({ node: this.name, group })) ||
      ports.some(({ name }) => this.isLinked(name, group))
    );
  }

  /** The same error, as a column. */
  errorColumn(stream: Stream, error: Scalar | undefined): Scalar | undefined {
    return error && stream.define('error', STRING, error);
  }

  /** The rows that have no error, for a node that makes new rows of them. The bad ones are noted. */
  goodRows(flow: Flow): Flow {
    const error = this.errorColumn(flow.stream, flow.error);
    if (!error) return flow;
    const rows = flow.stream.relation();
    this.draft.divertBadRows(rows, flow.stream.identity, error);
    return {
      ...flow,
      stream: flow.stream.subset(this.graph.filter(rows, sql.isNull(error))),
      error: undefined,
    };
  }

  /** Splits a stream into one for each condition. Bad rows go to none of them, and are noted. */
  split(
    stream: Stream,
    conditions: readonly Scalar[],
    rowError: Scalar | undefined,
  ): { streams: Stream[]; kept: string } {
    const error = this.errorColumn(stream, rowError);
    const wanted = sql.or(error ? [...conditions, sql.notNull(error)] : conditions);
    const kept = this.graph.filter(stream.relation(), wanted);
    if (error) this.draft.divertBadRows(kept, stream.identity, error);
    const streams = conditions.map((condition) => {
      if (!error && conditions.length === 1) return stream.subset(kept);
      return stream.subset(
        this.graph.filter(kept, sql.and(error ? [condition, sql.isNull(error)] : [condition])),
      );
    });
    return { streams, kept };
  }
}
