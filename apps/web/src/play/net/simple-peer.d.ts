/** The package's own browser bundle, which needs no Node polyfills. */
declare module "simple-peer/simplepeer.min.js" {
  import Peer from "simple-peer";
  export default Peer;
}
