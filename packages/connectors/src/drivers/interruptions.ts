const PATIENCE = 1000;

type Interrupt = () => Promise<unknown>;

const INTERRUPTS = new Set<Interrupt>();

/** It kills, because an ordinary exit would wait for DuckDB's threads. */
function endProcess(): void {
  const die = (): void => void process.kill(process.pid, 'SIGKILL');
  setTimeout(die, PATIENCE);
  void Promise.allSettled([...INTERRUPTS].map((interrupt) => interrupt())).then(die);
}

/**
 * Some servers go on with a statement whose client has gone, and keep its locks. So a process that
 * is told to end first tells them. Returns what takes that back.
 */
export function whenTerminated(interrupt: Interrupt): () => void {
  if (INTERRUPTS.size === 0) process.on('SIGTERM', endProcess);
  INTERRUPTS.add(interrupt);
  return () => {
    INTERRUPTS.delete(interrupt);
    if (INTERRUPTS.size === 0) process.off('SIGTERM', endProcess);
  };
}
