import {
  MENTION,
  type Parameters,
  type ParameterValue,
  parameterNamed,
  textOfParameter,
} from '@rowloom/expression';
import { parametersIn, type ResolvedParameters, withFragments } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';

const AT_MENTION = new RegExp(MENTION, 'iuy');
const HERE_DOCUMENT = /<<-?[ \t]*(['"\\]?)(\w+)['"]?/y;
const COMMENT = /(?<=^|[\s;&|(])#.*/y;
const OPENERS = ['$((', '$(', '(', '`', '"', "'"] as const;
const CLOSERS = { '$((': '))', '$(': ')', '(': ')', '`': '`', '"': '"', "'": "'" };

type Opener = (typeof OPENERS)[number];

/** A command, with the variables of the environment that it reads its values from. */
export interface ShellLine {
  readonly line: string;
  readonly env: Readonly<Record<string, string>>;
}

/** The shell is never given a value to read as code. Each mention becomes a variable of the environment. */
export function shellLineOf(command: string, parameters: Parameters): ShellLine {
  return new Rewriter(withFragments(command, parameters), parameters).result();
}

function refuse({ name }: ParameterValue, why: string): never {
  throw new RowloomError('unsafe-value', `${name} cannot be put into this command: ${why}.`);
}

/** Designers set fragments, and only administrators may say what the shell runs. */
export function refuseFragments(command: string, parameters: ResolvedParameters): void {
  const fragment = parametersIn([command], parameters).find(({ use }) => use === 'fragment');
  if (fragment) refuse(fragment, 'in a project with accounts, a command takes no fragment');
}

class Rewriter {
  readonly #text: string;
  readonly #parameters: Parameters;
  readonly #env: Record<string, string> = {};
  readonly #open: Opener[] = [];
  /** The here-document that starts with the next line, or that is being read. */
  #document?: { readonly end: string; readonly isLiteral: boolean; hasBegun: boolean };
  #at = 0;

  constructor(text: string, parameters: Parameters) {
    this.#text = text;
    this.#parameters = parameters;
  }

  result(): ShellLine {
    let line = '';
    while (this.#at < this.#text.length) {
      const mention = this.#match(AT_MENTION)?.[0] ?? '';
      const parameter = parameterNamed(this.#parameters, mention);
      const piece = parameter
        ? mention
        : this.#document?.hasBegun
          ? this.#inDocument()
          : this.#inCode();
      line += parameter ? this.#reference(parameter) : piece;
      this.#at += piece.length;
    }
    return { line, env: this.#env };
  }

  #match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    return pattern.exec(this.#text);
  }

  #reference(parameter: ParameterValue): string {
    const [name, text] = [
      `ROWLOOM_VALUE_${Object.keys(this.#env).length + 1}`,
      textOfParameter(parameter),
    ];
    const inside = this.#open.at(-1);
    this.#env[name] = text;
    if (this.#document?.hasBegun && this.#document.isLiteral)
      refuse(parameter, `take the quotes off <<${this.#document.end}`);
    // Where /bin/sh is bash, arithmetic runs the commands in a variable's text.
    const isSum = this.#open.findLast((one) => one !== '(') === '$((';
    if (isSum && !/^-?\d+$/.test(text)) refuse(parameter, 'arithmetic takes a whole number');
    if (isSum || inside === '"' || (this.#document?.hasBegun && !inside)) return `\${${name}}`;
    return inside === "'" ? `'"\${${name}}"'` : `"\${${name}}"`;
  }

  #inDocument(): string {
    const last = this.#match(/\n\t*(\w+)$/my);
    if (last && last[1] === this.#document?.end) {
      this.#document = undefined;
      return last[0];
    }
    return (this.#document?.isLiteral ? undefined : this.#match(/\\./y)?.[0]) ?? this.#nested();
  }

  /** Follows brackets and quotes. A here-document has quotes only within a command of its own. */
  #nested(): string {
    const inside = this.#open.at(-1);
    const has = (mark: string): boolean => this.#text.startsWith(mark, this.#at);
    if (inside && has(CLOSERS[inside])) {
      this.#open.pop();
      return CLOSERS[inside];
    }
    const isText = inside === '"' || (this.#document?.hasBegun && !inside);
    const opener = OPENERS.find((one) => has(one) && (!isText || /^[$`]/.test(one)));
    if (!opener || inside === "'") return this.#text.charAt(this.#at);
    this.#open.push(opener);
    return opener;
  }

  #inCode(): string {
    const inside = this.#open.at(-1);
    const escaped = inside === "'" ? undefined : this.#match(/\\./sy)?.[0];
    if (escaped) return escaped;
    if (inside === "'" || inside === '"' || inside === '$((') return this.#nested();
    const [start, quote, end] = this.#match(HERE_DOCUMENT) ?? [];
    if (end) this.#document = { end, isLiteral: quote !== '', hasBegun: false };
    if (this.#document && this.#match(/\n/y)) {
      this.#document.hasBegun = true;
      return this.#inDocument();
    }
    return start ?? this.#match(COMMENT)?.[0] ?? this.#nested();
  }
}
