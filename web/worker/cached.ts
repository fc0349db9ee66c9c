/** Remembers results by key, but not failures, which may pass. */
export function cached<Result>(make: (key: string) => Promise<Result>): (key?: string) => Promise<Result> {
  const results = new Map<string, Promise<Result>>();
  return (key = '') => {
    const result = results.get(key) ?? make(key);
    results.set(key, result);
    result.catch(() => results.delete(key));
    return result;
  };
}
