import { onTestFinished, vi } from "vitest";
import type { Association } from "../../src/association.ts";

// Both need the patch's module to be under `vi.mock(path, { spy: true })`.
type Patch = (sctp: Association, ...rest: never[]) => void;

export function leaveOut(patch: Patch): void {
  vi.mocked(patch).mockImplementation(() => {});
  onTestFinished(() => void vi.mocked(patch).mockReset());
}

/** The associations of the pair that was made last. */
export function associationsSeenBy(patch: Patch): { client: Association; server: Association } {
  const [client, server] = vi
    .mocked(patch)
    .mock.calls.slice(-2)
    .map(([sctp]) => sctp);
  if (!client || !server) throw new Error("No pair has been made");
  return { client, server };
}
