import { mount } from "svelte";
import PlayPage from "./play/PlayPage.svelte";
import "./theme.css";

// The lab holds every core and a plotting library, which a player has no need to load.
if (/^\/lab\/?$/.test(location.pathname)) {
  void import("./lab/LabPage.svelte").then((page) => mount(page.default, { target: document.body }));
} else if (/^\/admin\/?$/.test(location.pathname)) {
  void import("./admin/AdminPage.svelte").then((page) => mount(page.default, { target: document.body }));
} else {
  mount(PlayPage, { target: document.body });
}
