const HEAD = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = 'http://schemas.openxmlformats.org';
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const TYPES = 'application/vnd.openxmlformats-officedocument.spreadsheetml';
/** Lower numbers are those of Excel's own formats. */
const FIRST_FORMAT_ID = 164;

export const SHEET_PART = 'xl/worksheets/sheet1.xml';

function list(tag: string, items: readonly string[]): string {
  return items.length > 0 ? `<${tag} count="${items.length}">${items.join('')}</${tag}>` : '';
}

function relations(targets: Readonly<Record<string, string>>): string {
  const items = Object.entries(targets).map(
    ([type, target], at) =>
      `<Relationship Id="rId${at + 1}" Type="${RELATIONS}/${type}" Target="${target}"/>`,
  );
  return `${HEAD}<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${items.join('')}</Relationships>`;
}

/** In the order of `STYLE`. With `quotePrefix`, text stays text even when someone edits its cell. */
function styles(formats: readonly string[]): string {
  const style = (format: number, font: number, rest: string): string =>
    `<xf numFmtId="${format}" fontId="${font}" fillId="0" borderId="0"${rest}/>`;
  const font = '<sz val="11"/><name val="Calibri"/></font>';
  return [
    `${HEAD}<styleSheet ${MAIN}>`,
    list(
      'numFmts',
      formats.map(
        (code, at) => `<numFmt numFmtId="${FIRST_FORMAT_ID + at}" formatCode="${code}"/>`,
      ),
    ),
    list('fonts', [`<font>${font}`, `<font><b/>${font}`]),
    list(
      'fills',
      ['none', 'gray125'].map((fill) => `<fill><patternFill patternType="${fill}"/></fill>`),
    ),
    list('borders', ['<border><left/><right/><top/><bottom/><diagonal/></border>']),
    list('cellStyleXfs', [style(0, 0, '')]),
    list('cellXfs', [
      style(0, 0, ' xfId="0"'),
      style(0, 0, ' xfId="0" quotePrefix="1"'),
      style(0, 1, ' xfId="0" quotePrefix="1" applyFont="1"'),
      ...formats.map((_, at) => style(FIRST_FORMAT_ID + at, 0, ' xfId="0" applyNumberFormat="1"')),
    ]),
    list('cellStyles', ['<cellStyle name="Normal" xfId="0" builtinId="0"/>']),
    '</styleSheet>',
  ].join('');
}

/** All of a workbook but its one sheet, by the names of the parts. */
export function workbookParts(sheet: string, formats: readonly string[]): Record<string, string> {
  const name = sheet.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  const overrides = Object.entries({
    'xl/workbook.xml': 'sheet.main',
    'xl/styles.xml': 'styles',
    [SHEET_PART]: 'worksheet',
  }).map(([part, type]) => `<Override PartName="/${part}" ContentType="${TYPES}.${type}+xml"/>`);
  return {
    '[Content_Types].xml': [
      `${HEAD}<Types xmlns="${SCHEMAS}/package/2006/content-types">`,
      '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
      `<Default Extension="xml" ContentType="application/xml"/>${overrides.join('')}</Types>`,
    ].join(''),
    '_rels/.rels': relations({ officeDocument: 'xl/workbook.xml' }),
    'xl/workbook.xml': `${HEAD}<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets><sheet name="${name}" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relations({
      worksheet: 'worksheets/sheet1.xml',
      styles: 'styles.xml',
    }),
    'xl/styles.xml': styles(formats),
  };
}

export function sheetStart(
  lastCell: string,
  widths: readonly number[],
  hasHeader: boolean,
): string {
  const frozen = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>';
  const columns = widths.map(
    (width, at) => `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1"/>`,
  );
  return [
    `${HEAD}<worksheet ${MAIN}><dimension ref="A1:${lastCell}"/>`,
    `<sheetViews><sheetView workbookViewId="0">${hasHeader ? frozen : ''}</sheetView></sheetViews>`,
    `<cols>${columns.join('')}</cols><sheetData>`,
  ].join('');
}

export const SHEET_END = '</sheetData></worksheet>';
