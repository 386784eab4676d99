import { InvalidArgumentError } from 'commander';

export function tableOption(text: string): string {
  if (/^[^:]+:./.test(text)) return text;
  throw new InvalidArgumentError('It must be CONNECTION:TABLE or CONNECTION:SCHEMA.TABLE.');
}

export function columnList(text: string, earlier: readonly string[] = []): string[] {
  return [
    ...earlier,
    ...text
      .split(',')
      .map((name) => name.trim())
      .filter(Boolean),
  ];
}
