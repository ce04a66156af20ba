import { type Core, decodeAll, encode, type Output, proxyToServer, roleOf } from "@nearfield/protocol";
import type { Point } from "@nearfield/world";

/**
 * Has proxies lie to servers. An honest proxy works every position out itself, so nothing that a client says can put
 * the servers' own check to the test.
 */
export class Forger {
  /** The places that each proxy has yet to claim. */
  private readonly lies = new WeakMap<Core, Point[]>();

  /** The next record that `proxy` sends a server says that its avatar is at `place`. */
  forge(proxy: Core, place: Point): void {
    const known = this.lies.get(proxy);
    if (known) {
      known.push(place);
      return;
    }
    const places = [place];
    const poll = proxy.poll.bind(proxy);
    this.lies.set(proxy, places);
    proxy.poll = (nowMs) => poll(nowMs).map((output) => falsify(output, places));
  }
}

function falsify(output: Output, places: Point[]): Output {
  if (places.length === 0 || output.kind !== "send" || roleOf(output.to) !== "server") return output;
  const parts = decodeAll(proxyToServer, output.bytes).map((message) =>
    encode(
      proxyToServer,
      message.type === "record" ? { ...message, record: { ...message.record, ...places.shift() } } : message,
    ),
  );
  return { ...output, bytes: Uint8Array.from(parts.flatMap((part) => [...part])) };
}
