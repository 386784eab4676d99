// Writes small exports in PowerCenter's format.

export function tag(name, attributes = {}, ...children) {
  const escaped = (text) => String(text).replace(/[&<>"\n]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const written = Object.entries(attributes).map(([key, value]) => ` ${key} ="${escaped(value)}"`);
  return `<${name}${written.join('')}>${children.flat(9).join('\n')}</${name}>`;
}

export function exportOf(folders) {
  const all = Object.entries(folders).map(([NAME, parts]) => tag('FOLDER', { NAME }, parts));
  return `<?xml version="1.0" encoding="Windows-1252"?>\n<!DOCTYPE POWERMART SYSTEM "powrmart.dtd">\n${tag('POWERMART', {}, tag('REPOSITORY', {}, all))}`;
}

export const settings = (all, name = 'TABLEATTRIBUTE') =>
  Object.entries(all).map(([NAME, VALUE]) => tag(name, { NAME, VALUE }));

/** Such as `NAME string 10`. */
export function field(name, text, more = {}) {
  const [NAME, DATATYPE, PRECISION = 10, SCALE = 0] = text.split(' ');
  return tag(name, { NAME, DATATYPE, PRECISION, SCALE, ...more });
}

export const port = (text, PORTTYPE = 'INPUT/OUTPUT', more = {}) =>
  field('TRANSFORMFIELD', text, { PORTTYPE, ...more });
export const output = (text, EXPRESSION) => port(text, 'OUTPUT', { EXPRESSION });

export function instance(NAME, type, more = {}, ...children) {
  const TYPE =
    { 'Source Definition': 'SOURCE', 'Target Definition': 'TARGET', Mapplet: 'MAPPLET' }[type] ??
    'TRANSFORMATION';
  return tag(
    'INSTANCE',
    { NAME, TRANSFORMATION_NAME: NAME, TRANSFORMATION_TYPE: type, TYPE, ...more },
    children,
  );
}

export const node = (NAME, TYPE, ...parts) => [
  tag('TRANSFORMATION', { NAME, TYPE }, parts),
  instance(NAME, TYPE),
];

/** Each of the ports is `name` or `from>to`. */
export function wire(FROMINSTANCE, TOINSTANCE, ports) {
  return ports.split(' ').map((pair) => {
    const [FROMFIELD, TOFIELD = FROMFIELD] = pair.split('>');
    return tag('CONNECTOR', { FROMINSTANCE, FROMFIELD, TOINSTANCE, TOFIELD });
  });
}

const CSV = { DELIMITED: 'YES', DELIMITERS: ',', CODEPAGE: 'UTF-8', QUOTE_CHARACTER: 'NONE' };

export const fileSource = (NAME, fields) =>
  tag(
    'SOURCE',
    { NAME, DATABASETYPE: 'Flat File' },
    tag('FLATFILE', { ...CSV, SKIPROWS: 1 }),
    fields.map((one) => field('SOURCEFIELD', one)),
  );

export const fileTarget = (NAME, fields, format = CSV) =>
  tag(
    'TARGET',
    { NAME, DATABASETYPE: 'Flat File' },
    tag('FLATFILE', format),
    fields.map((one) => field('TARGETFIELD', one)),
  );

/** A source's instance, and its qualifier `SQ`. */
export function reading(name, ports, ...parts) {
  const names = ports.map((one) => one.split(' ')[0]).join(' ');
  return [
    instance(name, 'Source Definition'),
    node(
      'SQ',
      'Source Qualifier',
      ports.map((one) => port(one)),
      parts,
    ),
    wire(name, 'SQ', names),
  ];
}
