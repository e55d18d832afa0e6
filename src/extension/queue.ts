/** Runs tasks one after another, in the order in which they were given. */
export class Queue {
  private last: Promise<unknown> = Promise.resolve();

  run<T>(task: () => PromiseLike<T>): Promise<T> {
    const result = this.last.then(task);
    this.last = result.catch(() => undefined);
    return result;
  }
}
