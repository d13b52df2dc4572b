/** Makes text safe between tags, and in an attribute between quotes. */
export const escapeHtml = (text: string): string => text.replace(/[&<>"'\r\n]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** In JSON a "<" can only be inside a string, where its escape means the same and cannot end the script. */
export const jsonForHtml = (json: string): string => json.replaceAll("<", "\\u003c");
