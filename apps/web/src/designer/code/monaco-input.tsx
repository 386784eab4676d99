import { useComputedColorScheme } from '@mantine/core';
import { editor, MarkerSeverity } from 'monaco-editor/editor';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { may } from '../../team/rights.tsx';
import type { CodeInputProps } from './code-input.tsx';
import './monaco.ts';
import { rangeOf, reaches } from './assistance.ts';

const HEIGHT = { least: 48, most: 280 };

const OPTIONS: editor.IStandaloneEditorConstructionOptions = {
  autoClosingOvertype: 'always',
  autoClosingQuotes: 'never',
  autoSurround: 'never',
  automaticLayout: true,
  // A text area, so that the page's shortcuts know that the user is typing.
  editContext: false,
  fixedOverflowWidgets: true,
  folding: false,
  fontFamily: "'JetBrains Mono Variable', monospace",
  fontSize: 12,
  lineHeight: 18,
  lineDecorationsWidth: 8,
  lineNumbers: 'off',
  guides: { indentation: false },
  minimap: { enabled: false },
  overviewRulerLanes: 0,
  padding: { top: 6, bottom: 6 },
  renderLineHighlight: 'none',
  scrollBeyondLastLine: false,
  scrollbar: { alwaysConsumeMouseWheel: false, verticalScrollbarSize: 6, useShadows: false },
  tabFocusMode: true,
  tabSize: 2,
  // Enter after a whole name goes to the next line, and does not take the name as a suggestion.
  acceptSuggestionOnEnter: 'smart',
  hover: { above: false },
  wordBasedSuggestions: 'off',
  wordWrap: 'on',
};

export default function MonacoInput({
  label,
  language,
  value,
  placeholder,
  reach,
  problems,
  autoFocus,
  onChange,
  fixCount,
}: CodeInputProps & { readonly fixCount: number }): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const [instance, setInstance] = useState<editor.IStandaloneCodeEditor>();
  const [height, setHeight] = useState(HEIGHT.least);
  const theme = useComputedColorScheme();
  /** Texts that were reported and have not yet come back as `value`. Typing can outrun rendering. */
  const echoes = useRef<string[]>([]);
  const isFollowing = useRef(false);
  const seenFixes = useRef(fixCount);
  const report = useEffectEvent((text: string) => {
    echoes.current.push(text);
    onChange(text);
  });
  const create = useEffectEvent((element: HTMLElement) => {
    const created = editor.create(element, {
      ...OPTIONS,
      value,
      language,
      theme,
      ariaLabel: label,
      readOnly: !may('designer'),
    });
    created.setPosition({ lineNumber: Number.MAX_SAFE_INTEGER, column: Number.MAX_SAFE_INTEGER });
    if (autoFocus) created.focus();
    return created;
  });

  useEffect(() => {
    if (!host.current) return undefined;
    const created = create(host.current);
    const fit = (): void =>
      setHeight(Math.min(Math.max(created.getContentHeight(), HEIGHT.least), HEIGHT.most));
    created.onDidContentSizeChange(fit);
    created.onDidChangeModelContent(() => isFollowing.current || report(created.getValue()));
    fit();
    setInstance(created);
    return () => created.dispose();
  }, []);

  useEffect(() => editor.setTheme(theme), [theme]);
  useEffect(
    () => instance?.updateOptions({ ariaLabel: label, placeholder }),
    [instance, label, placeholder],
  );

  useEffect(() => {
    const echo = echoes.current.indexOf(value);
    echoes.current = echo < 0 ? [] : echoes.current.slice(echo + 1);
    const model = instance?.getModel();
    const isFix = seenFixes.current !== fixCount;
    seenFixes.current = fixCount;
    if (isFix) instance?.focus();
    if (echo >= 0 || !model || model.getValue() === value) return;
    isFollowing.current = true;
    if (isFix) {
      model.pushStackElement();
      model.pushEditOperations([], [{ range: model.getFullModelRange(), text: value }], () => null);
      model.pushStackElement();
    } else {
      // Ctrl+Z in the editor would take back only this one part of a larger edit, such as a rename.
      model.setValue(value);
    }
    isFollowing.current = false;
  }, [instance, value, fixCount]);

  useEffect(() => {
    const model = instance?.getModel();
    if (!model) return;
    if (reach) reaches.set(model, reach);
    const markers = problems.flatMap(({ span, message, severity }) => {
      if (!span || value.trim() === '') return [];
      const range = rangeOf(model, { ...span, start: Math.min(span.start, span.end - 1) });
      return [
        { ...range, message, severity: MarkerSeverity[severity === 'error' ? 'Error' : 'Warning'] },
      ];
    });
    editor.setModelMarkers(model, 'rowloom', markers);
  }, [instance, reach, problems, value]);

  return <div ref={host} style={{ height }} />;
}
