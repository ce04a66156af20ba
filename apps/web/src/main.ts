import { mount } from "svelte";
import PlayPage from "./play/PlayPage.svelte";
import "./theme.css";

mount(PlayPage, { target: document.body });
