import {
  generatedKeyPort,
  MAIN_GROUP,
  type NormalizerNode,
  occurrencePort,
  outputPorts,
} from '@rowloom/mapping';
import { type Scalar, sql } from '@rowloom/sql';
import { BIGINT, INTEGER, present } from '@rowloom/values';
import { errorOf, firstError, type Value } from '../flow.ts';
import { convert } from '../lowering/convert.ts';
import { widest } from '../lowering/from-text.ts';
import type { NodeCompiler } from '../node-context.ts';
import { ref } from '../operator-graph.ts';
import { spread } from '../ordinals.ts';
import { newStream } from '../origins.ts';
import { drawValues } from './sequence.ts';

export const normalizer: NodeCompiler<NormalizerNode> = {
  compile(node, context, inputs) {
    const { graph, draft } = context;
    const input = present(inputs[0]);
    const outputs = outputPorts(draft.analysis, { node: node.name, group: MAIN_GROUP });
    const fields = node.fields.map(({ name, occurrences }) => {
      const type = present(outputs.find((port) => port.name === name)?.type);
      const values = occurrences.map((port) => {
        const scope = context.scope(input.stream, port);
        return scope.bind(convert(present(input.ports.get(port)), type, scope));
      });
      const list = sql.call('list', ...values.map(({ scalar }) => sql.cast(scalar, widest(type))));
      return { name, values, column: graph.define(name, type, list) };
    });
    const error = firstError([input.error, ...fields.map(({ values }) => errorOf(values))]);
    const { stream, flag } = context.goodRows({ ...input, error });

    const ports = new Map<string, Value>(input.ports);
    const keyPort = generatedKeyPort(present(fields[0]).name);
    ports.set(
      keyPort,
      drawValues(
        {
          node: node.name,
          port: keyPort,
          start: node.start ?? 1,
          increment: 1,
          persistent: !node.reset,
        },
        draft,
        stream,
      ),
    );
    const most = Math.max(...fields.map(({ values }) => values.length));
    const { start } = spread(graph, stream, { value: sql.bigint(most) });
    const numbers = Array.from({ length: most }, (_, at): Scalar => sql.integer(at + 1));
    const place = graph.define('place', INTEGER, sql.call('list', ...numbers));
    const ordinal = graph.define('row', BIGINT, sql.plus(start, ref(place)));
    const rows = graph.project(
      graph.unnest(stream.relation(), [place, ...fields.map(({ column }) => column)]),
      [ordinal],
    );
    const own = newStream(draft, { rows, ordinal, isSpread: true, parents: [stream.identity] });
    for (const { name, values, column } of fields) {
      const occurs = sql.binary(ref(place), '<=', sql.integer(values.length));
      const occurrence = own.define(
        'occurrence',
        INTEGER,
        values.length < most ? sql.when(occurs, ref(place), sql.integer(0)) : ref(place),
      );
      ports.set(name, { scalar: ref(column), type: column.type });
      ports.set(occurrencePort(name), { scalar: occurrence, type: INTEGER });
    }
    return [
      {
        stream: own,
        flag,
        ports: new Map(outputs.map(({ name }) => [name, present(ports.get(name))])),
      },
    ];
  },
};
