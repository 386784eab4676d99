const HIDDEN = 'PASSWORD_REMOVED';
const VALUE = String.raw`(?:"[^"\n]*"|'[^'\n]*'|[^\s;&|"']+)`;

/** Each has what stands before a password as its first group. */
const PLACES = [
  String.raw`(\b\w*(?:pass(?:word|wd|phrase)?|pwd|secret|token|api_?key)\w*["']?\s*[=:]\s*)${VALUE}`,
  String.raw`((?<!\S)--?(?:pass\w*|pwd?|secret|token)\s+)${VALUE}`,
  String.raw`(\b(?:pmcmd|pmrep|infacmd|sqlcmd|osql|isql|bcp|mysql\w*|sshpass|zip|7z)\b[^\n;|]{0,500}?\s-[px]\s*)${VALUE}`,
  String.raw`(\b(?:sqlplus|sqlldr|imp|exp|impdp|expdp|rman|connect)\b[^\n;|/]{0,200}?[\s="'][\w$#]+/)[^\s@;"']+`,
  String.raw`(\.logon\s+[^\s,]+,\s*)${VALUE}`,
  String.raw`(\b(?:identified\s+by|user\s+\S+\s+using|bearer|basic)\s+)${VALUE}`,
  String.raw`(\b(?:curl|lftp)\b[^\n;|]{0,500}?\s(?:-u|--user)\s*["']?[^\s:,]+[:,])[^\s"']+`,
  String.raw`(://[^\s:/@]+:)[^\s@]+(?=@)`,
  String.raw`((?<![\w/$.])[\w$#]+/)[^\s/@]+(?=@)`,
].map((source) => new RegExp(source, 'gi'));

/** A command without the passwords that are written in it in the usual ways. A variable in the place of one stays. */
export function withoutPasswords(command: string): string {
  const hide = (found: string, before: string): string =>
    /^["']?\$[$\w{}]+["']?$/.test(found.slice(before.length)) ? found : before + HIDDEN;
  return PLACES.reduce((text, place) => text.replace(place, hide), command);
}

/** The value of a setting or a variable, unless its name says that it is a secret. */
export function withoutSecret(name: string, value: string): string {
  return value !== '' && /passw|passphrase|pwd|secret/i.test(name) ? HIDDEN : value;
}
