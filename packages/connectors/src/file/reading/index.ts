export { openDelimited } from './delimited.ts';
export { openExcel } from './excel.ts';
export { openFixedWidth } from './fixed-width.ts';
export { openJson } from './json.ts';
export { filesNamed, withFile } from './matching-files.ts';
export { asPlainFile, countPlainRows, type PlainFile } from './plain-rows.ts';
export { propose } from './propose.ts';
export { bindingOf, type FileRecord, isJson, recordsOf } from './records.ts';
export {
  type Batches,
  badFile,
  checkWidth,
  type Expectation,
  type FileTable,
  type InputFile,
} from './table.ts';
