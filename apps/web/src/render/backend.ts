type Backend = "webgl" | "canvas";

const SOFTWARE = /swiftshader|llvmpipe|softpipe|software|basic render/i;

function hasGpu(): boolean {
  const gl = document.createElement("canvas").getContext("webgl", { failIfMajorPerformanceCaveat: true });
  if (!gl) return false;
  // Chromium can report no caveat for its own software renderer, so the driver's name is read too.
  const debug = gl.getExtension("WEBGL_debug_renderer_info");
  const driver = String(gl.getParameter(debug?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
  gl.getExtension("WEBGL_lose_context")?.loseContext();
  return !SOFTWARE.test(driver);
}

/** WebGL without a GPU is several times slower than a plain canvas. `?renderer=` in the page's URL overrides. */
export function chooseBackend(): Backend {
  const asked = new URLSearchParams(location.search).get("renderer");
  if (asked === "webgl" || asked === "canvas") return asked;
  return hasGpu() ? "webgl" : "canvas";
}
