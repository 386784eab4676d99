import { StringDecoder } from 'node:string_decoder';
import { type FileFormat, type FileOutput, hasHeader } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';

const REPLACEMENT = 0xfffd;
const REPERTOIRES = new Map<string, string>();

interface Codec {
  encode(text: string): Uint8Array;
  decode(bytes: Uint8Array): string;
}

/** Windows gives each of the 256 bytes of its Western code page a character, and iconv leaves out five. */
async function codecOf(encoding: string): Promise<Codec> {
  if (encoding === 'windows-1252') {
    const western = await import('@exodus/bytes/single-byte.js');
    return { encode: western.windows1252fromString, decode: western.windows1252toString };
  }
  const { default: iconv } = await import('iconv-lite');
  return {
    encode: (text) => iconv.encode(text, encoding),
    decode: (bytes) => iconv.decode(bytes, encoding),
  };
}

/** Recodes UTF-8 whose characters the encoding is known to have. */
export async function* encoded(
  utf8: AsyncIterable<Buffer>,
  { encoding = 'utf-8' }: FileFormat,
): AsyncGenerator<Buffer> {
  if (encoding === 'utf-8') return yield* utf8;
  const [{ encode }, decoder] = [await codecOf(encoding), new StringDecoder()];
  for await (const bytes of utf8) yield Buffer.from(encode(decoder.write(bytes)));
}

/** Without a byte-order mark. */
export async function decoded(bytes: Buffer, { encoding = 'utf-8' }: FileFormat): Promise<string> {
  return (await codecOf(encoding)).decode(bytes);
}

/** The characters beyond ASCII that come back from an encoding as they went in. */
async function codesOf(encoding: string): Promise<number[]> {
  const { encode, decode } = await codecOf(encoding);
  if (encoding === 'windows-1252')
    return [...decode(Uint8Array.from({ length: 0x80 }, (_, at) => at + 0x80))]
      .map((character) => character.charCodeAt(0))
      .sort((a, b) => a - b);
  const codes = Array.from({ length: 0xffff - 0x7f }, (_, at) => at + 0x80).filter(
    (code) => (code < 0xd800 || code > 0xdfff) && code !== REPLACEMENT,
  );
  const sent = codes.map((code) => String.fromCharCode(code));
  const back = decode(encode(sent.join('\n'))).split('\n');
  return codes.filter((_, at) => back[at] === sent[at]);
}

async function repertoireOf(encoding: string): Promise<string> {
  const kept = new Set(await codesOf(encoding));
  const hex = (code: number): string => `\\x{${code.toString(16)}}`;
  const ranges = [...kept].map(
    (code) => (kept.has(code - 1) ? '' : `${hex(code)}-`) + (kept.has(code + 1) ? '' : hex(code)),
  );
  return `${hex(0)}-${hex(0x7f)}${ranges.join('')}`;
}

/** Adds what it takes to check values, and checks all else that is to be written. */
export async function withRepertoire(output: FileOutput): Promise<FileOutput> {
  const { encoding = 'utf-8', delimiter, quote, escape: escaper, nullText } = output.format;
  if (encoding.startsWith('utf')) return output;
  const repertoire = REPERTOIRES.get(encoding) ?? (await repertoireOf(encoding));
  REPERTOIRES.set(encoding, repertoire);
  const stranger = new RegExp(`[^${repertoire.replaceAll('\\x', '\\u')}]`, 'u');
  const names = hasHeader(output.format) ? output.fields.map(({ name }) => name) : [];
  const own = [
    delimiter,
    quote,
    escaper,
    nullText,
    ...names,
    ...output.fields.map(({ dateFormat }) => dateFormat),
  ];
  const unfit = own.find((text) => stranger.test(text ?? ''));
  if (unfit !== undefined)
    throw new RowloomError(
      'bad-file-target',
      `${unfit} has a character that ${encoding} does not have.`,
      { field: 'format' },
    );
  return { ...output, repertoire };
}
