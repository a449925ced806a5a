/** What the build supplies. */

declare const WORKER_SOURCE: string;

declare module "*.gs2" {
  const text: string;
  export default text;
}

declare module "*.SRC" {
  const text: string;
  export default text;
}
