import { useDebouncedValue } from '@mantine/hooks';
import { byFoldedName, checkExpression, type UserFunction } from '@rowloom/expression';
import { type FunctionFile, fixedText } from '@rowloom/mapping';
import { familyOf, isError } from '@rowloom/values';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState } from 'react';
import { describeError, trpc } from '../api.ts';
import { CodeInput } from '../designer/code/code-input.tsx';
import { ValueCell } from '../rows/cell-text.tsx';

const AFTER_TYPING = 150;
const SAMPLES = { string: "' some Text '", number: '1', date: 'SYSDATE', binary: 'UUID4()' };

interface FunctionTrialProps {
  readonly subject: UserFunction;
  readonly content: FunctionFile;
  readonly functions: readonly UserFunction[];
}

/** A call of the function, and its value. Until the user edits the call, it follows the parameters. */
export function FunctionTrial({
  subject: { name, parameters },
  content,
  functions,
}: FunctionTrialProps): ReactNode {
  const [typed, setTyped] = useState<string>();
  const call =
    typed ?? `:UDF.${name}(${parameters.map(({ type }) => SAMPLES[familyOf(type)]).join(', ')})`;
  const reach = useMemo(
    () => ({ ports: new Map(), functions: byFoldedName(functions) }),
    [functions],
  );
  const { diagnostics } = useMemo(() => checkExpression(call, reach), [call, reach]);
  const request = useMemo(
    () => ({ expression: call, draft: { name, content } }),
    [call, name, content],
  );
  const [settled] = useDebouncedValue(request, AFTER_TYPING);
  const isValid = !diagnostics.some(isError);
  const { data, error } = useQuery(
    trpc.functions.evaluate.queryOptions(settled, {
      enabled: isValid && settled === request,
      placeholderData: keepPreviousData,
    }),
  );
  const result = error ? { error: describeError(error) } : data;
  return (
    <>
      <CodeInput
        label="Call to try"
        language="expression"
        value={call}
        reach={reach}
        problems={diagnostics.filter(
          ({ code }) => code !== 'broken-function' && code !== 'recursion',
        )}
        onChange={setTyped}
        onFix={(_, fix) => fix.kind === 'text' && setTyped(fixedText(call, fix))}
      />
      {result && (
        <table
          className="samples"
          aria-label="Value of the call"
          aria-busy={!isValid || settled !== request}
        >
          <tbody>
            <tr>
              {'error' in result ? (
                <td className="result failed">{result.error}</td>
              ) : (
                <ValueCell className="result" value={result.value} />
              )}
            </tr>
          </tbody>
        </table>
      )}
    </>
  );
}
