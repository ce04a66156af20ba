import { fetchListing, type WorldListing } from "@nearfield/control/world-listing";
import { InputError } from "@nearfield/world";

const RETRY_MS = 2000;

/** Asks until the world answers. Nothing else that it says is read if it speaks another version of the protocol. */
export async function awaitListing(worldUrl: string, onFailure: () => void): Promise<WorldListing | "version"> {
  for (;;) {
    try {
      return await fetchListing(worldUrl);
    } catch (error) {
      if (error instanceof InputError) return "version";
      onFailure();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}
