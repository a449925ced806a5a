/** The page's end of the line to the worker. */

import type { Reply, Service } from "./worker/main.js";

const worker = new Worker(
  URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" })),
);

/** Calls a function of the worker. */
export function ask<Name extends keyof Service>(
  name: Name,
  ...args: Parameters<Service[Name]>
): Promise<Awaited<ReturnType<Service[Name]>>> {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ name, args }, [port2]);
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data }: MessageEvent<Reply<Awaited<ReturnType<Service[Name]>>>>) => {
      port1.close();
      if ("error" in data) reject(data.error);
      else resolve(data.value);
    };
  });
}
