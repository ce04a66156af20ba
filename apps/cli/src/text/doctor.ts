import type { Report } from "@nearfield/doctor/examine";

const TRANSPORTS = { webrtc: "WebRTC", websocket: "WebSocket" };
const ROUTES = { direct: "at its own port", relay: "through the world" };

export function describe({ message, proxies }: Report): string {
  const lines = proxies.flatMap(({ id, name, ok, checks }) => [
    `${name} (proxy ${id}) ${ok ? "works" : "has a problem"}`,
    ...checks.map((check) => {
      const way = `${TRANSPORTS[check.transport]} ${check.core ? `at UDP port +${check.core}` : ROUTES[check.route]}`;
      return check.ok ? `  ok    ${way}: round trip ${check.roundTripMs} ms` : `  FAIL  ${way}: ${check.message}`;
    }),
  ]);
  return (message ? [...lines, message] : lines).join("\n");
}
