/** Text with its identifiers taken apart: `parseHTTPHeader` becomes `parse HTTP Header`. */
export function splitWords(text: string): string {
  return text.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, " ");
}
