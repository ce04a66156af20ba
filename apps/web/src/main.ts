import { mount } from "svelte";
import PlayPage from "./play/PlayPage.svelte";
import "./theme.css";

if (/^\/admin\/?$/.test(location.pathname)) {
  void import("./admin/AdminPage.svelte").then((page) => mount(page.default, { target: document.body }));
} else {
  mount(PlayPage, { target: document.body });
}
