const HIDDEN = 'PASSWORD_REMOVED';
const VALUE = String.raw`(?:"[^"\n]*"|'[^'\n]*'|[^\s;&|"']+)`;

/** Each has what stands before a password as its first group. */
const PLACES = [
  String.raw`(\b\w*(?:pass(?:word|wd|phrase)?|pwd|secret|token|api_?key)\w*["']?\s*[=:]\s*)${VALUE}`,
  String.raw`((?<!\S)--?(?:pass\w*|pwd?|pd|secret|token)\s+)${VALUE}`,
  String.raw`(\b(?:pmcmd|pmrep|infacmd|sqlcmd|osql|isql|bcp|mysql\w*|sshpass|(?:un)?zip|7za?|ncftp\w*|beeline)\b[^\n;|]{0,500}?\s-(?!pd\s|pw\s|pass\w*\s)[px]\s*)${VALUE}`,
  String.raw`(\b(?:pmcmd|pmrep|infacmd|sqlcmd|bcp|mysql\w*)\b(?:[^\n;|]{0,500}?\\\r?\n){1,20}?[^\n;|]{0,500}?(?<!\S)-(?!pd\s|pw\s|pass\w*\s)[px]\s*)${VALUE}`,
  String.raw`(\bgetConnection\s*\((?:[^,()]*,){2}\s*)"[^"\n]*"`,
  String.raw`(\b(?:sqlplus|sqlldr|imp|exp|impdp|expdp|rman|conn(?:ect)?)\b[^\n;|/]{0,200}?[\s="'][\w$#]+/)[^\s@;"']+`,
  String.raw`(\bnet\s+use\s+(?:\S+:\s+)?\\\\\S+\s+(?:/\S+\s+)*)(?!/)${VALUE}`,
  String.raw`(\.logon\s+[^\s,]+,\s*)${VALUE}`,
  String.raw`(\b(?:identified\s+by|user\s+\S+\s+using|bearer|basic)\s+)${VALUE}`,
  String.raw`(\b(?:curl|lftp)\b[^\n;|]{0,500}?\s(?:-u|--user)\s*["']?[^\s:,]+[:,])[^\s"']+`,
  String.raw`(://[^\s:/@]+:)[^\s@]+(?=@)`,
  String.raw`((?<![\w/$.])[\w$#{}]+/)[^\s/@]+(?=@)`,
  String.raw`((?:^|\n)\s*(?:quote\s+)?user\s+\S+ +|\bopenssl\b[^\n;|]{0,500}?\s-k\s+)${VALUE}`,
  String.raw`(\becho\s+)${VALUE}(?=\s*\|\s*(?:sqlplus|sudo|su|kinit|gpg)\b)`,
].map((source) => new RegExp(source, 'gi'));

/** A command without the passwords that are written in it in the usual ways. A variable in the place of one stays. */
export function withoutPasswords(command: string): string {
  const hide = (found: string, before: string): string =>
    /^["']?\$[$\w{}]+["']?$/.test(found.slice(before.length)) ? found : before + HIDDEN;
  return PLACES.reduce((text, place) => text.replace(place, hide), command);
}

export function withoutSqlPasswords(sql: string): string {
  const before = String.raw`(\bidentified\s+by\s+|\b(?:user|role|login)\s+\S+\s+(?:with\s+)?password\s*=?\s*)`;
  return sql.replace(new RegExp(before + VALUE, 'gi'), `$1${HIDDEN}`);
}

/** As in DB_PASS, ApiToken or PWD_SRC, but not in PASSWORD_FILE or BYPASS. */
export function isSecret(name: string): boolean {
  if (/(?:file|dir|path|date|table|flag|column|days|length|name)$/i.test(name)) return false;
  return /passw(?:or)?d|passphrase|pwd|secret(?!ar)|(?:token|(?<!by|com|sur|encom)pass|api_?key)\d*$/i.test(
    name,
  );
}

/** The value of a setting, unless its name says that it is a secret. */
export function withoutSecret(name: string, value: string): string {
  return value !== '' && isSecret(name) ? HIDDEN : value;
}
