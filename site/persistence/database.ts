export function done<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** A database of one store, opened on its first use. A job on it resolves once its changes are on disk. */
export function databaseOf(name: string, store: string) {
  let database: Promise<IDBDatabase> | undefined;
  return async function transact<Result>(job: (store: IDBObjectStore) => Promise<Result>): Promise<Result> {
    if (!database) {
      const request = indexedDB.open(name);
      request.onupgradeneeded = () => request.result.createObjectStore(store);
      database = done(request);
    }
    const transaction = (await database).transaction(store, 'readwrite');
    const completed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const outcome = job(transaction.objectStore(store)).catch((error) => {
      // Half a job must not be kept. A failed request has aborted the transaction already.
      if (!transaction.error) transaction.abort();
      throw error;
    });
    const [result] = await Promise.all([outcome, completed]);
    return result;
  };
}
