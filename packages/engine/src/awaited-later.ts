/** For work that starts early. Until it is awaited, its failure must not count as unhandled. */
export function awaitedLater<T>(work: Promise<T>): Promise<T> {
  work.catch(() => {});
  return work;
}
