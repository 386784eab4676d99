import { Buffer, isUtf8 } from 'node:buffer';
import { EXPORT_LIMITS } from '@rowloom/mapping';
import { formatCount, present, RowloomError } from '@rowloom/values';
import iconv from 'iconv-lite';
import { SaxesParser } from 'saxes';
import { Element } from './element.ts';

export interface ExportFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** An editor may have saved an export in another encoding than the one that it still declares. */
function encodingOf(bytes: Buffer): string {
  const start = bytes.toString('latin1', 0, 200);
  if (/^(?:\xff\xfe|\xfe\xff)/.test(start)) return 'utf-16';
  return isUtf8(bytes) ? 'utf-8' : (/encoding\s*=\s*["']([^"']+)/.exec(start)?.[1] ?? 'utf-8');
}

function textOf({ bytes }: ExportFile, refuse: (why: string) => never): string {
  if (bytes.length > EXPORT_LIMITS.bytes)
    refuse(`is larger than ${EXPORT_LIMITS.bytes / 2 ** 20} MB. Export fewer objects at a time.`);
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const encoding = encodingOf(buffer);
  if (!iconv.encodingExists(encoding))
    refuse(`has the unknown encoding ${encoding}. Save it as UTF-8.`);
  const text = iconv.decode(buffer, encoding);
  if (/^utf-?8$/i.test(encoding) && !isUtf8(buffer)) {
    const line = text.slice(0, text.indexOf('\ufffd')).split('\n').length;
    refuse(
      `is damaged at line ${formatCount(line)}: it is not UTF-8 text, and declares no other encoding.`,
    );
  }
  return text.trim() === '' ? refuse('is empty.') : text;
}

/** The folders of an export. The parser loads no DTD, and knows no entity but XML's own five. */
export function readExport(file: ExportFile): Element[] {
  const refuse = (why: string): never => {
    throw new RowloomError('damaged-export', `${file.name} ${why}`, { file: file.name });
  };
  const text = textOf(file, refuse);
  const blankLines = (/^\s*/.exec(text)?.[0] ?? '').split('\n').length - 1;
  const parser = new SaxesParser();
  const damaged = (cause: string): never =>
    refuse(`is damaged at line ${formatCount(parser.line + blankLines)}: ${cause}`);
  const open = [new Element('')];
  let count = 0;
  parser.on('error', ({ message }) =>
    damaged(message.replace(/^\d+:\d+: /, '').replace(/\.?$/, '.')),
  );
  parser.on('opentag', ({ name, attributes }) => {
    if (open.length > EXPORT_LIMITS.depth)
      damaged(`it is nested more than ${EXPORT_LIMITS.depth} levels deep.`);
    if (++count > EXPORT_LIMITS.elements)
      refuse(
        `has more than ${formatCount(EXPORT_LIMITS.elements)} elements. Export fewer objects at a time.`,
      );
    if (count === 1 && name !== 'POWERMART')
      refuse(
        `is not an export of PowerCenter: it starts with <${name}>, and not with <POWERMART>.`,
      );
    const parent = present(open.at(-1));
    // Old repositories had versions of a folder, which hold what the folder itself does now.
    if (name === 'FOLDERVERSION') return void open.push(parent);
    const element = new Element(name, attributes, parent);
    parent.children.push(element);
    open.push(element);
  });
  parser.on('closetag', () => open.pop());
  parser.write(text.trimStart()).close();
  return open.flatMap((document) => document.within('FOLDER'));
}
