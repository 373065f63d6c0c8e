type Listener<Value> = (value: Value) => void;

/** Typed events. `Events` maps each name to what its listeners are given. */
export class Emitter<Events> {
  private readonly listeners: {[Name in keyof Events]?: Set<Listener<Events[Name]>>} = {};

  /** Returns a function that removes the listener. */
  on<Name extends keyof Events>(name: Name, listener: Listener<Events[Name]>): () => void {
    const listeners = this.listeners[name] ?? new Set<Listener<Events[Name]>>();
    this.listeners[name] = listeners.add(listener);
    return () => void listeners.delete(listener);
  }

  protected emit<Name extends keyof Events>(name: Name, value: Events[Name]): void {
    for (const listener of [...this.listeners[name] ?? []]) {
      try {
        listener(value);
      } catch (error) {
        // It is reported as uncaught, but does not cost the rest of the frame.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
