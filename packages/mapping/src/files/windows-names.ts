/** Windows takes these for a device, for a stream within a file, or for a name without its end. */
export const SPECIAL_ON_WINDOWS =
  /^(?:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(?:\.|$)|[<>:"|]|[. ]$/i;
