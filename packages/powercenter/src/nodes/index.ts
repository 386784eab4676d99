import { nodeSchema } from '@rowloom/mapping';
import type { Conversion } from '../conversion.ts';
import { type Converted, has, type Instance } from '../instance.ts';
import { joiner, union } from './combining.ts';
import { aggregator, expression, rank } from './computing.ts';
import { lookupProcedure } from './lookup.ts';
import { mapplet, mappletInput, mappletOutput } from './mapplet.ts';
import { normalizer } from './normalizer.ts';
import { storedProcedure } from './procedure.ts';
import { sequence } from './sequence.ts';
import { sourceQualifier } from './source.ts';
import { filter, router, sorter, updateStrategy } from './steering.ts';
import { targetDefinition } from './target.ts';
import { markedNode, missingDefinition, Unsupported, unknownType } from './unsupported.ts';

const CONVERTERS = new Map<string, (instance: Instance, conversion: Conversion) => Converted>([
  ['Source Qualifier', sourceQualifier],
  ['Target Definition', targetDefinition],
  ['Lookup Procedure', lookupProcedure],
  ['Expression', expression],
  ['Aggregator', aggregator],
  ['Rank', rank],
  ['Filter', filter],
  ['Router', router],
  ['Sorter', sorter],
  ['Update Strategy', updateStrategy],
  ['Joiner', joiner],
  ['Union Transformation', union],
  ['Normalizer', normalizer],
  ['Sequence', sequence],
  ['Stored Procedure', storedProcedure],
  ['Mapplet', mapplet],
  ['Input Transformation', mappletInput],
  ['Output Transformation', mappletOutput],
]);

function converted(instance: Instance, conversion: Conversion): Converted {
  if (!instance.definition) throw missingDefinition(instance);
  if (instance.hasPartitionSettings)
    throw new Unsupported(
      'A setting for each partition',
      'Use one node that takes the rows of all the partitions.',
    );
  const result = CONVERTERS.get(instance.type)?.(instance, conversion);
  if (!result) throw unknownType(instance.type);
  const [issue] = result.nodes.flatMap((node) => nodeSchema.safeParse(node).error?.issues ?? []);
  if (issue) throw new Unsupported(`Its setting ${issue.path.join('.')}`, `${issue.message}.`);
  return result;
}

/** What is called needs no links. Nor does an Input or an Output, which a mapping may link. */
function isIdle({ isWired, type, ports, element }: Instance, { instances }: Conversion): boolean {
  if (isWired || !CONVERTERS.has(type) || ports.length === 0) return false;
  const call = `:SEQ.${element.name}.`.toUpperCase();
  return !(
    /^(?:Stored Procedure|\w+put Transformation)$/.test(type) ||
    ports.some((port) => has(port, 'RETURN')) ||
    instances
      .flatMap((one) => one.ports)
      .some((port) => port.get('EXPRESSION').toUpperCase().includes(call))
  );
}

export function convertInstance(instance: Instance, conversion: Conversion): Converted {
  // Its qualifier stands for it.
  if (instance.type === 'Source Definition') return { nodes: [], output: () => undefined };
  if (isIdle(instance, conversion)) {
    const code = instance.ports.flatMap((port) =>
      [port.name, ''].includes(port.get('EXPRESSION'))
        ? []
        : `${port.name} = ${port.get('EXPRESSION')};`,
    );
    const detail = [
      `${instance.type} ${instance.name}.`,
      instance.settings.get('Lookup table name') ?? [],
      code,
    ]
      .flat()
      .join(' ');
    conversion.check(
      { name: '' },
      'A transformation without links never ran, and is left out.',
      detail,
    );
    return { nodes: [] };
  }
  try {
    return converted(instance, conversion);
  } catch (error) {
    if (error instanceof Unsupported) return markedNode(instance, error, conversion);
    throw error;
  }
}
