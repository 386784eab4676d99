import type { Savepoint, WriteSession } from '../connector.ts';

export async function savepointOf(session: WriteSession, name: string): Promise<Savepoint> {
  if (session.mark) return session.mark();
  const { set, rewind, release } = session.dialect.savepoint;
  await session.execute(`${set} ${name}`);
  return {
    rewind: () => session.execute(`${rewind} ${name}`),
    release: async () => release && session.execute(`${release} ${name}`),
  };
}
