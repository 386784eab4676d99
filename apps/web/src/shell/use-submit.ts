import { useMutation } from '@tanstack/react-query';
import type { FormEvent } from 'react';
import { describeError, refreshAll } from '../api.ts';

interface Submission {
  readonly isPending: boolean;
  /** Why the last try failed. */
  readonly failure?: string;
  submit(event: FormEvent): void;
}

/** For the form of a dialog, which closes once its work is done and otherwise shows the reason itself. */
export function useSubmit(work: () => Promise<unknown>, onClose: () => void): Submission {
  const { mutate, isPending, error } = useMutation({
    mutationFn: work,
    onError() {},
    onSuccess() {
      onClose();
      void refreshAll();
    },
  });
  return {
    isPending,
    failure: error ? describeError(error) : undefined,
    submit(event) {
      event.preventDefault();
      mutate();
    },
  };
}
