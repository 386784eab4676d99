/** With these, DuckDB neither downloads nor loads an extension. */
export const CLOSED_SETTINGS = {
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
  allow_community_extensions: 'false',
};
