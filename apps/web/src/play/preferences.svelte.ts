import { type Bindings, savedBindings } from "./input/bindings.ts";
import { load, save } from "./storage.ts";

/** What a player chose once and expects next time. */
class Preferences {
  general = $state(load("localStorage", "preferences", { name: "", className: "", sound: true, hinted: false }));
  bindings: Bindings = $state.raw(savedBindings());

  /** Call it in an effect, which then follows every field. */
  save(): void {
    save("localStorage", "preferences", this.general);
    save("localStorage", "keys", this.bindings);
  }
}

export const preferences = new Preferences();
