import { posix } from 'node:path';
import { FILE_LIMITS } from '@rowloom/mapping';
import { messageOf, RowloomError } from '@rowloom/values';
import type { Entry, ZipFile } from 'yauzl';
import { badFile, checkUnpacked, type InputFile, megabytes } from './table.ts';

type Attributes = Readonly<Record<string, string | undefined>>;

/** Hears of the elements of a part, by their names without a prefix. */
export interface Listener {
  open?(name: string, attributes: Attributes): void;
  /** @param text what came since the last tag */
  close?(name: string, text: string): void;
}

/** The number formats that every workbook has, as far as they show a date or a time. */
function builtInFormat(id: number): string {
  if ([18, 19, 20, 21, 45, 47].includes(id)) return 'h:mm';
  if (id === 46) return '[h]:mm';
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? 'y-m-d' : '';
}

/** Excel writes a character that XML cannot hold as `_x000D_`. */
export function unescaped(text: string): string {
  return text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number(`0x${code}`)));
}

/** The parts of an xlsx file, and what its sheets share. */
export class Workbook {
  readonly sheets: { readonly name: string; readonly part: string; readonly isHidden: boolean }[] =
    [];
  readonly texts: string[] = [];
  /** The number format of each style. */
  readonly formats: string[] = [];
  startsIn1904 = false;
  readonly #file: InputFile;
  readonly #zip: ZipFile;
  readonly #parts = new Map<string, Entry>();

  private constructor(file: InputFile, zip: ZipFile) {
    this.#file = file;
    this.#zip = zip;
  }

  static async open(file: InputFile): Promise<Workbook> {
    try {
      const { openPromise } = await import('yauzl');
      const zip = await openPromise(file.path, { autoClose: false });
      file.closers.push(() => zip.close());
      const workbook = new Workbook(file, zip);
      await workbook.#readShared();
      return workbook;
    } catch (error) {
      throw explained(file, error);
    }
  }

  /** Yields after each piece of the part. */
  async *listen(part: string, listener: Listener): AsyncGenerator<void> {
    try {
      const entry = this.#parts.get(part);
      if (!entry) throw new Error(`it has no ${part}`);
      const { SaxesParser } = await import('saxes');
      const parser = new SaxesParser();
      const local = (name: string): string => name.slice(name.indexOf(':') + 1);
      let [text, sinceTag] = ['', 0];
      const gather = (more: string): void => {
        text += more;
      };
      parser.on('text', gather);
      parser.on('cdata', gather);
      parser.on('opentag', ({ name, attributes }) => {
        [text, sinceTag] = ['', 0];
        listener.open?.(local(name), attributes);
      });
      parser.on('closetag', ({ name }) => listener.close?.(local(name), text));
      for await (const chunk of (await this.#zip.openReadStreamPromise(entry)).setEncoding(
        'utf8',
      )) {
        sinceTag += chunk.length;
        if (sinceTag > FILE_LIMITS.lineCharacters)
          throw new Error(`a cell is longer than ${megabytes(FILE_LIMITS.lineCharacters)}`);
        parser.write(chunk);
        yield;
      }
      parser.close();
    } catch (error) {
      throw explained(this.#file, error);
    }
  }

  async #read(part: string | undefined, listener: Listener): Promise<void> {
    if (part === undefined) return;
    if ((this.#parts.get(part)?.uncompressedSize ?? 0) > FILE_LIMITS.heldCharacters)
      throw badFile(
        `The texts of ${this.#file.name} take more than ${megabytes(FILE_LIMITS.heldCharacters)}. Save it as CSV.`,
      );
    for await (const _ of this.listen(part, listener));
  }

  async #readShared(): Promise<void> {
    // yauzl holds each part to the size that it declares.
    let unpacked = 0;
    for await (const entry of this.#zip.eachEntry()) {
      this.#parts.set(entry.fileName, entry);
      unpacked += entry.uncompressedSize;
      checkUnpacked(this.#file, unpacked);
    }
    const related = new Map<string | undefined, string>();
    await this.#read('xl/_rels/workbook.xml.rels', {
      open(_, { Id, Type = '', Target = '' }) {
        const part = posix.resolve('/xl', Target).slice(1);
        related.set(Id, part).set(posix.basename(Type), part);
      },
    });
    await this.#read('xl/workbook.xml', {
      open: (element, { name = '', state = 'visible', date1904 = '', ...others }) => {
        if (element === 'workbookPr') this.startsIn1904 ||= ['1', 'true'].includes(date1904);
        const id = Object.entries(others).find(([key]) => key.endsWith(':id'))?.[1];
        const part = element === 'sheet' && related.get(id);
        if (part) this.sheets.push({ name, part, isHidden: state !== 'visible' });
      },
    });
    await this.#read(related.get('styles'), this.#styleListener());
    await this.#read(related.get('sharedStrings'), this.#textListener());
  }

  #styleListener(): Listener {
    const own = new Map<string | undefined, string>();
    let isOfCells = false;
    return {
      open: (name, { numFmtId, formatCode = '' }) => {
        if (name === 'numFmt') own.set(numFmtId, formatCode);
        if (name === 'cellXfs') isOfCells = true;
        if (name === 'xf' && isOfCells)
          this.formats.push(own.get(numFmtId) ?? builtInFormat(Number(numFmtId)));
      },
      close(name) {
        if (name === 'cellXfs') isOfCells = false;
      },
    };
  }

  /** `rPh` has the pronunciation of a text, which is no part of it. */
  #textListener(): Listener {
    let [runs, isPhonetic] = ['', false];
    return {
      open(name) {
        if (name === 'si') [runs, isPhonetic] = ['', false];
        if (name === 'rPh') isPhonetic = true;
      },
      close: (name, text) => {
        if (name === 't' && !isPhonetic) runs += text;
        if (name === 'si') this.texts.push(unescaped(runs));
      },
    };
  }
}

function explained({ name }: InputFile, error: unknown): RowloomError {
  if (error instanceof RowloomError) return error;
  const [reason] = messageOf(error).split(/\.(?: |$)/);
  return badFile(
    `${name} is not a workbook that can be read (${reason}). Save it as .xlsx, without a password.`,
  );
}
