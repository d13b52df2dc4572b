/** Where the playground is, for links and embeds. */

/**
 * The folder of the site, ending in a slash: NESTBOX_SITE if the build was given one, or else the folder of `own`, which
 * is the address of a page or script of the site. A file on disk or a sandboxed page has none.
 */
export function siteAddress(
  own: string | undefined,
  setting: string | undefined = import.meta.env.NESTBOX_SITE,
): string | undefined {
  const given = setting ? setting.replace(/\/?(index\.html)?$/, "/") : own;
  return given && /^https?:\/\//i.test(given) ? new URL(".", given).href : undefined;
}

const LOCAL_HOST =
  /^(.+\.(localhost|local|internal|lan)|[^.:]+|\[(::1?|f[cde][\da-f]{2}:.*)\]|(0|10|127)(\.\d+){3}|(192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))(\.\d+){2})$/;

/** Whether only this computer, or its own network, can reach an address. */
export const isLocal = (address: string): boolean => LOCAL_HOST.test(new URL(address).hostname);
