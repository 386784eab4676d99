export const ENGINES = ['embedded', 'database', 'trino'] as const;
export const ENGINE_CHOICES = ['auto', ...ENGINES] as const;

/** Where a mapping is computed. */
export type Engine = (typeof ENGINES)[number];
export type EngineChoice = (typeof ENGINE_CHOICES)[number];

export const ENGINE_PLACES: Record<Engine, string> = {
  embedded: 'by the embedded engine',
  database: 'inside the database',
  trino: 'on Trino',
};

/** That of all the tasks that have one, or else what was asked for. */
export function engineOfRun(
  tasks: readonly { readonly engine?: Engine }[],
  choice: EngineChoice = 'auto',
): Engine | 'mixed' {
  const [first, second] = new Set(tasks.flatMap(({ engine }) => engine ?? []));
  return second ? 'mixed' : (first ?? (choice === 'auto' ? 'embedded' : choice));
}

interface Computed {
  readonly engine?: Engine;
  readonly whyEmbedded?: { readonly node?: string; readonly message: string };
}

/** A sentence, unless the embedded engine was the only one in question. */
export function whereComputed({ engine, whyEmbedded: why }: Computed): string | undefined {
  if (!engine || (engine === 'embedded' && !why)) return undefined;
  const reason = why ? ` ${why.node === undefined ? '' : `At ${why.node}: `}${why.message}` : '';
  return `Computed ${ENGINE_PLACES[engine]}.${reason}`;
}
