import type { Step } from './start-choice.tsx';

/** The field that stands for each option of `rowloom new`. */
const FIELDS: Readonly<Record<string, readonly [label: string, step: Step]>> = {
  '--key': ['Business key', 'Tables'],
  '--decimal': ['Decimal mark', 'Tables'],
  '--date-order': ['Date order', 'Tables'],
  '--ignore': ['Copied but not compared', 'Changes'],
  '--changed-at': ['Load incrementally by', 'Changes'],
  '--order-by': ['Latest row of a key by', 'Changes'],
  '--deletes': ['Keys that leave the source', 'Changes'],
  '--surrogate-key': ['Surrogate key', 'History'],
  '--valid-from': ['Valid from', 'History'],
  '--valid-to': ['Valid to', 'History'],
  '--open-end': ['End while current', 'History'],
  '--no-dates': ['Date range off', 'History'],
  '--current-flag': ['Current flag', 'History'],
  '--flag-values': ['Flag values', 'History'],
  '--version-column': ['Version number', 'History'],
  '--overwrite': ['Type 1 columns', 'History'],
  '--previous': ['Keep the previous value of', 'History'],
  '--dimension': ['Dimension', 'Dimensions'],
  '--as-of': ['Date of a fact', 'Dimensions'],
};
const OPTIONS = /--[a-z]+(?:-[a-z]+)*/g;

/** A template's message with the wizard's fields in place of options, and the step that has the first. */
export function inWizardWords(problem: string): { message: string; step?: Step } {
  const message = problem.replace(OPTIONS, (option) => {
    const [label] = FIELDS[option] ?? [];
    return label === undefined ? option : `“${label}”`;
  });
  return { message, step: FIELDS[problem.match(OPTIONS)?.[0] ?? '']?.[1] };
}
