/** The map's value for a key, which is computed the first time. `undefined` is remembered too. */
export function cached<Key, Value>(known: Map<Key, Value>, key: Key, compute: () => Value): Value {
  const value = known.get(key);
  if (value !== undefined || known.has(key)) return value as Value;

  const computed = compute();
  known.set(key, computed);
  return computed;
}
