import type { ReactNode } from 'react';
import { create } from 'zustand';
import { Confirm } from '../shell/parts.tsx';

interface Question {
  readonly environment: string;
  /** Such as "Run wf_nightly". */
  readonly action: string;
  answer(isConfirmed: boolean): void;
}

const useQuestion = create<{ question?: Question }>(() => ({}));

export function askToWrite(environment: string, action: string): Promise<boolean> {
  useQuestion.getState().question?.answer(false);
  return new Promise((answer) =>
    useQuestion.setState({ question: { environment, action, answer } }),
  );
}

interface ConfirmationProps {
  readonly isProtected: boolean;
  /** The name of the first environment. */
  readonly first: string | undefined;
}

/** Apart from the other dialogs, since it opens over them. */
export function WriteConfirmation({ isProtected, first }: ConfirmationProps): ReactNode {
  const { question } = useQuestion();
  if (!question) return null;
  const { environment, action, answer } = question;
  const close = (): void => {
    answer(false);
    useQuestion.setState({ question: undefined });
  };
  return (
    <Confirm
      title={`${action} in ${environment}?`}
      verb={`Write in ${environment}`}
      onConfirm={() => answer(true)}
      onClose={close}
    >
      {isProtected ? (
        <>
          <b>{environment}</b> is protected, and this changes its data.
        </>
      ) : (
        <>
          This may write to a connection that {environment} shares with <b>{first}</b>, which is
          protected.
        </>
      )}
    </Confirm>
  );
}
