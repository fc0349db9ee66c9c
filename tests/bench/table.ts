/** Prints the head of a table, and returns what prints a row: a long run shows each as it comes. */
export function startTable(headings: string[], labelWidth = 0) {
  const print = ([label = '', ...cells]: string[]) =>
    console.log(
      [
        label.padEnd(Math.max(labelWidth, headings[0]?.length ?? 0)),
        ...cells.map((cell, index) => cell.padStart(Math.max(6, headings[index + 1]?.length ?? 0))),
      ].join('  '),
    );
  print(headings);
  return (label: string, values: (number | undefined)[]) =>
    print([label, ...values.map((value) => (value === undefined ? '-' : rounded(value)))]);
}

const rounded = (value: number) =>
  value.toFixed(value >= 99.95 ? 0 : value >= 9.995 ? 1 : value >= 0.9995 ? 2 : 3);
