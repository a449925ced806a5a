/** The browser's storage. Browsers may forbid it, which is then the same as having none. */

/** Storage that all tabs share, or storage of this tab alone. Both outlive a reload. */
type Area = "localStorage" | "sessionStorage";

export function recall(key: string, area: Area = "localStorage"): string | null {
  return using(area, (storage) => storage.getItem(key)) ?? null;
}

/** Stores a value, and says whether the browser took it. */
export function remember(key: string, value: string, area: Area = "localStorage"): boolean {
  const store = (storage: Storage) => {
    storage.setItem(key, value);
    return true;
  };
  return using(area, store) ?? false;
}

export function forget(key: string): void {
  using("localStorage", (storage) => storage.removeItem(key));
}

export function storedKeys(): string[] {
  return using("localStorage", Object.keys) ?? [];
}

function using<T>(area: Area, work: (storage: Storage) => T): T | undefined {
  try {
    return work(window[area]);
  } catch {
    return undefined;
  }
}
