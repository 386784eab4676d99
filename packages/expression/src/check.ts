import { type Diagnostic, formatCount, type Span } from '@rowloom/values';
import { withPlaces } from './arithmetic-type.ts';
import { checkCall } from './check-call.ts';
import { checkName, checkVariable } from './check-name.ts';
import { checkOperator } from './check-operator.ts';
import { checkText } from './check-parameter.ts';
import { checkReference } from './check-reference.ts';
import { type Checker, Undecided } from './checker.ts';
import { review } from './lints.ts';
import { Mistake, mistake, spanOf } from './mistake.ts';
import { numberLiteral } from './number-literal.ts';
import { parse, type Syntax } from './parse.ts';
import type { Reach } from './reach.ts';
import { withGuards } from './setters.ts';
import { operandsOf, type Typed } from './typed.ts';

const MOST_MISTAKES = 20;
/** These bound what user-defined functions and choices among formats can make of a short text. */
const EXPANSION = { parts: 20_000, depth: 600 };

export interface CheckResult {
  /** Absent if it has a mistake, or depends on something whose type is not known. */
  readonly typed?: Typed;
  readonly notNull?: boolean;
  /** Its mistakes and its lints. */
  readonly diagnostics: readonly Diagnostic[];
}

export function checkExpression(text: string, reach: Reach): CheckResult {
  let syntax: Syntax;
  try {
    syntax = parse(text);
  } catch (error) {
    if (error instanceof Mistake) return { diagnostics: [error.diagnostic] };
    throw error;
  }
  const checker = new TreeChecker(reach, { parts: 0, depths: new WeakMap() }, new Map(), []);
  const typed = checker.whole(syntax);
  const { lints, notNull } = review(syntax, text, reach);
  return { typed, notNull, diagnostics: [...checker.mistakes, ...lints] };
}

interface Growth {
  parts: number;
  readonly depths: WeakMap<Typed, number>;
}

/** Goes on after a mistake to the operands beside it, so that each mistake is shown at once. */
class TreeChecker implements Checker {
  readonly reach: Reach;
  readonly given: ReadonlyMap<string, Typed>;
  readonly callers: readonly string[];
  readonly mistakes: Diagnostic[] = [];
  readonly #growth: Growth;

  constructor(
    reach: Reach,
    growth: Growth,
    given: ReadonlyMap<string, Typed>,
    callers: readonly string[],
  ) {
    this.reach = reach;
    this.#growth = growth;
    this.given = given;
    this.callers = callers;
  }

  whole(syntax: Syntax): Typed | undefined {
    const typed = this.attempt(syntax);
    return typed && this.#noting(() => withGuards(typed));
  }

  attempt(syntax: Syntax): Typed | undefined {
    if (this.mistakes.length >= MOST_MISTAKES || this.#growth.parts > EXPANSION.parts)
      return undefined;
    return this.#noting(() => {
      if (this.callers.length > 0) this.grow(syntax);
      const typed = withPlaces(this.#check(syntax), this.reach.places);
      if (this.#depthOf(typed) <= EXPANSION.depth) return typed;
      const message = `With its functions written out, this is nested more than ${EXPANSION.depth} levels deep.`;
      return mistake('too-deep', message, syntax);
    });
  }

  #noting(check: () => Typed): Typed | undefined {
    try {
      return check();
    } catch (error) {
      if (error instanceof Mistake) this.mistakes.push(error.diagnostic);
      else if (!(error instanceof Undecided)) throw error;
      return undefined;
    }
  }

  checkAll(operands: readonly Syntax[]): Typed[] {
    const typed = operands.flatMap((operand) => this.attempt(operand) ?? []);
    if (typed.length < operands.length) throw new Undecided();
    return typed;
  }

  checkBody(name: string, body: Syntax, given: ReadonlyMap<string, Typed>): CheckResult {
    const { functions, isBody, places } = this.reach;
    const reach = { ports: new Map(), functions, isBody, places };
    const inner = new TreeChecker(reach, this.#growth, given, [...this.callers, name]);
    return { typed: inner.attempt(body), diagnostics: inner.mistakes };
  }

  checkApart(syntax: Syntax): CheckResult {
    const inner = new TreeChecker(this.reach, this.#growth, this.given, this.callers);
    return { typed: inner.attempt(syntax), diagnostics: inner.mistakes };
  }

  grow(span: Span): void {
    if (++this.#growth.parts <= EXPANSION.parts) return;
    const most = formatCount(EXPANSION.parts);
    mistake('too-long', `With its functions written out, this has over ${most} parts.`, span);
  }

  #depthOf(typed: Typed): number {
    const { depths } = this.#growth;
    const depth =
      depths.get(typed) ??
      1 + operandsOf(typed).reduce((deepest, one) => Math.max(deepest, this.#depthOf(one)), 0);
    depths.set(typed, depth);
    return depth;
  }

  #check(syntax: Syntax): Typed {
    const span = spanOf(syntax);
    switch (syntax.kind) {
      case 'number':
        return numberLiteral(syntax.text, span);
      case 'string':
        return checkText(syntax, this.reach);
      case 'name':
        return checkName(syntax, this);
      case 'variable':
        return checkVariable(syntax, this);
      case 'reference':
        return checkReference(syntax, undefined, span, this);
      case 'operator':
        return checkOperator(syntax.operator, this.checkAll(syntax.operands), span);
      case 'call': {
        const { name, operands } = syntax;
        if (name.kind === 'reference') return checkReference(name, operands, span, this);
        return checkCall(name, operands, span, this);
      }
    }
  }
}
