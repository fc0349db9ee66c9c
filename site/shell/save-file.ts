/** Has the browser download it. */
export function saveFile(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: file.name }).click();
  // Some browsers read the address only once their own dialogue has closed.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
