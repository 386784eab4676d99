import type { Conversion } from '../conversion.ts';
import type { Converted, Instance } from '../instance.ts';
import { connectionIn } from '../session.ts';
import { Unsupported } from './unsupported.ts';

export function storedProcedure(instance: Instance, conversion: Conversion): Converted {
  const { settings } = instance;
  const [, time] = /(pre|post)[ -]load/i.exec(settings.get('Stored Procedure Type') ?? '') ?? [];
  if (time === undefined)
    throw new Unsupported(
      'A procedure that is called for each row',
      'Use a Lookup with a query, or call it once with a Stored Procedure.',
    );
  const call = settings.get('Call Text') ?? settings.get('Stored Procedure Name') ?? '';
  const [, schema, procedure = '', given] =
    /^(?:([^(]+)\.)?([^(\s;]*)\s*(?:\((.*)\))?/s.exec(call) ?? [];
  const connection = conversion.connection(
    connectionIn(instance.extension) ?? {
      name: settings.get('Connection Information') ?? '$Target',
    },
  );
  if (given?.trim())
    conversion.check(instance, 'Its arguments are now SQL, in which text needs quotes.', given);
  return {
    nodes: [
      {
        kind: 'procedure',
        ...instance.header,
        connection,
        schema,
        procedure,
        arguments: given?.trim() || undefined,
        when: time.toLowerCase() === 'pre' ? 'before' : 'after',
        order: Number(settings.get('Execution Order')) || undefined,
      },
    ],
  };
}
