/** Stands for the value of a port. */
export const NAME_SLOT = '*';

/** After a $, braces are those of a parameter. */
const DATED_PART = /(?<!\$)\{([^{}]*)\}/g;

/** The formats of the dates in a name such as `sales_{YYYY-MM-DD}.csv`. */
export function dateFormatsIn(name: string): string[] {
  return [...name.matchAll(DATED_PART)].map(([, format = '']) => format);
}

export function withDates(name: string, textOf: (format: string) => string): string {
  return name.replace(DATED_PART, (_, format: string) => textOf(format));
}
