import { postOffer } from "@nearfield/client";
import type { ProxyEndpoint } from "@nearfield/control";
import { whenOpen } from "@nearfield/proxy/data-channel";
import { RtcEndpoint } from "@nearfield/rtc";
import type { Connection } from "@nearfield/runtime";

const HANDSHAKE_MS = 5000;

/** Calls a proxy over WebRTC, from a UDP port on `host` that lasts as long as the channel. */
export async function openChannel(
  endpoint: ProxyEndpoint,
  host: string,
  amend: (answer: string) => Promise<string> | string = (answer) => answer,
): Promise<Connection> {
  const rtc = await RtcEndpoint.listen({ host, port: 0, handshakeTimeoutMs: HANDSHAKE_MS });
  try {
    const { sdp, channel, accept } = await rtc.offer();
    const opened = Promise.withResolvers<Connection>();
    const settled = whenOpen(channel, opened.resolve);
    const { onClose } = channel;
    channel.onClose = (reason) => {
      onClose(reason);
      void rtc.close();
    };
    await accept(await amend(await postOffer(endpoint, sdp)));
    if (!(await settled)) throw new Error("the WebRTC channel did not open");
    return await opened.promise;
  } catch (error) {
    await rtc.close();
    throw error;
  }
}
