import {
  CLOCK_NAMES,
  CONSTANTS,
  FUNCTIONS,
  isFunctionName,
  type PortType,
  signatureOf,
} from '@rowloom/expression';
import { formatType } from '@rowloom/values';
import { editor, languages } from 'monaco-editor/editor';
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import 'monaco-editor/features/bracketMatching/register';
import 'monaco-editor/features/clipboard/register';
import 'monaco-editor/features/codicon/register';
import 'monaco-editor/features/hover/register';
import 'monaco-editor/features/placeholderText/register';
import 'monaco-editor/features/snippet/register';
// The feature named suggest leaves out the list of suggestions.
import 'monaco-editor/editor/contrib/suggest/browser/suggestController';
import 'monaco-editor/features/wordOperations/register';
import 'monaco-editor/languages/definitions/sql/register';

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

const LANGUAGE = 'expression';
const KEYWORDS = ['AND', 'OR', 'NOT', 'NULL'];
const CONSTANT_NAMES = [...CONSTANTS.keys(), ...CLOCK_NAMES];
const FUNCTION_NAMES = Object.keys(FUNCTIONS).filter(isFunctionName);

/** The ports that the expression in each editor can read. */
export const portsInReach = new WeakMap<editor.ITextModel, readonly PortType[]>();

languages.register({ id: LANGUAGE });

languages.setLanguageConfiguration(LANGUAGE, {
  comments: { lineComment: '--' },
  brackets: [['(', ')']],
  colorizedBracketPairs: [],
  autoClosingPairs: [
    { open: '(', close: ')' },
    { open: "'", close: "'", notIn: ['string', 'comment'] },
  ],
  wordPattern: /[^\s(),+\-*/%<>=!^|']+/,
});

languages.setMonarchTokensProvider(LANGUAGE, {
  ignoreCase: true,
  keywords: KEYWORDS,
  constants: CONSTANT_NAMES,
  tokenizer: {
    root: [
      [/(--|\/\/).*/, 'comment'],
      [/'[^']*'?/, 'string'],
      [/\d+\.?\d*(e[+-]?\d+)?|\.\d+/, 'number'],
      [/[a-z_][\w$#]*(?=\()/, { cases: { '@keywords': 'keyword', '@default': 'function' } }],
      [
        /[a-z_][\w$#]*/,
        { cases: { '@keywords': 'keyword', '@constants': 'number', '@default': 'identifier' } },
      ],
    ],
  },
});

languages.registerCompletionItemProvider(LANGUAGE, {
  provideCompletionItems(model, position) {
    const { startColumn, endColumn } = model.getWordUntilPosition(position);
    const range = {
      startLineNumber: position.lineNumber,
      endLineNumber: position.lineNumber,
      startColumn,
      endColumn,
    };
    const { Field, Function: Call, Constant, Keyword } = languages.CompletionItemKind;
    const word = (
      text: string,
      kind: languages.CompletionItemKind,
      detail?: string,
    ): languages.CompletionItem => ({
      label: text,
      insertText: text,
      kind,
      detail,
      range,
    });
    const suggestions = [
      ...(portsInReach.get(model) ?? []).map(({ name, type }) =>
        word(name, Field, type && formatType(type)),
      ),
      ...FUNCTION_NAMES.map((name) => ({
        ...word(name, Call, signatureOf(name)),
        insertText: `${name}($0)`,
        insertTextRules: languages.CompletionItemInsertTextRule.InsertAsSnippet,
        documentation: `${FUNCTIONS[name].summary}\n\n${FUNCTIONS[name].example.join(' gives ')}`,
      })),
      ...CONSTANT_NAMES.map((name) => word(name, Constant)),
      ...KEYWORDS.map((name) => word(name, Keyword)),
    ];
    return { suggestions };
  },
});

function defineTheme(
  name: 'light' | 'dark',
  background: string,
  tokens: Record<string, string>,
): void {
  const rules = Object.entries(tokens).map(([token, foreground]) => ({ token, foreground }));
  editor.defineTheme(name, {
    base: name === 'dark' ? 'vs-dark' : 'vs',
    inherit: true,
    rules,
    colors: { 'editor.background': background },
  });
}

defineTheme('light', '#ffffff', {
  keyword: 'a2307c',
  function: '3f50bd',
  number: '0b7285',
  string: '1d7a3f',
  'string.sql': '1d7a3f',
  comment: '656b7a',
});
defineTheme('dark', '#242731', {
  keyword: 'ee9ad0',
  function: '96a1ec',
  number: '66d9e8',
  string: '69d68f',
  'string.sql': '69d68f',
  comment: '969bac',
});

// Monaco measures characters once, and would keep the widths of the fallback font.
void document.fonts.load("12px 'JetBrains Mono Variable'").then(() => editor.remeasureFonts());
