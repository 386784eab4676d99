export function isFilePattern(name: string): boolean {
  return /[*?]/.test(name);
}

/** In any letter case. A regular expression could take very long over many stars. */
export function fitsPattern(name: string, pattern: string): boolean {
  const letters = [...name.toLowerCase()];
  let ends = [0];
  for (const sign of pattern.toLowerCase()) {
    const [first = letters.length + 1] = ends;
    ends =
      sign === '*'
        ? Array.from({ length: letters.length + 1 - first }, (_, more) => first + more)
        : ends.flatMap((at) =>
            at < letters.length && (sign === '?' || sign === letters[at]) ? at + 1 : [],
          );
  }
  return ends.includes(letters.length);
}
