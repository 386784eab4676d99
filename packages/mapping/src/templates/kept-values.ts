import type { TableColumn } from '../nodes/table-settings.ts';

/** The values that a database's own type stores as they are. */
interface KeptValues {
  /** A condition that is true of any other. */
  readonly breaks: string;
  /** The value as text. */
  readonly shown: string;
  readonly form: string;
}

type NamedPort = Pick<TableColumn, 'name' | 'type'>;

/**
 * A value that the target respells would differ from its stored copy in every run. Returns the
 * first two arguments of an IIF that refuses it, if it is known which values those are.
 */
export function respellingRefusal(
  native: string,
  port: NamedPort,
  raise: 'ERROR' | 'ABORT' = 'ERROR',
): string | undefined {
  const kept = keptBy(native, port);
  return kept && `${kept.breaks}, ${raise}(${kept.shown} || ' must be ${kept.form}')`;
}

function keptBy(native: string, { name, type }: NamedPort): KeptValues | undefined {
  const ofText = (breaks: string, form: string): KeptValues => ({ breaks, form, shown: name });
  const ofTime = (breaks: string, form: string): KeptValues | undefined =>
    /^(?:timestamp|date)/.test(type)
      ? { breaks, form, shown: `TO_CHAR(${name}, 'YYYY-MM-DD HH24:MI:SS.US')` }
      : undefined;
  const micros = `GET_DATE_PART(${name}, 'US')`;
  switch (native) {
    case 'uuid':
      return ofText(
        `IS_DISTINCT(${name}, LOWER(${name})) OR LENGTH(${name}) != 36`,
        'a uuid in lower case, with hyphens',
      );
    case 'time':
    case 'time without time zone':
      return ofText(
        String.raw`REG_MATCH(${name}, '\d\d:\d\d:\d\d(\.\d*[1-9])?') = FALSE`,
        'a time such as 09:30:00',
      );
    case 'datetime':
      return ofTime(
        `IN(MOD(${micros}, 10000), 0, 3000, 7000) = FALSE`,
        'in the steps of a datetime: .000, .003, .007',
      );
    case 'smalldatetime':
      return ofTime(`GET_DATE_PART(${name}, 'SS') + ${micros} != 0`, 'a whole minute');
    default:
      return undefined;
  }
}
