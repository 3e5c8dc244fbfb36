/** Does `work` soon after it is asked for, and once however often it is asked for meanwhile. */
export function throttled(ms: number, work: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  return () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      work();
    }, ms);
  };
}
